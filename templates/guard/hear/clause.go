package hear

import (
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

// CutAfterValue splits text after the first thing in it that may be a value, if what follows is clearly
// separate and takes nothing back. Others are the things that may be values in the rest.
func (e *Ear) CutAfterValue(text string) (head, rest string, others []string) {
	ts := e.read(text)
	runs := e.secretRuns(ts)
	if len(runs) == 0 {
		return "", "", nil
	}
	end := runs[0].to
	year := slices.IndexFunc(ts[:end], func(t token) bool { return t.kind == numeral && len(t.text) == len("1979") })
	endsInYear := year >= 0 && e.months.within(ts[:year])
	if endsInYear {
		end = year + 1
	}
	clause := ts[end:]
	if len(clause) == 0 || !endsInYear && !isPause(clause[0].gap) && e.conjunctions.span(clause) == 0 ||
		slices.ContainsFunc([]*set{e.doubts, e.waits, e.negations, e.corrections}, func(s *set) bool { return s.within(clause) }) {
		return "", "", nil
	}
	for _, r := range e.secretRuns(clause) {
		others = append(others, text[clause[r.from].start:clause[r.to-1].end])
	}
	return text[:ts[end-1].end], text[clause[0].start:], others
}
