// Package templates holds the files that the generators copy or fill in.
package templates

import "embed"

// Typed holds the typed layer over the runtime, under typed/.
//
//go:embed typed/*.go
var Typed embed.FS
