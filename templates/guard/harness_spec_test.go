package guard

import (
	"slices"
	"sync"
	"time"
)

// The harness plays the rows in policy_gen_test.go. It uses only what this
// package exports, and never reads the tables, so a fault in them or in the
// guard turns it red.

// harnessSpec is the spec, read plainly. Texts keep their {placeholders}.
type harnessSpec struct {
	name, fingerprint string
	start             func(*harnessWorld, Options) (*Service, error)
	lastView          func(*Call) any
	facts, profile    any // the zero structs, if the spec has such fields

	attempts, sends int
	lockLasts, idle time.Duration

	callerName string       // empty if there is no name to ask about
	onMatch    Stage        // reached when the number matches
	onYes      harnessLevel // reached by a yes

	tiers     []harnessTier
	stages    []harnessStage // from StageAlways on
	factors   []harnessFactor
	fields    []harnessField
	responses []harnessResponse
	records   []harnessRecord
	actions   []harnessAction
	script    map[string]string
	words     harnessWords

	prepare sync.Once
	samples harnessSamples
}

type harnessLevel struct {
	stage Stage
	tier  Tier
}

type harnessTier struct {
	name   string
	brings Stage
}

type harnessStage struct {
	name, say string
	method    any // of its view, for its line
}

// harnessNever is the stage that no call reaches.
const harnessNever Stage = 1000

type harnessFactor struct {
	factor          Factor
	name, ask       string
	grants, needs   Tier
	digits          int
	sent, perAction bool
	sentTo          string // a record
	coolingOff      time.Duration
}

type harnessField struct {
	name          string
	kind          string // empty for text
	speak, memory Stage
	masked        bool
	values        []string
}

type harnessResponse struct {
	name            string
	method          any // of a view, unless the stage is never
	stage           Stage
	text, otherwise string
}

type harnessRecord struct {
	name, onFile string
	parts, match []string
}

type harnessAction struct {
	name     string
	method   any // of Call
	request  Request
	tier     Tier
	oncePer  time.Duration
	inputs   []harnessInput
	returns  []harnessReturn
	given    map[string]string // fields, as they are in the usual request
	say      map[string]string
	declines []harnessDecline
	cases    []harnessCase // the first is the usual request
}

type harnessInput struct {
	name, kind, record string
	usual              string
}

type harnessReturn struct{ name, kind string }

type harnessDecline struct {
	name Decline
	say  string
}

// harnessCase is the usual request with one thing changed. It is played at every
// tier: below the action's own and then below needs it must step up, and
// otherwise it ends in then. A refusal needs only the action's own tier.
type harnessCase struct {
	input, field string // the one that has the value is, where "" is no value
	is           string // for a record: "on file", "stated" or "the one on file"
	but          string // the part of a record that is said differently

	record, added string // the record on file, or a second one, that has this age
	age           time.Duration
	undated       bool

	stranger bool // the call is not tied to a customer

	needs Tier
	then  Result
	rule  string // as logged, unless it is the action's own tier
}

type harnessWords struct {
	yes, no, and, none     string
	decimalMark, groupMark string
	date, reference        string
	months                 []string
}

func (s *harnessSpec) topTier() Tier { return Tier(len(s.tiers) - 1) }

func (s *harnessSpec) record(name string) *harnessRecord {
	return &s.records[slices.IndexFunc(s.records, func(r harnessRecord) bool { return r.name == name })]
}

// usableAt reports whether a call at this tier may try the factor.
func (f *harnessFactor) usableAt(tier Tier) bool { return f.needs <= tier && tier < f.grants }

// choices lists the factors to offer a call on its way to a goal: those that get
// there, the weakest first, or else those that lead to one of them.
func (s *harnessSpec) choices(held, goal Tier, forRequest bool) []Factor {
	var ready []Factor
	halfway := goal
	for grants := goal; grants <= s.topTier(); grants++ {
		for _, f := range s.factors {
			if f.grants != grants || f.perAction && !forRequest {
				continue
			}
			if halfway = min(halfway, f.needs); f.usableAt(held) {
				ready = append(ready, f.factor)
			}
		}
	}
	if ready == nil && held < halfway && halfway < goal {
		return s.choices(held, halfway, false)
	}
	return ready
}

func (s *harnessSpec) factor(f Factor) *harnessFactor { return &s.factors[f-1] }
