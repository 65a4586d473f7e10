// Package templates holds the files that the generators copy or fill in.
package templates

import "embed"

// Go holds the runtime, the player of generated tests, and the typed layer over the runtime.
//
//go:embed guard/*.go guard/*/*.go guardtest/*.go typed/*.go
var Go embed.FS
