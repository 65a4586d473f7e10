// Package disclosegen holds the lines that regenerate the runtime's Unicode table
// and the bank example's output. The command is in cmd/disclosegen.
package disclosegen

//go:generate go run ./internal/unicodetable templates/guard/match/table.go
//go:generate go run ./cmd/disclosegen generate examples/bank.cue
//go:generate go run ./cmd/disclosegen generate examples/bank.cue --python generated/python --openapi examples/bank/backend.yaml
