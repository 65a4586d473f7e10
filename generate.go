// Package disclosegen holds the runtime's source, and the lines that regenerate the
// bank example's output. The command is in cmd/disclosegen.
package disclosegen

//go:generate go run ./internal/runtimeversion
//go:generate go run ./cmd/disclosegen generate examples/bank.cue
//go:generate go run ./cmd/disclosegen generate examples/bank.cue --python generated/python --openapi examples/bank/backend.yaml
