package spec

import _ "embed"

//go:embed schema.cue
var schema string

// Schema returns the CUE definition #Spec, for editors and cue vet. It covers
// shape alone: loading checks the same shape, with better messages, and the rules.
func Schema() string { return schema }
