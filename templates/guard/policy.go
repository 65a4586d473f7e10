package guard

import (
	"strings"
	"sync"
	"time"
)

// Tier is how sure a call is of who is calling. The zero Tier is the weakest.
type Tier int

// Stage is how far a call has come, and so what it may hear.
type Stage int

// StageAlways is the stage of a call that has earned nothing, or has closed.
const StageAlways Stage = 0

// Factor is a question whose right answer grants a tier. The zero Factor is none.
type Factor int

// never is a stage or a tier that no call reaches.
const never = 1 << 30

// Indexes into the policy's tables.
type (
	field    int
	response int
	record   int
	action   int
)

// policy is the spec as tables. Its texts keep their {placeholders}.
type policy struct {
	Name        string
	Fingerprint string

	Tiers     []string
	Stages    []policyStage
	Factors   []policyFactor // row 0 is blank
	Fields    []policyField
	Responses []policyResponse
	Records   []policyRecord
	Actions   []policyAction
	Script    script
	Words     words

	CallerName string // the field that the opening question asks about, if any
	Attempts   int
	Sends      int
	LockLasts  time.Duration
	Idle       time.Duration

	indexOnce sync.Once
	index     nameIndex
}

type trigger uint8

const (
	onLookup trigger = iota + 1
	onConfirmation
	onVerification
)

type policyStage struct {
	Name string
	On   trigger
	Tier Tier
	Say  string
}

type policyFactor struct {
	Name      string
	Grants    Tier
	Needs     Tier
	Ask       string
	Digits    int
	Sent      bool
	SentTo    *policyDestination
	PerAction bool
}

type policyDestination struct {
	Record     record
	CoolingOff time.Duration
}

type policyField struct {
	Name   string
	Speak  Stage
	Memory Stage
	Masked bool
	Values []string
}

type policyResponse struct {
	Name      string
	Stage     Stage
	Text      string
	Otherwise string
}

type policyRecord struct {
	Name   string
	Parts  []policyPart
	OnFile string
}

type policyPart struct {
	Name  string
	Match bool
}

type policyAction struct {
	Name     string
	Tier     Tier
	OncePer  time.Duration // set if, and only if, the action is irreversible
	Inputs   []policyInput
	When     []policyWhen
	Returns  []string
	Declines []policyDecline
	Say      script
}

func (a *policyAction) irreversible() bool { return a.OncePer > 0 }

type policyInput struct {
	Name     string
	Type     kind
	Optional bool

	Values   []string
	Min, Max string

	Record                  record
	OnFile, Stated, Unknown Tier // never if the spec has no such row
	CoolingOff              time.Duration
}

// policyWhen has one of Above, Field and Within set.
type policyWhen struct {
	Name string
	Tier Tier

	Input int
	Above string

	Field string
	Is    string

	Changed record
	Within  time.Duration
}

type policyDecline struct {
	Name Decline
	Say  string
}

type line uint8

const (
	lineGreet line = iota
	lineConfirm
	lineRepeat
	lineThanks
	lineClosed
	lineIdentify
	lineRetry
	lineLockedOut
	lineReadBack
	lineOK
	lineDuplicate
	linePending
	lineStepUpRequired
	lineCoolingOff
	lineRefused
)

type script map[line]string

type nameIndex struct {
	fields    map[string]field
	responses map[string]response
	actions   map[string]action
}

// named returns the index of the tables that can be long.
func (p *policy) named() *nameIndex {
	p.indexOnce.Do(func() {
		p.index = nameIndex{
			fields:    indexBy[field](p.Fields, func(f *policyField) string { return f.Name }),
			responses: indexBy[response](p.Responses, func(r *policyResponse) string { return r.Name }),
			actions:   indexBy[action](p.Actions, func(a *policyAction) string { return a.Name }),
		}
	})
	return &p.index
}

func indexBy[I ~int, Row any](rows []Row, name func(*Row) string) map[string]I {
	index := make(map[string]I, len(rows))
	for i := range rows {
		index[name(&rows[i])] = I(i)
	}
	return index
}

func (p *policy) tierNamed(name string) (Tier, bool) {
	for t := range p.Tiers {
		if p.Tiers[t] == name {
			return Tier(t), true
		}
	}
	return 0, false
}

func (p *policy) stageNamed(name string) (Stage, bool) {
	for s := range p.Stages {
		if p.Stages[s].Name == name {
			return Stage(s), true
		}
	}
	return StageAlways, false
}

func (p *policy) factorNamed(name string) (Factor, bool) {
	for f := 1; f < len(p.Factors); f++ {
		if p.Factors[f].Name == name {
			return Factor(f), true
		}
	}
	return 0, false
}

// parseTier reads a tier from another system, where any doubt means the weakest.
func (p *policy) parseTier(text string) Tier {
	tier, _ := p.tierNamed(strings.ToLower(strings.TrimSpace(text)))
	return tier
}

func (p *policy) hasTier(t Tier) bool     { return t >= 0 && int(t) < len(p.Tiers) }
func (p *policy) hasStage(s Stage) bool   { return s >= 0 && int(s) < len(p.Stages) }
func (p *policy) hasFactor(f Factor) bool { return f > 0 && int(f) < len(p.Factors) }

func (p *policy) tierName(t Tier) string {
	if !p.hasTier(t) {
		return "never"
	}
	return p.Tiers[t]
}

func (p *policy) stageName(s Stage) string {
	if !p.hasStage(s) {
		return "never"
	}
	return p.Stages[s].Name
}

func (p *policy) factorName(f Factor) string {
	if !p.hasFactor(f) {
		return ""
	}
	return p.Factors[f].Name
}
