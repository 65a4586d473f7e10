package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/internal/prose"
)

// Section is one table of the summary, which the terminal and the page both show.
type Section struct {
	Title string
	Head  []string // The first column names a row.
	Rows  []Row
}

// Row is one row of a Section. Share is the length of its bar, in hundredths, or -1 if it has none.
type Row struct {
	Cells []string
	Share float64
}

// Heading says what was audited.
func (r *Report) Heading() string {
	heading := fmt.Sprintf("%s of %s checked against the policy %s", prose.Count(r.Calls, "call"), r.Service, r.Policy)
	if r.Calls > 0 {
		heading += fmt.Sprintf(", from %s to %s", stamp(r.From), stamp(r.To))
	}
	return heading + "."
}

// Verdict says whether the audit passed.
func (r *Report) Verdict() string {
	if r.Findings.Failed() {
		var counts []string
		for _, rule := range slices.Sorted(maps.Keys(r.Faults)) {
			counts = append(counts, fmt.Sprintf("%d %s", r.Faults[rule], rule))
		}
		return "The audit failed. Findings: " + strings.Join(counts, ", ") + "."
	}
	scope, caveat := "On these calls", ""
	if unchecked := r.Faults[ruleUncheckedEntry.ID]; unchecked > 0 {
		scope = "Apart from " + prose.Count(unchecked, "line") + " that could not be checked"
	}
	if open := r.Endings[noEnding]; open > 0 {
		caveat = ", unless from the end of " + prose.Count(open, "call") + " with no ending"
	}
	return scope + ", every release and action was allowed, and no entry is changed or missing" + caveat + "."
}

// Summary returns the funnel, and the tables behind it. It leaves out those with no rows.
func (r *Report) Summary() []Section {
	funnel := Section{"How far callers got", []string{"Calls", "Number", "Share"}, []Row{
		r.share("All", r.Calls),
		r.share("Said who they were", r.Identified),
		r.share("Passed a check", r.Verified),
		r.share("Had a request done", r.Served),
		r.share("Were put through", sum(r.Handoffs)),
	}}
	attention := Section{Title: "For attention", Head: []string{"What", "Number"}, Rows: counts(map[string]int{
		"calls with a notice that was not heard": r.WithUnheard,
		"requests whose outcome is not known":    len(r.Pending),
		"calls with no ending":                   r.Endings[noEnding],
		"calls that were not checked":            sum(r.Unchecked),
	})}
	all := []Section{
		funnel, r.questions(), r.requests(),
		{"Why callers were put through", []string{"Reason", "Calls"}, counts(r.Handoffs)},
		attention,
		{"Lines that were left out", []string{"Cause", "Lines"}, counts(r.OtherLines)},
	}
	return slices.DeleteFunc(all, func(s Section) bool { return len(s.Rows) == 0 })
}

func (r *Report) share(name string, calls int) Row {
	share := 100 * float64(calls) / float64(max(r.Calls, 1))
	return Row{[]string{name, strconv.Itoa(calls), fmt.Sprintf("%.0f%%", share)}, share}
}

// questions puts first the question that lost the most callers. Its bar is the share of those asked who left.
func (r *Report) questions() Section {
	s := Section{Title: "Where callers failed or left", Head: []string{"Question", "Asked", "Failed", "Left"}}
	for _, name := range slices.SortedFunc(maps.Keys(r.Questions), func(a, b string) int {
		x, y := r.Questions[a], r.Questions[b]
		return cmp.Or(y.Left-x.Left, y.Failed-x.Failed, y.Asked-x.Asked, cmp.Compare(a, b))
	}) {
		q := r.Questions[name]
		s.Rows = append(s.Rows, Row{[]string{name, strconv.Itoa(q.Asked), strconv.Itoa(q.Failed), strconv.Itoa(q.Left)}, 100 * float64(q.Left) / float64(q.Asked)})
	}
	return s
}

func (r *Report) requests() Section {
	byOutcome := map[string]int{}
	for action, results := range r.Requests {
		for result, n := range results {
			byOutcome[action+": "+result] = n
		}
	}
	return Section{"Requests", []string{"Action and result", "Requests"}, counts(byOutcome)}
}

// UnheardList returns the calls on which a notice came due and was not heard.
func (r *Report) UnheardList() Section {
	s := Section{Title: prose.Count(r.WithUnheard, "call") + " with a notice that was not heard", Head: []string{"Call", "Began", "Notice"}}
	for _, u := range r.Unheard {
		s.Rows = append(s.Rows, Row{[]string{u.Call, stamp(u.Began), strings.Join(u.Notices, ", ")}, -1})
	}
	return s
}

// PendingList returns the requests whose outcome is not known.
func (r *Report) PendingList() Section {
	s := Section{Title: prose.Count(len(r.Pending), "request") + " whose outcome is not known", Head: []string{"Key", "Action", "Since", "Call"}}
	for _, p := range r.Pending {
		s.Rows = append(s.Rows, Row{[]string{p.Key, p.Action, stamp(p.Since), p.Call}, -1})
	}
	return s
}

// counts returns a row for each name with a count, largest first.
func counts(byName map[string]int) (rows []Row) {
	for _, name := range slices.SortedFunc(maps.Keys(byName), func(a, b string) int { return cmp.Or(byName[b]-byName[a], cmp.Compare(a, b)) }) {
		if byName[name] > 0 {
			rows = append(rows, Row{[]string{name, strconv.Itoa(byName[name])}, -1})
		}
	}
	return rows
}

func sum(byName map[string]int) (total int) {
	for _, n := range byName {
		total += n
	}
	return total
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }

// Title names the call, and says when it began.
func (s Story) Title() string {
	if s.Call == "" {
		return "Outside any call, at " + stamp(s.Began)
	}
	return "Call " + s.Call + ", from " + stamp(s.Began)
}
