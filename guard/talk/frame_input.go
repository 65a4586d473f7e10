package talk

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// inputFrame fills one input of an action, or one part of a record.
type inputFrame struct {
	Action string `json:"action"`
	Input  string `json:"input"`
	Part   string `json:"part,omitempty"`
	Ask    line   `json:"ask"`
	// Options are there to choose from or, if there is one, to agree to.
	Options []option `json:"options,omitempty"`
	// Listed are the options that the caller heard last, in that order.
	Listed []option `json:"listed,omitempty"`
}

func (*inputFrame) name() string { return "input" }

// maxListed is how many options a caller can keep in their head. More can still be picked by label.
const maxListed = 5

// askInput asks for an input in its own words, unless there are few enough options to list.
func (t *turn) askInput(ctx context.Context, r *request, in *policy.Input, options []option) {
	f := &inputFrame{Action: r.Action, Input: in.Name, Options: options, Listed: options}
	if len(options) == 0 || len(options) > maxListed {
		f.Ask, f.Listed = t.ownQuestion(ctx, r, in), nil
		for _, label := range t.Listed {
			if i := slices.Index(labels(options), label); i >= 0 {
				f.Listed = append(f.Listed, options[i])
			}
		}
		if len(f.Listed) < len(t.Listed) {
			f.Listed = nil // The places would not be those that the caller heard.
		}
	} else {
		f.Ask = t.offer(options)
	}
	t.open(r, f)
}

// askPart asks for one part of a record.
func (t *turn) askPart(ctx context.Context, r *request, in *policy.Input, part string) {
	ask := line{Text: t.policy.AskPart(part), Key: t.wordKeys[&t.words.AskPart]}
	if ask.Text == "" {
		ask = t.ownQuestion(ctx, r, in)
	}
	t.open(r, &inputFrame{Action: r.Action, Input: in.Name, Part: part, Ask: ask})
}

func (t *turn) ownQuestion(ctx context.Context, r *request, in *policy.Input) line {
	return line{Text: t.call.Say(ctx, in.Ask), Key: "actions." + r.Action + ".inputs." + in.Name + ".ask"}
}

// offer returns the question that lists options.
func (t *turn) offer(options []option) line {
	if len(options) == 1 {
		return t.text(&t.words.DidYouMean, "record", options[0].Label)
	}
	return t.text(&t.words.Which, "choices", t.words.SpeakOr(labels(options)))
}

func (f *inputFrame) input(p *policy.Policy) *policy.Input {
	if a := p.Action(f.Action); a != nil {
		return a.Input(f.Input)
	}
	return nil
}

func (f *inputFrame) existsIn(p *policy.Policy) bool { return f.input(p) != nil }

// part returns the part of a record that a bare answer is for, or -1.
func (f *inputFrame) part(p *policy.Policy) int {
	record := p.Record(f.input(p).Record)
	if record == nil {
		return -1
	}
	if f.Part == "" && len(record.Match) == 1 {
		return slices.Index(record.Parts, record.Match[0])
	}
	return slices.Index(record.Parts, f.Part)
}

func (f *inputFrame) form(p *policy.Policy) policy.Form {
	in := f.input(p)
	if i := f.part(p); i >= 0 {
		return p.Record(in.Record).Form(i)
	}
	return in.Form
}

func (f *inputFrame) question(t *turn) question {
	q := question{
		key: "actions." + f.Action + ".inputs." + f.Input, variant: f.Part, lines: []line{f.Ask},
		expects: ExpectsInput, about: f.Input, part: f.Part, form: &policy.Form{}, why: t.word(&t.words.WhyInput),
		advice: "If they give it, call the request's tool with it. If they only agree, or want to leave it out, call disclosure_answer with yes or no.",
	}
	if !f.existsIn(t.policy) {
		return q
	}
	*q.form = f.form(t.policy)
	q.yesOrNo = q.form.Type == policy.TypeBool || len(f.Options) == 1
	if mayBePart := f.part(t.policy) >= 0; !mayBePart { // A key may be a card's first digit.
		q.listed = f.Listed
	}
	return q
}

func (f *inputFrame) read(t *turn, u utterance) reading {
	r := f.readAnswer(t, u)
	r.kept = t.maskNamed(u.text, nil)
	if f.form(t.policy).Type == policy.TypeDate {
		r.kept, _ = t.ear.MaskVolunteeredKeepingDates(u.text, nil)
	}
	_, hasCard := t.ear.MaskCards(u.text)
	if form := f.form(t.policy); r.kept != u.text && !form.Typed() || hasCard && form.Digits == 0 {
		return reading{kept: r.kept} // A secret must not become an input, which is stored and read back.
	}
	if r.kind == "" && r.kept == u.text && (t.ear.Unfinished(u.text) || f.beginsRecord(t, u.text)) {
		r.kind = cmdUnfinished
	}
	return r
}

func (f *inputFrame) readAnswer(t *turn, u utterance) reading {
	in, form := f.input(t.policy), f.form(t.policy)
	if picked := t.pick(u.text, f.Options, f.Listed); picked != nil {
		return reading{command: command{kind: cmdValue, options: picked}}
	}
	if t.ear.AddressPartNamed(f.Part) == hear.Town && t.ear.MayEndStreet(u.text) {
		return reading{} // Only the model can tell "Drive, Springfield" from "St Louis".
	}
	if c := t.readAddress(t.policy.Record(in.Record), f.Part, u); c.kind != "" {
		return reading{command: c}
	}
	var r reading
	switch {
	case u.plain != "":
		r.kind = u.plain
	case in.Record != "" && f.part(t.policy) < 0, form.Type == policy.TypeList:
	case pairs(in):
		r.command = t.readOneOrTwo(t.policy.Action(f.Action), in, u.text)
	case in.Type == policy.TypeInt:
		r = t.readValue(form, withoutUnit(u.text, t.policy.Called(in.Label, in.Name)), false)
	case form.Typed(), in.Record != "":
		r = t.readValue(form, u.text, false)
	}
	if r.rest != "" {
		return reading{} // The model takes the value from it, along with the rest.
	}
	if r.kind == "" {
		r.command = f.readText(t, u.text, false)
	}
	return r
}

// readText reads a name or an address for an input of plain text. Until the caller has
// fallen silent, an address with no postcode is taken to be unfinished. A protective request does not wait.
func (f *inputFrame) readText(t *turn, text string, silent bool) command {
	in := f.input(t.policy)
	if f.form(t.policy).Typed() || in.Record != "" && f.Part == "" || f.Options != nil {
		return command{}
	}
	switch heard := t.ear.Text(text, t.policy.Called(in.Label, in.Name), t.policy.Called("", f.Part)); {
	case heard.Value == "":
		return command{}
	case heard.Partial && in.Record == "" && !silent && !t.isProtective(t.served()):
		return command{kind: cmdUnfinished}
	default:
		return command{kind: cmdValue, value: heard.Value}
	}
}

// beginsRecord reports whether the words are a bare number where a whole record was asked for, as a house number is.
func (f *inputFrame) beginsRecord(t *turn, text string) bool {
	if f.input(t.policy).Record == "" || f.part(t.policy) >= 0 || f.Options != nil {
		return false
	}
	withoutLeadIn := t.ear.Text(text).Value
	return t.ear.Digits(text, 0).Value != "" || t.ear.Digits(withoutLeadIn, 0).Value != ""
}

func (f *inputFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	if c.also != nil {
		return f.takeTwo(ctx, t, c)
	}
	r, in := t.served(), f.input(t.policy)
	if c.kind == cmdIncomplete && c.source == fromRuntime {
		if whole := f.readText(t, t.top().Words, true); whole.kind == cmdValue {
			c = whole
		}
	}
	if in.Type == policy.TypeDate && (c.kind == cmdValue || c.kind == cmdAmbiguous) {
		c = f.lookBack(ctx, t, c)
	}
	switch isBool := f.form(t.policy).Type == policy.TypeBool; {
	case isBool && (c.kind == cmdYes || c.kind == cmdNo):
		return f.fill(ctx, t, command{value: map[commandKind]string{cmdYes: "true", cmdNo: "false"}[c.kind]})
	case c.kind == cmdValue:
		return f.fill(ctx, t, c)
	case c.kind == cmdAmbiguous:
		return f.choose(ctx, t, c.options)
	case c.kind == cmdYes && len(f.Options) == 1 && c.heard:
		return f.fill(ctx, t, command{options: f.Options})
	case c.kind == cmdYes && in.Optional && f.Options == nil: // "Would you like to give a reference?"
		return t.treatAs(ctx, cmdWait)
	case c.kind == cmdOnFile && in.Provenance.OnFile != nil && len(f.Options) != 1:
		r.set(t.policy, in.Name, value.TheOneOnFile{})
		t.replan() // With several on file that is no answer, and the question is counted.
		return retry, nil
	case c.kind == cmdOnFile && len(f.Options) == 1 && f.Options[0].Parts != nil:
		return f.fill(ctx, t, command{options: f.Options})
	case c.kind == cmdAll && (in.Record != "" || hasWhole(in)):
		r.All = in.Name
		t.replan()
		return retry, nil
	case c.kind == cmdNo, c.kind == cmdSkip, c.kind == cmdDontKnow:
		return f.refuse(t, c.kind), nil
	}
	return passOn, nil
}

// takeTwo takes the open input, and then the other as if it had been asked for.
func (f *inputFrame) takeTwo(ctx context.Context, t *turn, c command) (outcome, error) {
	r, other := t.served(), c.also
	c.also = nil
	then, err := f.take(ctx, t, c)
	if err != nil || t.top().frame == frame(f) { // The first is not settled, so the second is asked for in its turn.
		return then, err
	}
	t.askInput(ctx, r, other.input, nil)
	return t.top().frame.take(ctx, t, other.command)
}

// lookBack reads "Friday" or "June 3rd" as the last such day, if the input cannot take the next.
func (f *inputFrame) lookBack(ctx context.Context, t *turn, c command) command {
	in := f.input(t.policy)
	fits := func(date string) bool { return t.accepts(ctx, in, in.Value(date)) }
	recent := t.ear.RecentDate(c.words, t.call.Now())
	if !slices.ContainsFunc(recent, fits) || slices.ContainsFunc(t.ear.Date(c.words, t.call.Now(), false), fits) {
		return c
	}
	return t.oneOf(in.Form, recent)
}

// choose takes a value that can be read in several ways. Those that the input cannot take are dropped.
func (f *inputFrame) choose(ctx context.Context, t *turn, options []option) (outcome, error) {
	in := f.input(t.policy)
	if len(options) > 1 && in.Record == "" {
		fitting := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !t.accepts(ctx, in, in.Value(o.Text)) })
		if len(fitting) < 2 {
			return f.fill(ctx, t, command{options: append(fitting, options...)})
		}
		options = fitting
	}
	f.Ask, f.Options, f.Listed = t.offer(options), options, options
	t.top().Tries = 0 // The answer was whole.
	t.Current = true
	return proceed, nil
}

func (f *inputFrame) fill(ctx context.Context, t *turn, c command) (outcome, error) {
	r, in := t.served(), f.input(t.policy)
	r.Unsure = t.Model.hedged() || t.ear.Hedges(c.words)
	if c.options != nil && c.options[0].Parts != nil {
		picked := c.options[0].record()
		r.set(t.policy, in.Name, picked)
		t.proposeNext(r, in.Record, picked)
		t.drop(f)
		return proceed, nil
	}
	if c.parts != nil {
		r.set(t.policy, in.Name, r.merged(t.policy, in.Name, readInput(t.policy, in, c.parts)))
		t.drop(f)
		return proceed, nil
	}
	if c.options != nil {
		c.value = c.options[0].Text
	}
	if _, isCard := t.ear.MaskCards(c.value); isCard && f.form(t.policy).Digits == 0 {
		t.say(asAside(t.word(&t.words.NotValid))) // A payment card's number is never stored or read back.
		return retry, nil
	}
	if form := f.form(t.policy); in.Record != "" && form.Typed() && form.Value(c.value) == nil {
		return t.treatAs(ctx, cmdIncomplete)
	}
	r.set(t.policy, in.Name, r.merged(t.policy, in.Name, readInput(t.policy, in, f.raw(t.policy, c.value))))
	t.drop(f)
	return proceed, nil
}

// raw returns a bare answer in the shape in which the model would give it. For a record that is
// the part that was asked for, or with commas all of them, or else the one part that its label says.
func (f *inputFrame) raw(p *policy.Policy, answer string) any {
	in := f.input(p)
	if in.Record == "" {
		return answer
	}
	record, parts, pieces := p.Record(in.Record), map[string]any{}, strings.Split(answer, ",")
	switch i := f.part(p); {
	case f.Part == "" && len(pieces) == len(record.Parts) && len(pieces) > 1:
		for i, piece := range pieces {
			parts[record.Parts[i]] = strings.TrimSpace(piece)
		}
	case i >= 0:
		parts[record.Parts[i]] = answer
	case len(record.Label.Placeholders()) == 1:
		parts[record.Label.Placeholders()[0]] = answer
	default:
		return answer
	}
	return parts
}

// refuse takes a no, a skip or an "I don't know".
func (f *inputFrame) refuse(t *turn, kind commandKind) outcome {
	r, in := t.served(), f.input(t.policy)
	switch offered := len(f.Options); {
	case offered == 1 && f.Options[0].Parts != nil:
		stated := value.PartsOf(r.inputs(t.policy)[in.Name])
		r.askOnce(nearMiss(in, stated))
		if stated == nil {
			t.end(r, ResultCancelled, "the caller did not mean the only one on file", t.word(&t.words.Cancelled))
		}
	case offered > 0 && f.Options[0].Parts == nil: // They meant none of the ways in which their answer was read.
		t.replan()
		return retry
	case in.Optional:
		r.askOnce(in.Name)
	case offered > 1 && kind != cmdDontKnow:
		r.askOnce(noneListed(in.Name))
		if in.Provenance.Stated == nil {
			t.giveUp(r, "the caller meant none of those on file")
		}
	case kind != cmdDontKnow:
		return passOn
	case in.Provenance.OnFile != nil && t.call.Blind(t.policy.Action(r.Action)) && t.mayVerify():
		r.Unnamed = true
	default:
		t.giveUp(r, "the caller does not know the "+cmp.Or(f.Part, in.Name))
	}
	t.drop(f)
	return proceed
}
