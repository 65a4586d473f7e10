package hear

import (
	"regexp"
	"slices"
	"strings"
)

// cutClause takes a further clause off the end of ts, if it is clearly separate
// and neither holds digits nor takes the answer back.
func (e *Ear) cutClause(text string, ts []token) (head []token, rest string) {
	runs := e.secretRuns(ts)
	if len(runs) == 0 {
		return ts, ""
	}
	from := runs[len(runs)-1].to
	if e.oh.has(ts[from-1]) && isPause(ts[from-1].gap) {
		from-- // "oh and"
	}
	for i := max(from, 1); i < len(ts); i++ {
		clause := ts[i:]
		if len(skip(clause, e.tails)) == 0 {
			break
		}
		n := e.conjunctions.span(clause)
		if n == 0 && (!isPause(clause[0].gap) || e.clauseOpeners.span(clause) == 0 || e.tails.span(clause) > 0) {
			continue
		}
		if len(clause) < n+2 || e.doubts.within(clause) || e.waits.within(clause) || n == 0 && e.negations.within(clause) {
			break
		}
		return ts[:i], strings.TrimSpace(text[clause[0].start:])
	}
	return ts, ""
}

// remark returns the first clause of ts that has no number, and words that the grammar does not know.
func (e *Ear) remark(text string, ts []token) string {
	for len(ts) > 0 {
		end := 1
		for end < len(ts) && !isPause(ts[end].gap) {
			end++
		}
		if len(e.secretRuns(ts[:end])) == 0 && len(skip(ts[:end], e.asides, e.leads, e.digitLeads, e.tails, e.waits, e.corrections, e.oh)) > 1 {
			return text[ts[0].start:ts[end-1].end]
		}
		ts = ts[end:]
	}
	return ""
}

// CutAfterValue splits text after a date or a code, if an "and" follows, or only another value.
// Nothing in the rest may be a correction, as a short number or a year could be. Others are its values.
func (e *Ear) CutAfterValue(text string) (head, rest string, others []string) {
	ts := e.read(text)
	runs := e.secretRuns(ts)
	if len(runs) == 0 {
		return "", "", nil
	}
	end := runs[0].to
	if year := slices.IndexFunc(ts[:end], isYear); year >= 0 && e.months.within(ts[:year]) {
		end = year + 1
	}
	clause := ts[end:]
	if e.conjunctions.span(clause) == 0 && e.spelt(clause) == "" || slices.ContainsFunc(clause, isYear) ||
		slices.ContainsFunc([]*set{e.doubts, e.waits, e.negations, e.corrections}, func(s *set) bool { return s.within(clause) }) {
		return "", "", nil
	}
	for _, r := range e.secretRuns(clause) {
		if value := e.spelt(clause[r.from:r.to]); len(value) < len("1979") || years.MatchString(value) || slices.ContainsFunc(clause, e.ordinalEndings.has) {
			return "", "", nil
		}
		others = append(others, text[clause[r.from].start:clause[r.to-1].end])
	}
	return text[:ts[end-1].end], text[clause[0].start:], others
}

var years = regexp.MustCompile(`^(19|20)\d\d$`)

func isYear(t token) bool { return years.MatchString(t.text) }

// IsYear reports whether text is only a year in four digits, however it is said.
func (e *Ear) IsYear(text string) bool {
	return years.MatchString(e.groups(e.answer(e.read(text), e.dateLeads).value))
}
