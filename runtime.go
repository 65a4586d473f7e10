package disclosegen

import "embed"

// Runtime holds the source of the runtime, under guard/, for a module that cannot import it.
// It is embedded here, and not in guard, so that a user's program does not carry its own source.
//
//go:embed guard/*.go guard/*/*.go
var Runtime embed.FS
