package templates

import "embed"

// Python holds the package for agents other than Rasa, under python/. Its gate.py and timing.py are the ones in [Rasa].
//
//go:embed python/disclosure_client/*.py python/disclosure_client/requirements.txt
var Python embed.FS
