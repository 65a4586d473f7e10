package guard_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/internal/audit"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec"
)

// auditOf deals a log's lines among three files, as replicas would have them.
func auditOf(t *rapid.T, p *policy.Policy, lines []string) *audit.Report {
	files := make([]string, 3)
	for i, line := range lines {
		files[i*7%5%3] += line
	}
	var logs []audit.Log
	for i, file := range files {
		logs = append(logs, audit.Log{Name: fmt.Sprint("replica-", i), Reader: strings.NewReader(file)})
	}
	report, err := audit.Run(p, logs, audit.Options{Keys: []*evidence.Key{spectest.AuditKey()}})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func entryOf(line string) *evidence.Entry {
	var record struct{ Evidence *evidence.Entry }
	_ = json.Unmarshal([]byte(line), &record) // Any other line has no entry.
	return record.Evidence
}

// requireSoundEvidence audits a true log, then the same in another order, with one entry changed, and with one removed.
func requireSoundEvidence(t *rapid.T, p *policy.Policy, log string, seen reached) {
	lines := slices.Collect(strings.Lines(log))
	chained := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return entryOf(line) == nil || entryOf(line).N == 0 })
	if len(chained) == 0 {
		return
	}
	whole := auditOf(t, p, lines)
	if len(whole.Findings) > 0 {
		t.Fatalf("a true log has the findings %v:\n%s", whole.Findings, log)
	}
	for _, line := range chained {
		for _, step := range entryOf(line).Steps {
			seen[step.Kind]++
		}
	}
	shuffled := auditOf(t, p, rapid.Permutation(lines).Draw(t, "order"))
	if len(shuffled.Findings) > 0 || shuffled.Calls != whole.Calls || len(shuffled.Pending) > len(whole.Pending) {
		t.Fatalf("in another order the audit is %+v, and not %+v", shuffled, whole)
	}

	target := rapid.SampledFrom(chained).Draw(t, "line")
	at, entry := slices.Index(lines, target), entryOf(target)
	changed := slices.Clone(lines)
	changed[at] = changeOneCharacter(t, target)
	if !auditOf(t, p, changed).Findings.Failed() {
		t.Fatalf("the audit passed with\n%sin place of\n%s", changed[at], target)
	}

	shorter := auditOf(t, p, slices.Delete(lines, at, at+1))
	isLast := !slices.ContainsFunc(chained, func(line string) bool {
		later := entryOf(line)
		return later.Call == entry.Call && later.Began == entry.Began && later.N > entry.N
	})
	switch {
	case !isLast && shorter.Faults["missing-line"] != 1:
		t.Fatalf("the audit did not miss\n%s%v", target, shorter.Findings)
	case isLast && entry.N > 1 && shorter.Endings["no_ending"] == 0:
		t.Fatalf("the call still has an ending without\n%s", target)
	}
}

// changeOneCharacter changes a letter or a digit of a line's entry.
func changeOneCharacter(t *rapid.T, line string) string {
	var places []int
	for i := strings.Index(line, `"evidence":`) + len(`"evidence":`); i < len(line); i++ {
		if c := line[i]; 'a' <= c && c <= 'z' || '0' <= c && c <= '9' {
			places = append(places, i)
		}
	}
	i := rapid.SampledFrom(places).Draw(t, "place")
	return line[:i] + string(line[i]^1) + line[i+1:]
}

func TestTrueLogsPassAnAuditAndAlteredOnesFail(t *testing.T) {
	seen := reached{}
	forCalls(t, rapid.OneOf(spectest.FullDrafts(), spectest.ApprovalDrafts()), 60, func(t *rapid.T, s *spec.Spec, w spectest.World, ops []spectest.Op) {
		ops = spectest.WithFaults(ops).Draw(t, "faults")
		for i := range ops {
			if ops[i].Fault.Store { // A write whose answer is lost may use up a number, which an audit rightly misses.
				ops[i].Fault = spectest.Fault{}
			}
		}
		p := spectest.NewPlayer(t, s.Policy, w, rapid.SampledFrom(routes).Draw(t, "route"))
		p.Play(ops)
		requireSoundEvidence(t, s.Policy, p.Log.String(), seen)
	})
	seen.require(t, evidence.Field, evidence.Act, evidence.Settle, evidence.Notice, evidence.Challenge, evidence.ActFor)
}

func TestTrueLogsOfConversationsPassAnAuditAndAlteredOnesFail(t *testing.T) {
	seen := reached{}
	forConversations(t, 40, func(t *rapid.T, c *caller) {
		converse(t, c, 3)
		p := spectest.NewPlayer(t, c.spec.Policy, c.world, spectest.ViaGate)
		replay(p, c.cues)
		requireSoundEvidence(t, c.spec.Policy, p.Log.String(), seen)
	})
	seen.require(t, evidence.Field, evidence.Act, evidence.Notice, evidence.Approval, evidence.Played, evidence.End)
}
