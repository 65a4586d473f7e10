package golang

import (
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
)

// The Go name of each thing in a spec.

// goName returns the exported form of a name: account_id is AccountID.
func goName(name string) string {
	words := prose.Words(name)
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

func tierConst(name string) string            { return "Tier" + goName(name) }
func stageConst(s *policy.Stage) string       { return "Stage" + goName(s.Name) }
func viewType(s *policy.Stage) string         { return goName(s.Name) + "View" }
func lineMethod(s *policy.Stage) string       { return goName(s.Name) + "Line" }
func factorConst(f *policy.Factor) string     { return "Factor" + goName(f.Name) }
func sendMethod(f *policy.Factor) string      { return "Send" + goName(f.Name) }
func checkMethod(f *policy.Factor) string     { return "Check" + goName(f.Name) }
func respondMethod(r *policy.Response) string { return goName(r.Name) + "Response" }
func recordsMethod(r *policy.Record) string   { return goName(r.Name) + "Records" }
func inputType(a *policy.Action) string       { return goName(a.Name) + "Input" }
func outputType(a *policy.Action) string      { return goName(a.Name) + "Output" }
func quoteType(a *policy.Action) string       { return goName(a.Name) + "Quote" }
func quoteMethod(a *policy.Action) string     { return "Quote" + goName(a.Name) }
func replyType(a *policy.Action) string       { return goName(a.Name) + "Reply" }
func answersType(f *policy.Factor) string     { return goName(f.Name) + "Answers" }
func onFileType(f *policy.Factor) string      { return goName(f.Name) + "OnFile" }
func roleConst(r *policy.Role) string         { return "Role" + goName(r.Name) }
func onFileFlag(in *policy.Input) string      { return "Use" + goName(in.Name) + "OnFile" }
func declineConst(d *policy.Decline) string   { return "Decline" + goName(d.Name) }

// private returns the untyped copy of a constant, which the policy's table can use.
func private(constant string) string { return strings.ToLower(constant[:1]) + constant[1:] }

func (g *generator) tierConst(t policy.Tier) string { return tierConst(g.Tiers[t]) }
