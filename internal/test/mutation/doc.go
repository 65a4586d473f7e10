// Package mutation has only a test. It changes each cell of a policy's table in turn,
// prints the changes that the generated tests miss, and fails if they miss too many.
package mutation
