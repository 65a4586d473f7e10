package guard_test

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

// deed is what the oracle knows of one irreversible request.
type deed struct {
	key, reference string
	call           string
	at             time.Time
	needed         int
	lost           bool // the backend acted, and nobody has heard of it
	doubt
}

// doubt is set once a failure may have left a request claimed.
type doubt struct {
	unsure bool
	since  time.Time
	tried  []string // the inputs that it may have been claimed with
}

func (s state) withRead(request string, at time.Time, told bool) state {
	lines := slices.DeleteFunc(strings.Fields(s.reads), func(line string) bool { return strings.HasPrefix(line, request+"@") })
	lines = append(lines, fmt.Sprintf("%s@%d@%t", request, at.Unix(), told))
	slices.Sort(lines)
	s.reads = strings.Join(lines, "\n")
	return s
}

// read reports whether a request was read back after a time, and whether that told of an earlier one.
func (s state) read(request string, after time.Time) (read, told bool) {
	for _, line := range strings.Fields(s.reads) {
		var at int64
		if rest, ok := strings.CutPrefix(line, request+"@"); ok {
			_, err := fmt.Sscanf(rest, "%d@%t", &at, &told)
			return err == nil && at > after.Unix(), told
		}
	}
	return false, false
}

// says reports whether a reply has one of the lines, whatever their {when}.
func says(reply string, lines ...policy.Text) bool {
	return slices.ContainsFunc(lines, func(line policy.Text) bool {
		before, after, _ := strings.Cut(string(line), "{when}")
		return strings.Contains(reply, before) && strings.Contains(reply, after)
	})
}

func (o *oracle) tellsOfEarlier(ask string) bool {
	w := &o.spec.Words
	return says(ask, w.Earlier, w.EarlierPending, w.SamePending, w.StalePending, w.Again)
}

// earlier reports whether a read-back must tell of an earlier run of its action, and whether it may.
func (o *oracle) earlier(s state, a *policy.Action, tier int, turn spectest.Turn) (must, may bool) {
	for identity, d := range o.ledger {
		if s.tied() && strings.HasPrefix(identity, a.Name+" "+s.customer.ID) {
			recent := d.key != "" && turn.At.Sub(d.at) < a.OncePer && (tier >= d.needed || d.call == turn.Op.Call)
			must, may = must || recent && !d.unsure, may || recent || d.unsure
		}
	}
	return must, may
}

// ruling is what the model says of a request, whatever the call's tier.
type ruling struct {
	needs         int // policy.Never for a refusal
	tooRecent     bool
	needsCustomer bool // the call is tied to nobody, and the customer's file could help
	identity      string
	inputs        map[string]any // as the backend should get them
}

func squash(v any) string {
	if list, ok := v.([]string); ok {
		items := strings.Fields(strings.ToLower(strings.Join(list, " ")))
		slices.Sort(items)
		v = items
	}
	return strings.ToLower(strings.Join(strings.Fields(fmt.Sprint(v)), ""))
}

// exactly names a request with all its inputs. Invalid values are all alike.
func (o *oracle) exactly(op spectest.Op) string {
	if op.Action == "" {
		return ""
	}
	name := op.Action
	for _, in := range byName(o.spec.Actions, op.Action).Inputs {
		if v := op.Inputs[in.Name]; in.Record != "" || valid(in, v) {
			name += "|" + squash(v)
		} else {
			name += "|invalid"
		}
	}
	return name
}

func compare(v any, constant string) int {
	a, isNumber := new(big.Rat).SetString(fmt.Sprint(v))
	b, bothAre := new(big.Rat).SetString(constant)
	if isNumber && bothAre {
		return a.Cmp(b)
	}
	return strings.Compare(fmt.Sprint(v), constant)
}

func valid(in *policy.Input, v any) bool {
	if v == nil {
		return in.Optional
	}
	if in.Min == "" && (in.Type == policy.TypeInt && compare(v, "0") < 0 || in.Type.Base() == policy.TypeDecimal && compare(v, "0") <= 0) {
		return false
	}
	return (in.Values == nil || slices.Contains(in.Values, fmt.Sprint(v))) &&
		(in.Min == "" || compare(v, in.Min) >= 0) && (in.Max == "" || compare(v, in.Max) <= 0)
}

func (s state) records(name string) []policy.OnFile {
	if !s.tied() {
		return nil
	}
	return s.customer.Records[name]
}

func (o *oracle) rule(s state, a *policy.Action, turn spectest.Turn) ruling {
	r := ruling{needs: int(a.Tier), identity: a.Name, inputs: map[string]any{}}
	if s.tied() {
		r.identity += " " + s.customer.ID
	}
	wellFormed := true
	for _, in := range a.Inputs {
		v := turn.Op.Inputs[in.Name]
		wellFormed = wellFormed && valid(in, v)
		r.needsCustomer = r.needsCustomer || in.Provenance.OnFile != nil
		if in.Record != "" {
			o.ruleOnRecord(&r, in, v, s.records(in.Record), turn.At)
			continue
		}
		if v != nil {
			r.inputs[in.Name] = v
		}
		if r.identity += "|" + squash(v); !valid(in, v) {
			r.needs = policy.Never
		}
	}
	for _, w := range a.When {
		if o.applies(s, w, turn) {
			r.needs = max(r.needs, int(w.Tier))
		}
		if is, ok := w.Test.(policy.Is); ok && !o.spec.Field(is.Field).IsFact() {
			r.needsCustomer = true
		}
	}
	r.needsCustomer = r.needsCustomer && wellFormed && !s.tied()
	return r
}

func (o *oracle) ruleOnRecord(r *ruling, in *policy.Input, v any, held []policy.OnFile, now time.Time) {
	kind := o.spec.Record(in.Record)
	compared := func(record value.Parts) (text string) {
		for i, part := range kind.Parts {
			if slices.Contains(kind.Match, part) {
				text += "|" + squash(record[i])
			}
		}
		return text
	}
	var record value.Parts
	var row *policy.Row
	found := -1
	if said, stated := v.(spectest.Stated); stated {
		for _, part := range kind.Parts {
			record = append(record, said[part])
		}
		row = in.Provenance.Stated
		found = slices.IndexFunc(held, func(one policy.OnFile) bool { return compared(one.Parts) == compared(record) })
	} else if v != nil && len(held) == 1 {
		found = 0
	}
	if found >= 0 {
		record, row = held[found].Parts, in.Provenance.OnFile
		if since := held[found].Since; row != nil && since.IsZero() && row.CoolingOff > 0 {
			row = in.Provenance.Unknown
		} else if row != nil && !oldEnough(since, now, row.CoolingOff) {
			r.tooRecent = true
		}
	}
	if row == nil {
		r.needs, r.identity = policy.Never, r.identity+"|refused"
		return
	}
	r.needs, r.identity, r.inputs[in.Name] = max(r.needs, int(row.Tier)), r.identity+compared(record), record
}

func (o *oracle) applies(s state, w *policy.When, turn spectest.Turn) bool {
	switch test := w.Test.(type) {
	case policy.Above:
		v := turn.Op.Inputs[test.Input]
		return v != nil && compare(v, test.Limit) > 0
	case policy.Is:
		f := o.spec.Field(test.Field)
		v := o.valueOf(s, f)
		return v == nil || !f.IsFact() && !s.tied() || slices.ContainsFunc(test.Values, func(is string) bool { return compare(v, is) == 0 })
	}
	test := w.Test.(policy.Within)
	return slices.ContainsFunc(s.records(test.Changed), func(one policy.OnFile) bool {
		return !oldEnough(one.Since, turn.At, test.Period)
	})
}

// told reports whether a call hears the verdict on what needs a tier. It must hold that tier, or be
// verified and lack only a per-action code.
func (o *oracle) told(s state, held, needs int) bool {
	code, lasting := false, false
	for _, f := range o.spec.Factors {
		if int(f.Grants) >= needs {
			code, lasting = code || int(f.Needs) <= s.tier, lasting || !f.PerAction
		}
	}
	return held >= needs || s.tier >= int(o.spec.FirstVerifiedTier()) && code && !lasting
}

// expect returns the result of a request that meets no failure, and the tier that it names.
func (o *oracle) expect(s state, a *policy.Action, r ruling, turn spectest.Turn) (guard.Result, int) {
	held, shown := s.tier, s.tier
	if s.request == o.exactly(turn.Op) {
		if shown = max(shown, s.approved); !s.spent {
			held = shown
		}
	}
	prior := o.ledger[r.identity]
	done := prior != nil && prior.reference != "" && turn.At.Sub(prior.at) < a.OncePer
	if done || prior != nil && prior.unsure && turn.Reply.Result != guard.ResultStepUpRequired {
		held = shown // a spent approval is enough to learn the outcome, or to retry
	}
	read, told := s.read(o.exactly(turn.Op), turn.At.Add(-a.OncePer))
	mustTell, mayTell := o.earlier(s, a, shown, turn)
	switch {
	case !s.open:
		return guard.ResultRefused, 0
	case !o.told(s, held, int(a.Tier)):
		return guard.ResultStepUpRequired, int(a.Tier)
	case done && shown >= prior.needed:
		return guard.ResultDuplicate, 0
	case r.needsCustomer && r.needs > held:
		return guard.ResultStepUpRequired, held + 1
	case r.needs == policy.Never:
		return guard.ResultRefused, 0
	case held < r.needs && (!r.tooRecent || !o.told(s, held, r.needs)):
		return guard.ResultStepUpRequired, r.needs
	case r.tooRecent:
		return guard.ResultCoolingOff, 0
	case done:
		return guard.ResultStepUpRequired, prior.needed
	case a.Irreversible && (!read || !told && (mustTell || mayTell && turn.Reply.Result == guard.ResultReadBackRequired)):
		return guard.ResultReadBackRequired, 0
	}
	return guard.ResultOK, 0
}

func (o *oracle) checkAction(s state, turn spectest.Turn) error {
	a, reply := byName(o.spec.Actions, turn.Op.Action), turn.Reply
	r := o.rule(s, a, turn)
	want, needs := o.expect(s, a, r, turn)
	prior := o.ledger[r.identity]
	unsure := prior != nil && prior.unsure

	if slices.Contains(turn.Asked, a.Name) && want != guard.ResultOK && (!unsure || want != guard.ResultDuplicate && want != guard.ResultReadBackRequired) {
		return fmt.Errorf("the backend was told to act, and the answer should be %s", want)
	}
	for _, d := range turn.Deeds {
		asFirstTried := unsure && slices.Contains(prior.tried, fmt.Sprint(d.Inputs))
		if s.tied() != (d.Customer != "") || s.tied() && d.Customer != s.customer.ID || fmt.Sprint(d.Inputs) != fmt.Sprint(r.inputs) && !asFirstTried {
			return fmt.Errorf("the backend should get %v, for the call's own customer", r.inputs)
		}
	}
	if !o.told(s, max(s.tier, s.approved), int(a.Tier)) && slices.ContainsFunc(turn.Asked, func(name string) bool { return name != "Facts" }) {
		return errors.New("something was looked up below the action's tier")
	}
	if hasReference := a.Irreversible && (reply.Result == guard.ResultOK || reply.Result == guard.ResultDuplicate); hasReference != (reply.Reference != "") {
		return errors.New("the reference comes with ok and duplicate alone")
	}
	if reply.Result == guard.ResultOK && len(turn.Deeds) != 1 && (!unsure || len(turn.Deeds) != 2) {
		return errors.New("ok was said of something that was not done")
	}
	if want == guard.ResultOK && turn.Op.Decline == spectest.ErrRefused {
		want = guard.ResultRefused
	} else if want == guard.ResultOK && turn.Op.Decline != "" {
		want = guard.ResultDeclined
	}
	switch {
	case reply.Result == want && (want != guard.ResultStepUpRequired || reply.Needs == o.spec.Tiers[needs]):
	case turn.Failed && (reply.Error != "" || reply.Result == guard.ResultPending):
	case unsure && s.open && max(s.tier, s.approved) >= int(a.Tier) && reply.Error == "":
	default:
		return fmt.Errorf("the result should be %s, needing tier %d", want, needs)
	}
	return nil
}

// rememberDeed holds the promise that an irreversible request is done once.
func (o *oracle) rememberDeed(states []state, turn spectest.Turn) error {
	a, reply := byName(o.spec.Actions, turn.Op.Action), turn.Reply
	i := slices.IndexFunc(states, state.tied)
	if !a.Irreversible || i < 0 {
		return nil
	}
	r := o.rule(states[i], a, turn)
	d := o.ledger[r.identity]
	if d == nil {
		d = &deed{}
		o.ledger[r.identity] = d
	}
	for i, done := range turn.Deeds {
		settledLate := d.unsure && turn.At.Sub(d.since) >= a.OncePer
		switch {
		case done.Key == d.key && !d.unsure:
			return errors.New("a request that had finished went to the backend again")
		case done.Key == d.key:
		case d.key != "" && (d.lost || turn.At.Sub(d.at) < a.OncePer && !settledLate):
			return errors.New("a request was done twice")
		default:
			*d = deed{key: done.Key, call: turn.Op.Call, needed: r.needs, doubt: d.doubt}
		}
		settled := i == 0 && says(fmt.Sprint(reply.Say), o.spec.Words.Settled)
		d.at, d.lost = turn.At, reply.Result == guard.ResultPending && !settled
	}
	if turn.Failed && !d.unsure {
		d.unsure, d.since = true, turn.At
	}
	if d.unsure {
		d.tried = append(d.tried, fmt.Sprint(r.inputs))
	}
	if reply.Reference != "" && d.reference != "" && reply.Reference != d.reference {
		return fmt.Errorf("the reference was %s", d.reference)
	}
	if reply.Reference != "" {
		d.reference = reply.Reference
	}
	return nil
}
