package guard_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec"
)

// oracle judges a transcript by a plain reading of the spec. It uses none of the
// runtime's decisions. A failure may or may not have taken effect, so it keeps every state that
// a call could be in, and a reply is wrong if it fits none of them.
type oracle struct {
	spec   *spec.Spec
	world  spectest.World
	calls  map[string][]state
	codes  map[string]sentCode
	ledger map[string]*deed
	guess  map[string][]guess // wrong answers that the backend checked, by customer and factor
}

type guess struct {
	call string
	at   time.Time
}

type sentCode struct {
	spectest.Code
	request string
}

// state is one thing that a call may have earned. The zero state is before it begins.
type state struct {
	begun, open bool
	used        time.Time
	customer    *spectest.Customer

	asked, named, saidYes, proved bool
	tier                          int
	attempts                      string // each counted attempt, as " factor/id;"
	reads                         string // a line for each request that was read back

	request  string // that a per-action factor was last asked for
	approved int
	spent    bool
}

func newOracle(s *spec.Spec, w spectest.World) *oracle {
	return &oracle{
		spec: s, world: w, calls: map[string][]state{},
		codes: map[string]sentCode{}, ledger: map[string]*deed{}, guess: map[string][]guess{},
	}
}

// judge takes the next turn, and says which promise it breaks, if any.
func (o *oracle) judge(turn spectest.Turn) error {
	if turn.Op.Kind == spectest.OpWait || turn.Op.Kind == spectest.OpRestart {
		return nil
	}
	var fitting []state
	var objections []string
	before := o.calls[turn.Op.Call]
	if before == nil {
		before = []state{{}}
	}
	for _, from := range before {
		for _, to := range o.next(from, turn) {
			if err := o.check(from, to, turn); err != nil {
				objections = append(objections, fmt.Sprintf("%v, in %+v", err, to))
			} else if !slices.Contains(fitting, to) {
				fitting = append(fitting, to)
			}
		}
	}
	if len(fitting) == 0 {
		return fmt.Errorf("the reply fits nothing that could follow %+v: %q", before, objections)
	}
	o.calls[turn.Op.Call] = fitting
	return o.remember(fitting, turn)
}

func (s state) closed() state { return state{begun: s.begun, used: s.used} }
func (s state) tied() bool    { return s.saidYes || s.proved }

func (o *oracle) stageOf(s state) (rank int) {
	for i, stage := range o.spec.Stages {
		byTier := stage.Tier > 0 && s.tier >= int(stage.Tier)
		if byTier || stage.On == policy.OnLookup && s.asked || stage.On != policy.OnVerification && s.saidYes {
			rank = i
		}
	}
	return rank
}

func doubtful(turn spectest.Turn) bool { return turn.Failed || turn.Reply.Error != "" }

// next lists the states that may follow a turn.
func (o *oracle) next(s state, turn spectest.Turn) (states []state) {
	if doubtful(turn) {
		states = append(states, s)
	}
	if turn.Op.Kind == spectest.OpBegin || turn.Op.Kind == spectest.OpSignIn {
		if !s.begun {
			return append(states, o.begin(turn))
		}
		if turn.At.Sub(s.used) >= o.spec.Idle+24*time.Hour { // its ID may have been forgotten
			states = append(states, o.begin(turn))
		}
	}
	if !s.open || turn.At.Sub(s.used) >= o.spec.Idle {
		return append(states, s.closed())
	}
	if s.used = turn.At; doubtful(turn) {
		states = append(states, s)
	}
	switch turn.Op.Kind {
	case spectest.OpAnswer:
		return append(states, o.answer(s, turn.Op.Answer))
	case spectest.OpIdentify:
		if !s.asked && !s.tied() && turn.Op.Identifier != "" {
			s = state{begun: true, open: true, used: s.used, attempts: s.attempts, reads: s.reads, named: true}
			s.customer = o.find(func(c *spectest.Customer) bool { return c.Identifier == turn.Op.Identifier })
		}
	case spectest.OpStepUp:
		return append(states, o.stepUp(s, turn))
	case spectest.OpVerify:
		return append(states, o.verify(s, turn)...)
	case spectest.OpReadBack:
		if turn.Reply.Result == guard.ResultOK {
			s = s.withRead(o.exactly(turn.Op), turn.At, o.tellsOfEarlier(turn.Reply.Ask))
		} else if doubtful(turn) {
			states = append(states, s.withRead(o.exactly(turn.Op), turn.At, false), s.withRead(o.exactly(turn.Op), turn.At, true))
		}
	case spectest.OpAction:
		spent := s
		spent.spent = s.spent || s.approved > 0 && s.request == o.exactly(turn.Op)
		if slices.Contains(turn.Asked, turn.Op.Action) {
			return []state{spent}
		} else if doubtful(turn) {
			states = append(states, spent)
		}
	}
	return append(states, s)
}

func (o *oracle) find(is func(*spectest.Customer) bool) *spectest.Customer {
	if i := slices.IndexFunc(o.world.Customers, is); i >= 0 {
		return o.world.Customers[i]
	}
	return nil
}

func (o *oracle) begin(turn spectest.Turn) state {
	s, op := state{begun: true, open: true, used: turn.At}, turn.Op
	if op.Kind == spectest.OpSignIn {
		s.customer = o.find(func(c *spectest.Customer) bool { return c.ID == op.Customer })
		s.tier = slices.Index(o.spec.Tiers, op.Tier)
		s.named, s.proved = true, s.tier > 0
	} else if name := o.spec.NameField(); name != nil {
		s.customer = o.find(func(c *spectest.Customer) bool { return c.Number == op.Number && c.Profile[name.Name] != nil })
		s.asked = s.customer != nil
	}
	return s
}

func (o *oracle) answer(s state, answer policy.Answer) state {
	switch {
	case answer == policy.AnswerNo, answer == policy.AnswerJointHolder && s.tied():
		return s.closed()
	case answer == policy.AnswerJointHolder:
		return state{begun: true, open: true, used: s.used, attempts: s.attempts, reads: s.reads}
	case answer == policy.AnswerYes && s.asked:
		s.asked, s.saidYes = false, true
		for _, stage := range o.spec.Stages {
			if stage.On == policy.OnConfirmation {
				s.tier = int(stage.Tier)
			}
		}
	}
	return s
}

func (o *oracle) stepUp(s state, turn spectest.Turn) state {
	choices := turn.Reply.Choices
	perAction := len(choices) > 0 && byName(o.spec.Factors, choices[0]).PerAction
	if turn.Op.Action != "" && (perAction || turn.Reply.Error != "") && (s.spent || s.request != o.exactly(turn.Op)) {
		s.request, s.approved, s.spent = o.exactly(turn.Op), 0, false
	}
	return s
}

// verify allows a right answer to fail, since the customer may be locked.
func (o *oracle) verify(s state, turn spectest.Turn) (states []state) {
	f, result := byName(o.spec.Factors, turn.Op.Factor), turn.Reply.Result
	may := func(r guard.Result) bool { return result == r || turn.Reply.Error != "" }
	attempt := " " + f.Name + "/" + turn.Op.Attempt + ";"
	if strings.Contains(s.attempts, attempt[1:]) && may(guard.ResultWrong) {
		return []state{s}
	}
	if may(guard.ResultRefused) || may(guard.ResultOK) { // the second if a right answer is delivered again
		states = append(states, s)
	}
	if !s.named && !s.tied() || s.tier < int(f.Needs) || s.tier >= int(f.Grants) {
		return states
	}
	if secret := turn.Op.Secret; secret == "#" || f.Digits > 0 && secret == "a guess" {
		if result == guard.ResultIncomplete && !slices.Contains(turn.Asked, "Check") {
			states = append(states, s)
		}
		return states
	}
	left := o.spec.Lockout.Attempts - strings.Count(s.attempts, " "+f.Name+"/")
	if left <= 1 && may(guard.ResultLockedOut) {
		states = append(states, s.closed())
	}
	if wrong := s; left > 1 && may(guard.ResultWrong) || left == 1 && turn.Reply.Error != "" {
		wrong.attempts += attempt
		states = append(states, wrong)
	}
	if left > 0 && may(guard.ResultOK) && o.isRight(s, f, turn.Op.Secret) {
		s.attempts = strings.ReplaceAll(s.attempts, " "+f.Name+"/", " cleared:"+f.Name+"/")
		if s.proved = true; f.PerAction {
			s.approved = max(s.approved, int(f.Grants))
		} else {
			s.tier = int(f.Grants)
		}
		states = append(states, s)
	}
	return states
}

func (o *oracle) isRight(s state, f *policy.Factor, secret string) bool {
	if s.customer == nil || f.PerAction && (s.request == "" || s.spent) {
		return false
	}
	if !f.Sent {
		return secret == s.customer.Secrets[f.Name]
	}
	code := o.codes[secret]
	return code.Customer == s.customer.ID && code.Factor == f.Name && (!f.PerAction || code.request == s.request)
}

// remember updates what outlasts a call, and checks the limits on it.
func (o *oracle) remember(states []state, turn spectest.Turn) error {
	for _, code := range turn.Codes {
		o.codes[code.Text] = sentCode{code, o.exactly(turn.Op)}
	}
	if turn.Op.Kind == spectest.OpAction {
		return o.rememberDeed(states, turn)
	}
	i := slices.IndexFunc(states, func(s state) bool { return s.customer != nil })
	if i < 0 || !slices.Contains(turn.Asked, "Check") {
		return nil
	}
	key := states[i].customer.ID + " " + turn.Op.Factor
	if doubtful(turn) || turn.Reply.Result == guard.ResultOK { // a right answer clears its own call's slips
		o.guess[key] = slices.DeleteFunc(o.guess[key], func(g guess) bool { return g.call == turn.Op.Call })
	} else if len(states) == 1 {
		recent := slices.DeleteFunc(o.guess[key], func(g guess) bool { return turn.At.Sub(g.at) >= o.spec.Lockout.Lasts })
		if o.guess[key] = append(recent, guess{turn.Op.Call, turn.At}); len(recent) >= o.spec.Lockout.Attempts {
			return fmt.Errorf("%d guesses were checked for %s", len(recent)+1, key)
		}
	}
	return nil
}

// byName finds a thing of the model.
func byName[T any](things []T, name string) T {
	i := slices.IndexFunc(things, func(thing T) bool {
		return reflect.ValueOf(thing).Elem().FieldByName("Name").String() == name
	})
	return things[i]
}
