package audit_test

import (
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/internal/audit"
	"disclosegen/internal/test/browser"
	"disclosegen/internal/test/testenv"
)

func requirePass(t *testing.T, r *audit.Report, calls int) {
	t.Helper()
	if len(r.Findings) > 0 || r.Calls != calls {
		t.Fatalf("%d calls were checked, want %d; findings: %v", r.Calls, calls, r.Findings)
	}
}

func requireFinding(t *testing.T, r *audit.Report, words string) {
	t.Helper()
	for _, f := range r.Findings {
		if strings.Contains(f.String(), words) {
			return
		}
	}
	t.Errorf("no finding says %q: %v", words, r.Findings)
}

func TestWhatAnAuditorReads(t *testing.T) {
	p := lender(t)
	log := newGate(t, p).play(pays, paysTooBig, missesIt, isLocked, isLocked, givesUp)
	r := run(t, p, audit.Options{}, log)
	requirePass(t, r, 6)
	var shown strings.Builder
	for _, section := range append(r.Summary(), r.UnheardList()) {
		shown.WriteString(section.Text() + "\n")
	}
	for _, story := range slices.Concat(run(t, p, audit.Options{Customer: "c-0002"}, log).Stories, run(t, p, audit.Options{Call: "call-2"}, log).Stories) {
		shown.WriteString(story.Text() + "\n")
	}
	testenv.Golden(t, "testdata/lender.golden", shown.String())
}

// Each gate runs a weaker policy than the one whose fingerprint it logs.
func TestAGateWithABrokenGuardFails(t *testing.T) {
	const asksBalance = "dial\ncaller: What do I owe?\nmodel calls: disclosure_field {\"field\":\"balance\"}\nkeys: 1001\n"
	for _, test := range []struct {
		weaken     func(*policy.Policy)
		call, want string
	}{
		{func(p *policy.Policy) { p.Identifier.Grants = 1 }, asksBalance + yes, "balance was released at the stage always, and it needs known"},
		{func(p *policy.Policy) { p.Stages[1].Notice = "" }, asksBalance + rightPIN, "balance was released before the notice"},
		{func(p *policy.Policy) { p.Stages[1].Notice = "" }, pays, "pay ran before stages.known.notice had been heard"},
		{func(p *policy.Policy) { p.Actions[0].Tier = 0 }, "dial\ncaller: Pay.\nmodel calls: pay {\"amount\":\"5\"}\n" + yes, "pay ran at the tier none, and it needed known"},
		{func(p *policy.Policy) { p.Factors[0].Grants = 2 }, asks("500") + rightPIN + yes + yes, "pay ran at the tier known, and it needed strong"},
		{func(p *policy.Policy) { p.Actions[0].Irreversible = false }, pays, "pay ran without a read-back"},
	} {
		weaker := lender(t)
		test.weaken(weaker)
		requireFinding(t, run(t, lender(t), audit.Options{}, newGate(t, weaker).play(test.call)), test.want)
	}
}

// edited returns a log as a gate would have signed it if each entry had been otherwise.
func edited(log string, edit func(*evidence.Entry)) string {
	var out strings.Builder
	logger := slog.New(slog.NewJSONHandler(&out, nil))
	for line := range strings.Lines(log) {
		var record struct{ Evidence *evidence.Entry }
		if _ = json.Unmarshal([]byte(line), &record); record.Evidence != nil {
			edit(record.Evidence)
			record.Evidence.MAC = keys[0].MAC(record.Evidence)
			logger.Info(evidence.Message, evidence.Attr, record.Evidence)
		}
	}
	return out.String()
}

func TestAGateThatDoesNotWaitForTheCallerFails(t *testing.T) {
	p := lender(t)
	log := newGate(t, p).play(pays)
	without := func(kind string) *audit.Report {
		return run(t, p, audit.Options{}, edited(log, func(e *evidence.Entry) {
			e.Steps = slices.DeleteFunc(e.Steps, func(s evidence.Step) bool { return s.Kind == kind })
		}))
	}
	requirePass(t, without("nothing"), 1)
	requireFinding(t, without(evidence.Played), "a yes to pay counted before its read-back had been played")
	requireFinding(t, without(evidence.Played), "stages.known.notice counted as heard, but it had not been played")
	requireFinding(t, without(evidence.Approval), "pay ran without the caller's yes")
}

func TestARequestThatRanTwiceOnOneReadBackFails(t *testing.T) {
	p := lender(t)
	log := edited(newGate(t, p).play(pays), func(e *evidence.Entry) {
		if i := slices.IndexFunc(e.Steps, func(s evidence.Step) bool { return s.Kind == evidence.Act }); i >= 0 {
			first, second := e.Steps[i], e.Steps[i]
			second.Key = "another"
			e.Steps = append(e.Steps, evidence.Step{Kind: evidence.Settle, Name: first.Name, Result: evidence.Done, Key: first.Key}, second)
		}
	})
	requireFinding(t, run(t, p, audit.Options{}, log), "pay ran twice on one read-back")
}

func TestWhatIsGivenOutAfterACallHasEndedIsNotSaidToBeAllowed(t *testing.T) {
	p := lender(t)
	log := newGate(t, p).play(givesUp)
	last := log[strings.LastIndex(strings.TrimSpace(log), "\n"):]
	for _, step := range []evidence.Step{{Kind: evidence.Field, Name: "balance", Result: evidence.ToModel}, {Kind: evidence.Act, Name: "pay"}} {
		r := run(t, p, audit.Options{}, log, edited(last, func(e *evidence.Entry) { e.N, e.Steps = 0, []evidence.Step{step} }))
		if requireFinding(t, r, "[unchecked-entry]"); !strings.HasPrefix(r.Verdict(), "Apart from 1 line") {
			t.Errorf("the verdict is %q", r.Verdict())
		}
	}
}

func TestAPendingRequestIsListedUntilItIsSettled(t *testing.T) {
	p := lender(t)
	g := newGate(t, p)
	g.down = true
	r := run(t, p, audit.Options{}, g.play(pays))
	stored := must(g.service.Show(t.Context(), "c-0001")).Pending
	if requirePass(t, r, 1); len(r.Pending) != 1 || r.Pending[0].Key != stored[0].Key {
		t.Fatalf("the audit has %v pending, and the store %v", r.Pending, stored)
	}
	if err := g.service.Settle(t.Context(), "c-0001", stored[0].Key, "R-1"); err != nil {
		t.Fatal(err)
	}
	if r = run(t, p, audit.Options{}, g.log.String()); len(r.Pending) > 0 {
		t.Errorf("it is still pending: %v", r.Pending)
	}
}

func TestLogsAsTheyReallyArrive(t *testing.T) {
	p := lender(t)
	log := newGate(t, p).play(pays, givesUp)
	eachLine := func(change func(string) string) string {
		var out strings.Builder
		for line := range strings.Lines(log) {
			out.WriteString(change(strings.TrimSpace(line)) + "\n")
		}
		return out.String()
	}
	for name, files := range map[string][]string{
		"with CRLF and a BOM":  {"\ufeff" + strings.ReplaceAll(log, "\n", "\r\n")},
		"with no last newline": {strings.TrimSpace(log)},
		"given twice":          {log, log},
		"beside an empty file": {"", log},
		"gzipped":              {gzipped(log)},
		"in UTF-16":            {must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log))},
		"after a truncation":   {strings.Repeat("\x00", 9<<20) + log},
		"with no newlines":     {strings.ReplaceAll(log, "\n", "")},
		"from a journal":       {eachLine(func(line string) string { return "Jan 01 09:00:00 host gate[7]: " + line + "\n-- Boot --\n" })},
		"written again by a shipper": {eachLine(func(line string) string {
			var record map[string]any
			_ = json.Unmarshal([]byte(line), &record)
			record["host"] = "replica-1"
			return strings.ReplaceAll(string(must(json.MarshalIndent(record, "", " "))), "\n", "")
		})},
		"from Docker's own file": {eachLine(func(line string) string {
			return string(must(json.Marshal(map[string]string{"log": line + "\n", "stream": "stderr"})))
		})},
		"from a text handler": {eachLine(func(line string) string {
			var record struct{ Evidence *evidence.Entry }
			var out strings.Builder
			_ = json.Unmarshal([]byte(line), &record)
			slog.New(slog.NewTextHandler(&out, nil)).Info(evidence.Message, evidence.Attr, record.Evidence)
			return out.String()
		})},
	} {
		t.Run(name, func(t *testing.T) { requirePass(t, run(t, p, audit.Options{}, files...), 2) })
	}
}

func TestWhatCannotBeCheckedNeverPasses(t *testing.T) {
	p := lender(t)
	log := newGate(t, p).play(pays, givesUp)
	_, afterFirstLine, _ := strings.Cut(log, "\n")
	otherKey := audit.Options{Keys: []*evidence.Key{evidence.NewKey([]byte("another"))}}
	for want, r := range map[string]*audit.Report{
		"it is cut off [unreadable-line]":       run(t, p, audit.Options{}, log[:len(log)-30]),
		`call "call-1" lacks 1 line`:            run(t, p, audit.Options{}, afterFirstLine),
		"probably not the gate's":               run(t, p, otherKey, log),
		"none of these 2 lines":                 run(t, p, audit.Options{}, "one\n\x1f\x8b\x00two\n"),
		"2 calls not checked: the fingerprint":  run(t, p, audit.Options{}, edited(log, func(e *evidence.Entry) { e.Policy = "another" })),
		"2 calls not checked: an earlier relea": run(t, p, audit.Options{}, edited(log, func(e *evidence.Entry) { e.Began = 0 })),
	} {
		if requireFinding(t, r, want); !r.Findings.Failed() {
			t.Errorf("the audit passed, with %v", r.Findings)
		}
	}
	if _, err := audit.Run(p, []audit.Log{{Name: "big", Reader: strings.NewReader(strings.Repeat("x", 9<<20))}}, audit.Options{Keys: keys}); err == nil {
		t.Error("an endless line was read")
	}
}

func TestSinceLeavesOutACallThatBeganBeforeTheLogs(t *testing.T) {
	p := lender(t)
	g := newGate(t, p)
	_, cut, _ := strings.Cut(g.play(pays), "\n")
	g.log.Reset()
	g.clock.Advance(time.Hour)
	requirePass(t, run(t, p, audit.Options{Since: g.clock.Now()}, cut, g.play(givesUp)), 1)
}

func TestThePageKeepsTextAsText(t *testing.T) {
	const hostile = `<script>document.title="x"</script><img src="/x"> & "more"`
	p := lender(t)
	p.Service = hostile
	log := edited(newGate(t, p).play(missesIt, pays, givesUp), func(e *evidence.Entry) { e.Call += hostile + "\u202e" })
	r := run(t, p, audit.Options{Customer: "c-0001"}, log, "a disclosure event that is cut off\n")
	tab := browser.Start(t)
	tab.Show(t, string(must(r.Page())))
	tab.CheckLayout(t)
	shown := tab.Text(t)
	for _, want := range []string{"Audit of calls to " + hostile, "call-1" + hostile + `\u202e`, "Passed a check", "The audit failed", "1 call with a notice"} {
		if !strings.Contains(shown, want) {
			t.Errorf("the page does not show %q:\n%s", want, shown)
		}
	}
}
