package audit

import (
	"cmp"
	"slices"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// Report is what an audit found. Its JSON is the command's.
type Report struct {
	Service string    `json:"service"`
	Policy  string    `json:"policy"` // The spec's fingerprint.
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`

	// Findings has the first findings of each rule, and Faults counts them all.
	Findings spec.Findings  `json:"findings"`
	Faults   map[string]int `json:"faults"`

	Lines      int            `json:"lines"`
	OtherLines map[string]int `json:"other_lines"` // Those that are in no checked call, by cause.
	Unchecked  map[string]int `json:"unchecked"`   // Calls, by cause.

	// The rest is about the calls that were checked.
	Calls      int                       `json:"calls"`
	Identified int                       `json:"identified"`
	Verified   int                       `json:"verified"`
	Served     int                       `json:"served"`   // The calls on which a request was done.
	Requests   map[string]map[string]int `json:"requests"` // By action, and then by result.
	Handoffs   map[string]int            `json:"handoffs"` // By reason.
	Endings    map[string]int            `json:"endings"`
	Questions  map[string]*Question      `json:"questions"` // By their place in the spec.

	WithUnheard int       `json:"calls_with_unheard_notice"`
	Unheard     []Unheard `json:"unheard"`
	Pending     []Pending `json:"pending"`
	Stories     []Story   `json:"stories,omitempty"`
}

// Question counts the calls that were asked a question, that failed it at least once, and that went no further.
type Question struct {
	Asked  int `json:"asked"`
	Failed int `json:"failed"`
	Left   int `json:"left"`
}

// Unheard is a call on which notices came due and were not heard.
type Unheard struct {
	Call    string    `json:"call"`
	Began   time.Time `json:"began"`
	Notices []string  `json:"notices"`
}

// noEnding counts a call that was still going on, whose relay never said that it ended, or whose last entries were removed.
const noEnding = "no_ending"

func newReport(p *policy.Policy) *Report {
	return &Report{
		Service: p.Service, Policy: p.Fingerprint, Findings: spec.Findings{}, Unheard: []Unheard{},
		Faults: map[string]int{}, OtherLines: map[string]int{}, Unchecked: map[string]int{},
		Requests: map[string]map[string]int{}, Handoffs: map[string]int{}, Endings: map[string]int{}, Questions: map[string]*Question{},
	}
}

func (r *Report) add(f spec.Finding) {
	r.Faults[f.Rule]++
	if r.Faults[f.Rule] <= maxListed {
		f.Line, f.Column = max(f.Line, 1), 1
		r.Findings = append(r.Findings, f)
	}
}

// cover widens the period of the report to take in a time.
func (r *Report) cover(at time.Time) {
	if r.From.IsZero() || at.Before(r.From) {
		r.From = at
	}
	if at.After(r.To) {
		r.To = at
	}
}

func (r *Report) count(p *progress) {
	r.Calls++
	r.Endings[cmp.Or(p.ending, noEnding)]++
	if p.identified {
		r.Identified++
	}
	if p.verified {
		r.Verified++
	}
	if slices.ContainsFunc(p.requests, func(o Outcome) bool { return o.Result == string(guard.ResultOK) }) {
		r.Served++
	}
	if p.handoff != "" {
		r.Handoffs[p.handoff]++
	}
	for _, o := range p.requests {
		r.Requests[o.Action] = with(r.Requests[o.Action], o.Result, r.Requests[o.Action][o.Result]+1)
	}
	for _, name := range p.asked {
		q := cmp.Or(r.Questions[name], &Question{})
		r.Questions[name] = q
		q.Asked++
		if slices.Contains(p.failed, name) {
			q.Failed++
		}
		if p.open == name {
			q.Left++
		}
	}
}
