package cueload

import "time"

const (
	maxDepth   = 100      // of nesting, in the source and in what it evaluates to
	maxTerms   = 10_000   // in one expression
	maxValues  = 500_000  // in the evaluated spec
	maxAllText = 32 << 20 // bytes, in the evaluated spec

	// Of the process that evaluates one spec.
	maxTime   = 6 * time.Second
	maxMemory = 512 << 20
	maxStack  = 64 << 20
)
