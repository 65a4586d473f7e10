package templates

import "embed"

// Rasa holds the relay, which is the same for every spec, under rasa/, at the
// paths that it has in a Rasa project.
//
//go:embed rasa/tools/*.py rasa/lib/disclosure/*.py
var Rasa embed.FS
