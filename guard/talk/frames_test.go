package talk_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/testenv"
)

const (
	notice = `stages: [_, _, {notice: "This call is recorded."}]`
	roles  = `roles: parent: about: "Their child."
records: card: roles: ["self", "parent"]
fields: balance: roles: ["self", "parent"]`
)

// frameCalls has, for each frame, a call that leaves it on top.
var frameCalls = map[string]func(*testing.T, *rig) *caller{
	"idle": func(t *testing.T, r *rig) *caller { return r.dial(t, jordanRings, says("Yes.")) },
	"name": func(t *testing.T, r *rig) *caller { return r.dial(t, jordanRings) },
	"identifier": func(t *testing.T, r *rig) *caller {
		return r.dial(t, talk.Event{Type: talk.EventStart}, says("My payments?"), uses("view_transactions", `{}`))
	},
	"factor": func(t *testing.T, r *rig) *caller { return r.asks(t, "view_transactions", `{}`) },
	"notice": func(t *testing.T, r *rig) *caller { return r.verifiedAsks(t, "view_transactions", `{}`) },
	"input":  func(t *testing.T, r *rig) *caller { return r.verifiedAsks(t, "pay", `{}`).do(says("Yes.")) },
	"person": func(t *testing.T, r *rig) *caller { return r.verifiedAsks(t, talk.ToolActFor, `{}`).do(says("Yes.")) },
	"read_back": func(t *testing.T, r *rig) *caller {
		return r.verifiedAsks(t, "pay", fmt.Sprintf(`{"amount":"%d","day":"2030-03-04"}`, r.calls+1)).do(says("Yes."))
	},
	"whose": func(t *testing.T, r *rig) *caller {
		return r.dial(t, jordanRings, says("No."), says("Stop the card."), uses("stop", `{}`))
	},
	"end":   func(t *testing.T, r *rig) *caller { return r.asks(t, "view_transactions", `{}`).do(says("Bye.")) },
	"leave": func(t *testing.T, r *rig) *caller { return r.dial(t, jordanRings, says("Can I speak to a person?")) },
	"lost": func(t *testing.T, r *rig) *caller {
		c := r.asks(t, "view_transactions", `{}`)
		if err := r.LoseQuestion(t.Context(), c.id); err != nil {
			t.Fatal(err)
		}
		return c
	},
}

// commandKinds reads the commands from their source, so that a new one cannot be left out.
func commandKinds(t *testing.T) (kinds []string) {
	source, err := os.ReadFile("command.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`commandKind = "(\w+)"`).FindAllSubmatch(source, -1) {
		kinds = append(kinds, string(match[1]))
	}
	return kinds
}

// Only these commands may leave the caller with nothing to hear.
var silentCommands = []string{"digits", "unfinished", "pause", "played"}

// The outcomes are in testdata/commands.golden, so a change to any of them shows in review.
func TestEveryFrameHasAnOutcomeForEveryCommand(t *testing.T) {
	if got, want := slices.Sorted(maps.Keys(frameCalls)), slices.Sorted(slices.Values(talk.FrameNames())); !slices.Equal(got, want) {
		t.Fatalf("there are calls for %v, and the frames are %v", got, want)
	}
	r := newRig(t, handoff, stopCard, notice, roles)
	var table strings.Builder
	for _, frame := range talk.FrameNames() {
		for _, kind := range commandKinds(t) {
			if !r.HasRepair(kind) {
				t.Fatalf("the table of repairs has no row for %s", kind)
			}
			for _, source := range []string{"speech", "model"} {
				outcome := outcomeOf(t, r.afresh(t), frame, kind, source)
				if source == "speech" {
					fmt.Fprintf(&table, "%-10s  %-14s  %s\n", frame, kind, outcome)
				}
			}
		}
	}
	testenv.Golden(t, "testdata/commands.golden", table.String())
}

func outcomeOf(t *testing.T, r *rig, frame, kind, source string) string {
	r.backend.Customers[0].Subjects = []guard.Subject{{Customer: "a", Role: "parent", Label: "Alex"}, {Customer: "b", Role: "parent", Label: "Kim"}}
	c := frameCalls[frame](t, r)
	if top, _, err := r.Top(t.Context(), c.id); top != frame || err != nil {
		t.Fatalf("the call for %s is at %s: %v", frame, top, err)
	}
	c.do(talk.Event{Type: talk.EventCommand, Text: kind, Keys: source})
	if c.heard() == "" && !slices.Contains(silentCommands, kind) {
		t.Errorf("%s at %s leaves the caller in silence", kind, frame)
	}
	approves := frame == "read_back" && kind == "yes" && source == "speech"
	if paid := slices.Contains(r.backend.Asked(), "pay"); paid != approves {
		t.Errorf("after %s from the %s at %s, paid is %t", kind, source, frame, paid)
	}
	top, tries, err := r.Top(t.Context(), c.id)
	if err != nil {
		t.Fatal(err)
	}
	outcome := "to " + top
	for what, happened := range map[string]bool{
		"a try": tries > 0, "closed": c.reply.Closed && frame != "whose", "silent": c.heard() == "",
		"transfer": c.reply.Transfer != nil, "hang-up": c.reply.HangUp,
	} {
		if happened {
			outcome += ", " + what
		}
	}
	parts := strings.Split(outcome, ", ")
	slices.Sort(parts[1:])
	for _, ended := range c.reply.Results {
		parts = append(parts, ended.Action+" "+ended.Result)
	}
	return strings.Join(parts, ", ")
}

// Outside its own file a frame can only be opened empty, dropped, or looked for.
func TestNoFrameReadsAnothersFields(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	declared := regexp.MustCompile(`(?m)^type (\w+Frame) struct`)
	harmless := regexp.MustCompile(`&\w+Frame\{\}[,)}]|is\[\*\w+Frame\]|empty\[\w+Frame\]|//.*`)
	for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		own := declared.FindSubmatch(source)
		for _, name := range regexp.MustCompile(`\b[a-z]\w*Frame\b`).FindAll(harmless.ReplaceAll(source, nil), -1) {
			if own == nil || string(own[1]) != string(name) {
				t.Errorf("%s reaches into %s", file, name)
			}
		}
	}
}
