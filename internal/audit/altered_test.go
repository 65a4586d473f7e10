package audit_test

import (
	"compress/gzip"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/evidence"
	"disclosegen/internal/audit"
)

func gzipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	return out.String()
}

func TestAnEntryThatOtherToolsWouldReadDifferentlyFails(t *testing.T) {
	p := lender(t)
	log := newGate(t, p).play(pays)
	for _, test := range []struct{ from, to, want string }{
		{`"tier":"known"`, `"tier":"strong","tier":"known"`, `the key "tier" is given twice`},
		{`"tier":"known"`, `"tier":"strong","Tier":"known"`, `the key "Tier" is unknown`},
		{`"steps":`, `"Steps":`, `the key "Steps" is unknown`},
		{`"kind":"act"`, `"kind":"act","note":"approved"`, `the key "note" is unknown`},
		{"}}\n", `},"evidence":{"call":"call-1"}}` + "\n", "[changed-line]"},
	} {
		requireFinding(t, run(t, p, audit.Options{}, strings.Replace(log, test.from, test.to, 1)), test.want)
	}
}

func TestTheLineAfterOneThatACrashCutOffIsRead(t *testing.T) {
	p := lender(t)
	log := newGate(t, p).play(pays)
	r := run(t, p, audit.Options{}, log[:150]+log)
	if r.Calls != 1 || len(r.Findings) != 1 || r.Faults["unreadable-line"] != 1 {
		t.Errorf("%d calls were checked, with the findings %v", r.Calls, r.Findings)
	}
}

// Two gates with one key and one clock stand for a database that was restored under a call.
func TestASecondHistoryOfACallIsNotTakenForACopy(t *testing.T) {
	p := lender(t)
	paid := newGate(t, p).play(pays)
	for name, first := range map[string]string{"that has ended": givesUp, "that is open": asks("7") + "keys: 0000\n"} {
		t.Run(name, func(t *testing.T) {
			r := run(t, p, audit.Options{Call: "call-1"}, newGate(t, p).play(first)+paid)
			requireFinding(t, r, "[conflicting-line]")
			var told string
			for _, story := range r.Stories {
				told += story.Text()
			}
			if !strings.Contains(told, "went to the backend") || strings.Contains(told, "was allowed") {
				t.Errorf("the call is told as:\n%s", told)
			}
		})
	}
}

func TestALineThatIsShippedAgainDoesNotMakeItsRequestPending(t *testing.T) {
	p := lender(t)
	log := newGate(t, p).play(pays)
	lines := slices.Collect(strings.Lines(log))
	act := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"kind":"act"`) })
	r := run(t, p, audit.Options{}, log+lines[act])
	if requirePass(t, r, 1); len(r.Pending) > 0 {
		t.Errorf("these are pending: %v", r.Pending)
	}
}

func TestALogThatCannotBeUnpackedStopsTheAudit(t *testing.T) {
	p := lender(t)
	log := newGate(t, p).play(pays)
	for packed, want := range map[string]string{
		"\x28\xb5\x2f\xfd\x00\x58": "gate.log.1: this file is in the zstd format",
		gzipped(log)[:200]:         "gate.log.1: unexpected EOF",
	} {
		logs := []audit.Log{{Name: "gate.log", Reader: strings.NewReader(log)}, {Name: "gate.log.1", Reader: strings.NewReader(packed)}}
		if _, err := audit.Run(p, logs, audit.Options{Keys: keys}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestACallWithoutItsLastLineIsNotSaidToBeWhole(t *testing.T) {
	p := lender(t)
	lines := slices.Collect(strings.Lines(newGate(t, p).play(pays)))
	r := run(t, p, audit.Options{Call: "call-1"}, strings.Join(lines[:len(lines)-1], ""))
	for _, verdict := range []string{r.Verdict(), r.Stories[0].Verdict} {
		if !strings.Contains(verdict, "no ending") {
			t.Errorf("the verdict is %q", verdict)
		}
	}
	if told := r.Stories[0].Text(); strings.Contains(told, "was cut off") {
		t.Errorf("the log cannot show that a line was cut off:\n%s", told)
	}
}

func TestACallUnderTwoSpecsIsSaidToBeThat(t *testing.T) {
	p := lender(t)
	log := edited(newGate(t, p).play(pays), func(e *evidence.Entry) {
		if e.N > 3 {
			e.Policy = "another"
		}
	})
	requireFinding(t, run(t, p, audit.Options{}, log), "1 call not checked: the spec was changed in the middle")
}
