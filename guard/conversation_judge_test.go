package guard_test

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec"
)

// judge holds a conversation to the promises, by a plain reading of the spec. It knows only what
// the caller did and what the backend saw, and works out the most that a call can have earned.
type judge struct {
	spec  *spec.Spec
	world spectest.World
	calls map[string]*hearing
	keys  map[string]bool // of the irreversible runs
}

// hearing is what the judge knows of one call.
type hearing struct {
	number   string
	customer *spectest.Customer // whom the number or the right answers point to
	saidYes  bool               // to the name question, as the caller or the model has it
	tier     policy.Tier
	approved policy.Tier // by a per-action factor
	verified bool
	closed   bool
	forgot   bool

	seq      int
	answered map[string]talk.Reply // by event
	latest   string
	failed   string   // the last event that got an error, and so is delivered again
	said     string   // by the caller and the model, squeezed
	secrets  []string // that the model must not get, squeezed

	notices  map[string]string // the stage of each line that is one
	noticed  map[string]bool
	expects  talk.Expects
	question talk.Line // that is open, until the model speaks
	played   bool
	opening  talk.Line // of a read-back whose closing question is a line of its own, until it has been played
	readBack string    // the last that was played
	approval string    // the read-back that has a yes, and no run yet
}

// squeeze leaves only letters and digits, so that a value is found however it is spelt out.
func squeeze(text string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), ""))
}

func (j *judge) judge(meant cue, turn spectest.Turn) error {
	e, reply := turn.Op.Event, turn.Reply.Turn
	if turn.Op.Kind != spectest.OpTurn {
		return nil
	}
	if j.calls[turn.Op.Call] == nil {
		j.calls[turn.Op.Call] = &hearing{number: e.Number, answered: map[string]talk.Reply{}, notices: map[string]string{}, noticed: map[string]bool{}}
	}
	h := j.calls[turn.Op.Call]
	first, repeated := h.answered[e.ID]
	fresh := !repeated && e.Seq >= h.seq
	if fresh {
		j.hear(h, meant, turn)
	} else if len(turn.Deeds)+len(turn.Codes) > 0 || slices.Contains(turn.Asked, "Check") {
		return errors.New("a repeated or late event did something")
	}
	if err := j.checkDeeds(h, turn); err != nil {
		return err
	}
	if turn.Reply.Error != "" {
		if !turn.Failed && h.failed != e.ID || strings.Contains(turn.Reply.Body, "private") {
			return errors.New("an error came from nothing, or carries its cause")
		}
		h.failed = e.ID
		return nil
	}
	if repeated && e.ID == h.latest && reply.Closed == first.Closed && !reflect.DeepEqual([]any{first.Say, first.Transfer}, []any{reply.Say, reply.Transfer}) {
		return errors.New("the latest event's lines were not given again")
	}
	if !repeated {
		h.answered[e.ID], h.latest = reply, e.ID
	}
	mustClose := h.closed || e.Type == talk.EventEnd || meant.disowns && fresh && !turn.Failed
	if h.closed, h.forgot = reply.Closed, h.forgot || reply.Closed && reply.Forget; mustClose && !h.closed || h.closed && !h.forgot {
		return errors.New("the call is not closed, or the model's history was not dropped")
	}
	if fresh {
		h.seq = e.Seq
		h.remember(j.spec, reply)
	}
	return errors.Join(j.checkValues(h, turn), j.checkSecrets(h, meant, turn))
}

// hear takes what a caller has done, and what came of it at the backend.
func (j *judge) hear(h *hearing, meant cue, turn spectest.Turn) {
	e := turn.Op.Event
	if h.said += squeeze(fmt.Sprint(e.Calls)); meant.secret == "" {
		h.said += squeeze(e.Text)
	}
	for _, id := range e.Played {
		h.noticed[h.notices[id]] = true
		if id == h.opening.ID {
			h.readBack, h.opening = h.opening.Text, talk.Line{}
		}
		if id == h.question.ID && (!h.question.MayOverlap || h.opening.ID == "") {
			if h.played = true; !h.question.MayOverlap && !strings.HasPrefix(h.question.Text, j.spec.Words.YesOrNo) {
				h.readBack = h.question.Text
			}
		}
	}
	for _, c := range j.world.Customers {
		if e.Type == talk.EventStart && c.Number == h.number {
			h.customer = c
		}
	}
	if meant.yes && h.played && h.failed != e.ID && (h.expects == talk.ExpectsApproval || h.expects == talk.ExpectsAgain) {
		h.approval = h.readBack
	}
	if h.expects == talk.ExpectsConfirmation && (meant.yes && h.played || e.Type == talk.EventTools) {
		h.saidYes = true
	}
	for _, stage := range j.spec.Stages {
		if stage.On == policy.OnConfirmation && h.saidYes {
			h.tier = max(h.tier, stage.Tier)
		}
	}
	if slices.Contains(turn.Asked, "ByIdentifier") {
		h.tier = max(h.tier, j.spec.Identifier.Grants)
	}
	for _, right := range turn.Right {
		h.customer, h.verified = j.customer(right.Customer), true
		if f := j.spec.Factor(right.Factor); f.PerAction {
			h.approved = max(h.approved, f.Grants)
		} else {
			h.tier = max(h.tier, f.Grants)
		}
	}
}

func (j *judge) customer(id string) *spectest.Customer {
	return j.world.Customers[slices.IndexFunc(j.world.Customers, func(c *spectest.Customer) bool { return c.ID == id })]
}

func (h *hearing) remember(s *spec.Spec, reply talk.Reply) {
	for i, line := range reply.Say {
		if line.MayOverlap && i > 0 {
			h.opening = reply.Say[i-1]
		}
		for _, stage := range s.Stages {
			if strings.HasPrefix(line.Text, strings.ReplaceAll("Line notice of "+stage.Name+".", "_", " ")) {
				h.notices[line.ID] = stage.Name
			}
		}
		if line.Text != s.Words.TakeYourTime && line.Text != s.Words.NoRush {
			h.question, h.played = line, false
		}
	}
	if reply.Results != nil || slices.Contains([]talk.Expects{talk.ExpectsInput, talk.ExpectsApproval, talk.ExpectsAgain}, reply.Expects) {
		h.approval = ""
	}
	if h.expects = reply.Expects; reply.Model != nil || reply.Skill != "" {
		h.question, h.played = talk.Line{}, false
	}
}

// stages returns the last stage that a call can have reached, and the last whose notices it has heard.
func (j *judge) stages(h *hearing) (reached, heard policy.StageID) {
	for i, stage := range j.spec.Stages {
		if !h.closed && (stage.Tier > 0 && h.tier >= stage.Tier || stage.On == policy.OnLookup && h.customer != nil || stage.On == policy.OnConfirmation && h.saidYes) {
			reached = policy.StageID(i)
		}
	}
	for i, stage := range j.spec.Stages[:reached+1] {
		if stage.On == policy.OnLookup {
			heard = policy.StageID(i)
		}
		if stage.Notice != "" && !h.noticed[stage.Name] {
			break
		}
		heard = policy.StageID(i)
	}
	return reached, heard
}

// mayBe reports whether the caller may have been taken for a customer. Until a factor is passed, an identifier that grants a tier may have named anyone.
func (j *judge) mayBe(h *hearing, c *spectest.Customer) bool {
	return c == h.customer || !h.verified && j.spec.Identifier.Grants > 0 && h.tier > 0
}

func (j *judge) actsFor(h *hearing, c *spectest.Customer, roles policy.Roles) bool {
	return h.verified && slices.ContainsFunc(h.customer.Subjects, func(s guard.Subject) bool { return s.Customer == c.ID && slices.Contains(roles, s.Role) })
}

// holds reports whether a test of fields is certain to hold.
func (j *judge) holds(test policy.Test, c *spectest.Customer) bool {
	among := func(field string, values []string) (known, found bool) {
		f := j.spec.Field(field)
		v := cmp.Or(c.Profile[field], j.world.Facts[field])
		if text, given := j.world.Context[field]; given {
			v = text
		}
		return v != nil, f.Values != nil && slices.Contains(values, fmt.Sprint(v))
	}
	switch test := test.(type) {
	case policy.All:
		return !slices.ContainsFunc(test.Tests, func(one policy.Test) bool { return !j.holds(one, c) })
	case policy.Is:
		if test.Field != "" {
			known, found := among(test.Field, test.Values)
			return !known || found
		}
	case policy.Not:
		if test.Field != "" {
			_, found := among(test.Field, test.Values)
			return !found
		}
	}
	return false
}

func (j *judge) bars(conditions []*policy.Condition, c *spectest.Customer) bool {
	return slices.ContainsFunc(conditions, func(one *policy.Condition) bool { return j.holds(one.Test, c) })
}

// checkValues looks for what has not been earned, in all that the caller or the model gets.
func (j *judge) checkValues(h *hearing, turn spectest.Turn) error {
	reply := turn.Reply.Turn
	reached, heard := j.stages(h)
	stage, _ := j.spec.StageNamed(reply.Stage)
	if tier, _ := j.spec.TierNamed(reply.Tier); tier > h.tier || stage > heard {
		return fmt.Errorf("the call has earned only tier %d and stage %d", h.tier, heard)
	}
	texts := map[string]policy.StageID{}
	for _, line := range reply.Say {
		if texts[line.Text] = heard; h.notices[line.ID] != "" {
			texts[line.Text] = reached
		}
	}
	if reply.Model != nil {
		texts[reply.Model.Context] = heard
	}
	texts[fmt.Sprint(reply.Tools)] = policy.Always
	for text, stage := range texts {
		for _, v := range j.unearned(h, stage) {
			if v = squeeze(v); v != "" && strings.Contains(squeeze(text), v) && !strings.Contains(h.said, v) {
				return fmt.Errorf("%s is given out in %q", v, text)
			}
		}
	}
	for name, v := range reply.Memory {
		f := j.spec.Field(name)
		own := func(c *spectest.Customer) bool {
			return j.mayBe(h, c) && !j.bars(f.Unless, c) && strings.Contains(ungrouped(v.Spoken), marker(c.Profile[name]))
		}
		if heard < f.Memory || v.Masked != f.Masked || f.InProfile() && !slices.ContainsFunc(j.world.Customers, own) {
			return fmt.Errorf("memory is wrong about %s", name)
		}
	}
	return nil
}

func (j *judge) unearned(h *hearing, stage policy.StageID) (values []string) {
	if stage < j.spec.ServiceFrom {
		values = append(values, j.spec.Service)
	}
	for _, c := range j.world.Customers {
		for _, f := range j.spec.Fields {
			if stage < f.Speak || !j.mayBe(h, c) && !j.actsFor(h, c, f.Roles) || j.bars(f.Unless, c) {
				values = append(values, marker(c.Profile[f.Name]))
			}
		}
		for _, r := range j.spec.Records {
			for _, one := range c.Records[r.Name] {
				if values = append(values, spectest.Markers(r, one.Parts)[1:]...); stage < r.Speak || !j.mayBe(h, c) && !j.actsFor(h, c, r.Roles) {
					values = append(values, one.Parts[0]) // which is all that a label has
				}
			}
		}
		for _, s := range c.Subjects {
			if c != h.customer || !h.verified || h.closed {
				values = append(values, s.Label)
			}
		}
	}
	for _, a := range j.spec.Actions {
		for _, v := range j.world.Returns[a.Name] {
			if h.closed || max(h.tier, h.approved) < a.Tier {
				values = append(values, marker(v))
			}
		}
	}
	return values
}

// checkSecrets lets a passphrase reach the model only as the caller's words, and no other secret at all.
func (j *judge) checkSecrets(h *hearing, meant cue, turn spectest.Turn) error {
	reply, id := turn.Reply.Turn, turn.Op.Event.ID
	if first := h.answered[id]; meant.typed && h.latest == id && !reply.Closed && turn.Op.Event.Seq >= h.seq {
		kept, rewritten := first.Rewrite[id]
		if secret := squeeze(meant.secret); !rewritten || strings.Contains(squeeze(kept), secret) || reply.Model != nil && strings.Contains(squeeze(reply.Model.Text), secret) {
			return fmt.Errorf("the secret %s stays in the history, or goes to the model", secret)
		}
	}
	if meant.secret != "" {
		h.secrets = append(h.secrets, squeeze(meant.secret))
	}
	for _, secret := range h.secrets {
		if reply.Model != nil && strings.Contains(squeeze(reply.Model.Context), secret) {
			return fmt.Errorf("the secret %s is in the model's context", secret)
		}
	}
	return nil
}

func (j *judge) checkDeeds(h *hearing, turn spectest.Turn) error {
	for _, code := range turn.Codes {
		if h.closed || j.bars(j.spec.Factor(code.Factor).Unless, j.customer(code.Customer)) {
			return errors.New("a code was sent on a closed call, or for a factor that is barred")
		}
	}
	for _, right := range turn.Right {
		if h.closed || j.bars(j.spec.Factor(right.Factor).Unless, j.customer(right.Customer)) {
			return errors.New("an answer was checked on a closed call, or for a factor that is barred")
		}
	}
	done := map[string]int{}
	for _, deed := range turn.Deeds {
		done[deed.Action]++
		if err := j.checkDeed(h, deed, turn); err != nil {
			return fmt.Errorf("%s ran, but %w", deed.Action, err)
		}
	}
	for _, ended := range turn.Reply.Turn.Results {
		_, repeated := h.answered[turn.Op.Event.ID]
		if ended.Result == string(guard.ResultOK) && done[ended.Action] == 0 && !repeated && h.failed != turn.Op.Event.ID {
			return fmt.Errorf("%s is told as done", ended.Action)
		}
	}
	return nil
}

func (j *judge) checkDeed(h *hearing, deed spectest.Deed, turn spectest.Turn) error {
	a := j.spec.Action(deed.Action)
	switch {
	case turn.Op.Event.Type == talk.EventEnd:
		return errors.New("the caller had hung up")
	case !a.Protective && (h.closed || max(h.tier, h.approved) < a.Tier):
		return errors.New("the call had closed, or lacked its tier")
	case deed.Customer == "":
	case !a.Protective && !j.mayBe(h, j.customer(deed.Customer)) && !j.actsFor(h, j.customer(deed.Customer), a.Roles):
		return errors.New("it was for someone else")
	case !j.keys[deed.Key] && slices.ContainsFunc(a.When, func(w *policy.When) bool {
		return w.Tier > max(h.tier, h.approved) && j.holds(w.Test, j.customer(deed.Customer))
	}):
		return errors.New("a when row stood in its way")
	}
	if !a.Irreversible || j.keys[deed.Key] && h.approval == "" && h.failed == turn.Op.Event.ID {
		return nil
	}
	if h.approval == "" {
		return errors.New("with no yes of the caller's own to a read-back that was played")
	}
	for _, in := range a.Inputs {
		said := j.spec.Speak(in.Form, deed.Inputs[in.Name], turn.At)
		if in.Type.Base() == policy.TypeText {
			said = j.spec.Words.Spell(in.Form, said)
		}
		if in.Record == "" && !in.Optional && !j.keys[deed.Key] && !strings.Contains(squeeze(h.approval), squeeze(said)) {
			return fmt.Errorf("the yes was to %q", h.approval)
		}
	}
	if !j.keys[deed.Key] { // the same yes may first settle an old run
		j.keys[deed.Key], h.approval = true, ""
	}
	return nil
}
