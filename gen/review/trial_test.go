package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec/reach"
)

// proof is the id of something that the review says, and the calls that find out whether it is so.
type proof struct {
	id  string
	try func(*trial)
}

// Each claim is tried on each spec, and must have been borne out at least once.
func TestClaimsHoldInRealCalls(t *testing.T) {
	prove(t, 80, spectest.FullDrafts(), slices.Concat(riskProofs, checkProofs, requestProofs, informationProofs))
}

func prove(t *testing.T, specs int, drafts *rapid.Generator[*spectest.Draft], proofs []proof) {
	checked := seen{}
	testenv.Check(t, specs, func(t *rapid.T) {
		tr := newTrial(t, drafts, checked)
		if len(tr.factors()) == 0 || tr.factors()[0].PerAction {
			return // most claims start from a check that lasts
		}
		for _, p := range proofs {
			tr.id = p.id
			tr.restart()
			p.try(tr)
		}
	})
	var ids []string
	for _, p := range proofs {
		ids = append(ids, p.id)
	}
	checked.require(t, ids...)
}

func newTrial(t *rapid.T, drafts *rapid.Generator[*spectest.Draft], checked seen) *trial {
	v, world, calls := draw(t, drafts)
	return &trial{view: v, t: t, page: pageOf(v), drawn: world, randomCalls: calls, checked: checked, scenes: map[*action][]scene{}}
}

// trial is a spec, its review, and a runtime on which to try one claim.
type trial struct {
	*view
	t           *rapid.T
	page        text
	id          string // of the claim
	checked     seen
	drawn       spectest.World
	randomCalls []spectest.Op
	scenes      map[*action][]scene

	world    spectest.World
	customer *spectest.Customer
	player   *spectest.Player
	calls    int
}

// shows fails unless a part of the review has the claim, starting with these values, exactly if the calls bore it out.
func (tr *trial) shows(where text, happened bool, values ...any) {
	tr.t.Helper()
	tr.agree(says(where, tr.id, values...), happened, fmt.Sprintf("%v in: %.600s", values, where))
}

func says(where text, id string, values ...any) bool {
	return slices.ContainsFunc(where.all(id), func(c text) bool {
		return len(c.values) >= len(values) &&
			slices.EqualFunc(c.values[:len(values)], values, func(said text, want any) bool { return said.String() == fmt.Sprint(want) })
	})
}

// agree fails unless what the review says of something is what happened.
func (tr *trial) agree(said, happened bool, about any) {
	tr.t.Helper()
	if said != happened {
		tr.t.Fatalf("%q: the review says %t and the calls show %t, for %v", tr.id, said, happened, about)
	}
	if happened {
		tr.checked[tr.id]++
	}
}

// row returns the row with an id, in a section.
func (tr *trial) row(in section, id string) text { return tr.page.find(in.anchor, "row "+id) }

// section returns what the review has under an action's heading.
func (tr *trial) section(a *action) text { return tr.page.find(a.section.anchor) }

// risk returns the risk with an id, if it is listed.
func (tr *trial) risk(id string) text { return tr.page.find(risksSection.anchor, id) }

const (
	strangersNumber = "+15550199"
	year            = 365 * 24 * time.Hour
	undatedAge      = time.Duration(-1)
)

// restart empties the store, and puts the world back as it was.
func (tr *trial) restart() {
	tr.player = &spectest.Player{Clock: new(spectest.Clock)}
	tr.calm()
	tr.player = spectest.NewPlayer(tr.t, tr.Policy, tr.world, spectest.ViaGate)
}

// calm makes the drawn world one that stands in no call's way: each field has a value, no unless
// holds, each kind of record has one old one, and the first customer may act for the second.
func (tr *trial) calm() {
	tr.world = spectest.World{Facts: map[string]any{}, Context: map[string]string{"origin": "amber"}, Returns: tr.drawn.Returns}
	for _, drawn := range tr.drawn.Customers {
		c := *drawn
		c.Profile, c.Records, c.Subjects = map[string]any{}, map[string][]policy.OnFile{}, nil
		tr.world.Customers = append(tr.world.Customers, &c)
	}
	for name, quote := range tr.drawn.Quotes {
		if quote["fee"] != nil {
			quote = plus(quote, "fee", any(value.Cents(100))) // too little for any row to apply
		}
		tr.world.Quotes = plus(tr.world.Quotes, name, quote)
	}
	tr.customer = tr.world.Customers[0]
	for _, role := range tr.Roles {
		tr.customer.Subjects = []guard.Subject{{Customer: tr.world.Customers[1].ID, Role: role.Name, Label: "Ward"}}
	}
	for _, f := range tr.Fields {
		tr.setField(f, samplesOf(f.Type, f.Values)[0])
	}
	for _, c := range tr.world.Customers {
		c.FillAnswerFields(tr.Policy)
	}
	tr.setField(tr.Field("origin"), "amber")
	for _, r := range tr.Records {
		tr.setAge(r, year)
	}
}

func (tr *trial) setField(f *policy.Field, v any) {
	tr.world.Facts[f.Name] = v
	for _, c := range tr.world.Customers {
		c.Profile[f.Name] = v
	}
}

func (tr *trial) setAge(r *policy.Record, age time.Duration) {
	one := policy.OnFile{}
	if age != undatedAge {
		one.Since = tr.player.Clock.Now().Add(-age)
	}
	for _, part := range r.Parts {
		one.Parts = append(one.Parts, held(r)[part])
	}
	for _, c := range tr.world.Customers {
		c.Records[r.Name] = []policy.OnFile{one}
	}
}

// alarm makes every unless hold, for the calls that begin from now on.
func (tr *trial) alarm() {
	tr.setField(tr.Field("risk"), "red")
	tr.world.Context["origin"] = "red"
	for _, r := range tr.Records {
		tr.setAge(r, time.Minute)
	}
}

// samplesOf returns values on and beside the limits that random specs have. The first is within any bounds.
func samplesOf(t policy.Type, values []string) (samples []any) {
	switch {
	case t == policy.TypeBool:
		return []any{true, false}
	case t == policy.TypeList:
		return []any{[]string{"one"}, []string{"one", "please"}}
	case t == policy.TypeText && values != nil:
		return []any{"green", "amber", "red"}
	case t == policy.TypeText:
		return []any{"Some words", "Some words please", "green", "amber", "red"}
	}
	if t.Base() == policy.TypeText {
		return []any{spectest.Answer(policy.Form{Type: t}, 797), spectest.Answer(policy.Form{Type: t}, 798)}
	}
	for _, literal := range map[policy.Type][]string{
		policy.TypeTime:    {"09:30", "09:29", "09:31", "08:00", "07:59", "14:00", "14:01", "17:45", "17:46"},
		policy.TypeInt:     {"10", "9", "11", "499", "500", "501", "8999", "9000", "9001", "0", "-1", "-5", "-6"},
		policy.TypeDecimal: {"25.50", "25.49", "25.51", "999.99", "1000", "1000.01", "4999.99", "5000", "5000.01", "0.01", "0", "30.001", "30.0001"},
		policy.TypeDate:    {"2030-01-01", "2029-12-31", "2030-01-02", "2030-01-31", "2030-02-01", "2028-02-29", "2028-02-28", "1999-12-31", "1999-12-30", "2031-06-16"},
	}[t.Base()] {
		samples = append(samples, t.ParseText(literal))
	}
	return samples
}

// held is the record on file, and unheld is one that is unlike it.
func held(r *policy.Record) spectest.Stated { return recordOf(r, "Held by the customer", 111) }

func unheld(r *policy.Record) spectest.Stated { return recordOf(r, strings.Repeat("k", 20), 777) }

func recordOf(r *policy.Record, words string, n int) spectest.Stated {
	parts := spectest.Stated{}
	for i, part := range r.Parts {
		parts[part] = cmp.Or(spectest.Answer(r.Form(i), n), words)
	}
	return parts
}

// scene is a request, with the customer's values and the ages of their records when it is made.
type scene struct {
	request spectest.Op
	fields  map[*policy.Field]any
	ages    map[*policy.Record]time.Duration
	// rows are the when rows that apply, and the provenances other than "on file".
	rows []*circumstance
}

func plus[K comparable, V any](m map[K]V, key K, v V) map[K]V {
	more := map[K]V{}
	maps.Copy(more, m)
	more[key] = v
	return more
}

func (s scene) withInput(in *policy.Input, v any) scene {
	s.request.Inputs = plus(s.request.Inputs, in.Name, v)
	return s
}

func (s scene) withField(f *policy.Field, v any) scene {
	s.fields = plus(s.fields, f, v)
	return s
}

func (s scene) withAge(r *policy.Record, age time.Duration) scene {
	s.ages = plus(s.ages, r, age)
	return s
}

func (tr *trial) stage(s scene) {
	for f, v := range s.fields {
		tr.setField(f, v)
	}
	for r, age := range s.ages {
		tr.setAge(r, age)
	}
}

// easy returns a request that states what is on file and that no when row applies to, if there is one.
func (tr *trial) easy(a *action) (scene, bool) {
	all := tr.scenesOf(a)
	if len(all) == 0 {
		return scene{}, false
	}
	return all[0], true
}

// scenesOf returns an action's easy scene, and then each valid one that differs from it in one thing.
func (tr *trial) scenesOf(a *action) []scene {
	if all, known := tr.scenes[a]; known {
		return all
	}
	easiest := scene{request: spectest.Op{Kind: spectest.OpAction, Action: a.Name}}
	for _, in := range a.Inputs {
		switch {
		case in.Record == "":
			easiest = easiest.withInput(in, samplesOf(in.Type, in.Values)[0])
		case in.Provenance.OnFile != nil:
			easiest = easiest.withInput(in, held(tr.Record(in.Record)))
		default:
			easiest = easiest.withInput(in, unheld(tr.Record(in.Record)))
		}
	}
	fewestRows := func(a, b scene) int { return len(a.rows) - len(b.rows) }
	all := tr.around(a, easiest)
	for range a.When {
		if len(all) > 0 && len(all[0].rows) > 0 {
			all = tr.around(a, slices.MinFunc(all, fewestRows))
		}
	}
	if len(all) > 0 && len(all[0].rows) > 0 {
		all = nil
	}
	tr.scenes[a] = all
	return all
}

// around returns those that are valid of a scene and its neighbours, with their rows.
func (tr *trial) around(a *action, s scene) (valid []scene) {
	all := []scene{s}
	for _, in := range a.Inputs {
		if r := tr.Record(in.Record); r != nil {
			all = append(all, s.withInput(in, unheld(r)))
			continue
		}
		for _, v := range samplesOf(in.Type, in.Values) {
			all = append(all, s.withInput(in, v))
		}
	}
	for _, r := range tr.Records {
		all = append(all, s.withAge(r, time.Minute), s.withAge(r, undatedAge))
	}
	for _, w := range a.When {
		for _, subject := range w.Test.Subjects() {
			if f := tr.Field(subject.Field); f != nil && f.From == "" {
				for _, v := range samplesOf(f.Type, f.Values)[:min(3, len(samplesOf(f.Type, f.Values)))] {
					all = append(all, s.withField(f, v))
				}
			}
		}
	}
	for _, s := range all {
		scratch := *tr
		scratch.player = &spectest.Player{Clock: new(spectest.Clock)}
		scratch.calm()
		scratch.stage(s)
		rows, told := applying(tr.view, a, scratch.world, s.request)
		s.rows = slices.DeleteFunc(rows, func(c *circumstance) bool {
			return c.when == nil && (c.provenance == onFile || c.input.Provenance.OnFile == nil && c.provenance == stated)
		})
		if told {
			valid = append(valid, s)
		}
	}
	return valid
}

// under returns a scene that falls under one row of an action's table, and no other but those that it implies.
func (tr *trial) under(a *action, c *circumstance) (scene, bool) {
	if c.when == nil && c.provenance == onFile || c.when == nil && c.input.Provenance.OnFile == nil && c.provenance == stated {
		s, found := tr.easy(a)
		return s, found && (c.provenance == stated || c.input.Provenance.OnFile != nil)
	}
	for _, s := range tr.scenesOf(a) {
		if slices.Contains(s.rows, c) && !slices.ContainsFunc(s.rows, func(other *circumstance) bool {
			if other.when == nil {
				return other != c && (other.provenance != stated || !slices.Contains(a.statedIn(c), other.input))
			}
			return other != c && !slices.Contains(c.implied, other.index)
		}) {
			return s, true
		}
	}
	return scene{}, false
}

// call is one call of a trial.
type call struct {
	*trial
	id     string
	turns  []spectest.Turn
	played []string // the lines of the conversation since the caller last spoke
}

func (tr *trial) newCall() *call {
	tr.calls++
	return &call{trial: tr, id: fmt.Sprint("call-", tr.calls)}
}

func (tr *trial) ring(number string) *call {
	c := tr.newCall()
	c.do(spectest.Op{Kind: spectest.OpBegin, Number: number})
	return c
}

// do returns the last turn.
func (c *call) do(ops ...spectest.Op) spectest.Turn {
	for _, op := range ops {
		if op.Call = c.id; op.Kind == spectest.OpBegin {
			op.Context = c.world.Context
		}
		c.turns = append(c.turns, c.player.Do(op))
	}
	return c.turns[len(c.turns)-1]
}

var (
	sayYes = spectest.Op{Kind: spectest.OpAnswer, Answer: policy.AnswerYes}
	sayNo  = spectest.Op{Kind: spectest.OpAnswer, Answer: policy.AnswerNo}
	status = spectest.Op{Kind: spectest.OpStatus}
)

func (c *call) identify(identifier string) spectest.Reply {
	return c.do(spectest.Op{Kind: spectest.OpIdentify, Identifier: identifier}).Reply
}

// claiming returns a call from another phone, in which the customer's identifier is given.
func (tr *trial) claiming() *call {
	c := tr.ring(strangersNumber)
	c.identify(tr.customer.Identifier)
	return c
}

// stepUp asks for a factor. One that approves a request is asked for the given one, or else for any.
func (c *call) stepUp(f *policy.Factor, request spectest.Op) spectest.Turn {
	if request.Action == "" && len(c.Actions) > 0 {
		request.Action = c.Actions[0].Name
	}
	return c.do(spectest.Op{Kind: spectest.OpStepUp, Factor: f.Name, Action: request.Action, Inputs: request.Inputs, Resend: true})
}

func (c *call) passes(f *policy.Factor, request spectest.Op) bool {
	c.stepUp(f, request)
	return c.do(spectest.Op{Kind: spectest.OpVerify, Factor: f.Name, Customer: c.customer.ID}).Reply.Result == guard.ResultOK
}

// fail gives some wrong answers.
func (c *call) fail(f *policy.Factor, times int) spectest.Reply {
	wrong := spectest.Op{Kind: spectest.OpVerify, Factor: f.Name, Customer: c.world.Customers[1].ID}
	c.stepUp(f, spectest.Op{})
	return c.do(slices.Repeat([]spectest.Op{wrong}, times)...).Reply
}

// walk returns a call that has taken some steps, for a request.
func (tr *trial) walk(steps []reach.Step, request spectest.Op) *call {
	c := tr.newCall()
	for _, step := range steps {
		if step.Factor == nil {
			c.do(spectest.StepOps(tr.Policy, step, tr.customer)...)
		} else if !c.passes(step.Factor, request) {
			tr.t.Fatalf("%q: a call cannot take the steps %v: %+v", tr.id, steps, c.turns)
		}
	}
	return c
}

// reachable returns the states that a call can be put in. A per-action factor needs a request to approve, and is passed last.
func (tr *trial) reachable() []reach.State {
	return slices.DeleteFunc(slices.Clone(tr.states), func(s reach.State) bool { return !tr.canWalk(s) })
}

func (tr *trial) canWalk(s reach.State) bool {
	first := slices.IndexFunc(s.Steps, perAction)
	return first < 0 || first == len(s.Steps)-1 && len(tr.Actions) > 0
}

func (tr *trial) canAsk(f *policy.Factor) bool { return !f.PerAction || len(tr.Actions) > 0 }

func (tr *trial) anyState() reach.State {
	states := tr.reachable()
	return states[rapid.Uint32().Draw(tr.t, "state")*2654435761>>16%uint32(len(states))]
}

// strongest returns the customer's own state with the highest tier for a request.
func (tr *trial) strongest() reach.State {
	return slices.MaxFunc(tr.reachable(), func(a, b reach.State) int { return cmp.Compare(a.RequestTier(), b.RequestTier()) })
}

// before returns a call that could pass a factor next.
func (tr *trial) before(f *policy.Factor) *call {
	i := slices.IndexFunc(tr.states, func(s reach.State) bool { return s.MayTry(f) })
	return tr.walk(tr.states[i].Steps, spectest.Op{})
}

// factors returns those that a call can be asked.
func (tr *trial) factors() []*policy.Factor {
	return slices.DeleteFunc(slices.Clone(tr.Factors), func(f *policy.Factor) bool {
		return !tr.canAsk(f) || !slices.ContainsFunc(tr.states, func(s reach.State) bool { return s.MayTry(f) })
	})
}

// ask makes a request after its read-back.
func (c *call) ask(request spectest.Op) spectest.Turn { return c.do(request.ReadBack(), request) }

// again makes another request in a state, with a new approval if the state is one.
func (c *call) again(s reach.State, request spectest.Op) spectest.Turn {
	if s.Approved != nil {
		c.passes(s.Approved, request)
	}
	return c.ask(request)
}

// enter starts afresh, and returns a call in a state and a scene.
func (tr *trial) enter(s reach.State, in scene) *call {
	tr.restart()
	c := tr.walk(s.Steps, in.request)
	tr.stage(in)
	return c
}

func (tr *trial) play(s reach.State, in scene) spectest.Turn { return tr.enter(s, in).ask(in.request) }

// canDo reports whether some request for an action is done in a state.
func (tr *trial) canDo(s reach.State, a *action) bool {
	return s.RequestTier() >= a.Tier && slices.ContainsFunc(tr.scenesOf(a), func(in scene) bool { return done(tr.play(s, in)) })
}

func done(turn spectest.Turn) bool { return len(turn.Deeds) > 0 }

// inSomeState tries one state of each kind that an action's tier lets in, until a test passes.
func (tr *trial) inSomeState(a *action, test func(reach.State) bool) bool {
	tried := map[string]bool{}
	return slices.ContainsFunc(tr.reachable(), func(s reach.State) bool {
		kind := fmt.Sprint(s.Stage, s.RequestTier(), s.HasCustomer(), s.Verified, s.Role)
		first := !tried[kind]
		tried[kind] = true
		return first && s.RequestTier() >= a.Tier && test(s)
	})
}

// earned reports whether words such as "After the passphrase" or "From the start" cover a call that took some steps.
func earned(words text, steps []reach.Step) bool {
	joint := slices.IndexFunc(steps, func(step reach.Step) bool { return step.Move == reach.SaysJointHolder })
	return words.has("from-the-start") || slices.ContainsFunc(steps[joint+1:], func(step reach.Step) bool {
		unasked := step.Move == reach.SaysYes && (steps[0].Move != reach.CallsFromOwnNumber || joint >= 0)
		return !unasked && words.has(stepID(step))
	})
}

// converse hands a call over to the conversation.
func (c *call) converse(number string) {
	c.event(talk.Event{Type: talk.EventStart, Number: number, Context: c.world.Context})
}

func (c *call) event(e talk.Event) talk.Reply {
	if e.ID = fmt.Sprint("event-", len(c.turns)); e.Type != talk.EventTools {
		e.Played, c.played = c.played, nil
	}
	reply := c.do(spectest.Op{Kind: spectest.OpTurn, Event: e}).Reply.Turn
	for _, line := range reply.Say {
		c.played = append(c.played, line.ID)
	}
	return reply
}

func (c *call) say(words string) talk.Reply {
	return c.event(talk.Event{Type: talk.EventSpeech, Text: words})
}

// model has the caller say something that only the model can read, and the model call a tool.
func (c *call) model(tool string, arguments map[string]any) talk.Reply {
	const words = "Well it is a long story about my week"
	c.say(words)
	return c.event(talk.Event{Type: talk.EventTools, Text: words, Calls: []talk.ToolCall{{Name: tool, Arguments: arguments}}})
}

func (c *call) means(meaning string) talk.Reply {
	return c.model(talk.ToolAnswer, map[string]any{"meaning": meaning})
}

func (c *call) deeds() (all []spectest.Deed) {
	for _, turn := range c.turns {
		all = append(all, turn.Deeds...)
	}
	return all
}

// opening returns the words of a line up to its first placeholder.
func opening(line policy.Text) string {
	words, _, _ := strings.Cut(string(line), "{")
	return strings.TrimSuffix(words, " Note ")
}

func wordsOf(lines []talk.Line) (words string) {
	for _, line := range lines {
		words += line.Text + " "
	}
	return words
}

func partsOf(v any) string { return strings.Join(value.PartsOf(v), "|") }
