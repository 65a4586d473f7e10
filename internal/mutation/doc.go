// Package mutation has only tests. They check that the generated tests go red when
// a cell of the tables is changed, or a condition of the guard is forced either way.
// The mutants that stay green are listed under testdata, each with its reason or as a gap.
package mutation
