// Package starter holds the spec that `disclosegen init` writes.
package starter

import _ "embed"

// Spec is a small commented spec with no findings.
//
//go:embed disclosure.cue
var Spec []byte
