// Package templates holds the files that the generators copy or fill in.
package templates

import "embed"

// Guard holds the Go runtime, under guard/.
//
//go:embed guard/*.go
var Guard embed.FS
