package disclosegen

import "embed"

// Runtime holds the source of the runtime, under guard/, for a module that cannot import it.
// It is embedded here, and not in guard, so that a user's program does not carry its own source.
//
//go:embed guard
var Runtime embed.FS

// GoMod and GoSum are this module's own files. They say which versions of its libraries the runtime was tested with.
var (
	//go:embed go.mod
	GoMod []byte
	//go:embed go.sum
	GoSum []byte
)
