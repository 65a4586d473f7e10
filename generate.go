// Package disclosegen holds the line that regenerates the bank example's output.
// The command is in cmd/disclosegen.
package disclosegen

//go:generate go run ./cmd/disclosegen generate examples/bank.cue
