package templates

import "embed"

// Python holds the package for agents other than Rasa, under python/. Its gate.py is the one in [Rasa].
//
//go:embed python/disclosure_client/*.py
var Python embed.FS
