package guard

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

// everywhere plays a scene at each point that a call can stand at.
func (s *harnessSpec) everywhere(t *testing.T, scene func(*harnessCall)) {
	at := func(name string, reach func(*harnessWorld) *harnessCall) {
		s.play(t, name, func(w *harnessWorld) { scene(reach(w)) })
	}
	at("unknown number", func(w *harnessWorld) *harnessCall { return w.dial(harnessNobody).greet() })
	at("known number", func(w *harnessWorld) *harnessCall { return w.dial(harnessCustomer).greet() })
	at("identified", func(w *harnessWorld) *harnessCall { return w.dial("").identify(harnessCustomer) })
	at("after yes", func(w *harnessWorld) *harnessCall { return w.dial(harnessCustomer).answer(AnswerYes) })
	at("after no", func(w *harnessWorld) *harnessCall { return w.dial(harnessCustomer).greet().answer(AnswerNo) })
	at("joint holder", func(w *harnessWorld) *harnessCall { return w.dial(harnessCustomer).answer(AnswerJointHolder) })
	for tier, row := range s.tiers {
		at("tier "+row.name, func(w *harnessWorld) *harnessCall { return w.signIn(Tier(tier)).greet() })
	}
	at("after a late no", func(w *harnessWorld) *harnessCall { return w.signIn(s.topTier()).status().answer(AnswerNo) })
}

// harnessView holds the methods of a stage's view, by name.
type harnessView map[string]reflect.Value

// views returns the call's views, from StageAlways on. Each embeds the one before.
func (c *harnessCall) views() []harnessView {
	last := reflect.ValueOf(c.lastView(c.call))
	views := make([]harnessView, len(c.stages))
	for stage := len(views) - 1; stage >= 0; stage-- {
		views[stage] = harnessView{}
		for i := range last.NumMethod() {
			views[stage][last.Type().Method(i).Name] = last.Method(i)
		}
		last = last.Field(0)
	}
	return views
}

// invoke calls a view's method, given as a method expression.
func (c *harnessCall) invoke(method any) (string, error) {
	view := reflect.ValueOf(c.lastView(c.call))
	for view.Type() != reflect.TypeOf(method).In(0) {
		view = view.Field(0)
	}
	results := reflect.ValueOf(method).Call([]reflect.Value{view, reflect.ValueOf(c.ctx)})
	err, _ := results[1].Interface().(error)
	return results[0].String(), err
}

// PlayFields reads every field at every stage: by name, through its view, at the gate and in memory.
func (s *harnessSpec) PlayFields(t *testing.T) {
	s.everywhere(t, func(c *harnessCall) {
		views := c.views()
		for _, f := range s.fields {
			c.readField(f.name)
			c.readView(views, f.name)
			c.readAtGate(f.name)
		}
		c.readMemory()
		_, err := c.call.Field(c.ctx, "no such field")
		c.require(errors.Is(err, ErrWithheld), "an unknown field gave %v", err)
		c.require(!strings.Contains(c.log.String(), "sample-"), "a value was logged:\n%s", &c.log)
	})
}

// PlayValues gives fields each allowed value, another one, none, and values that need each word.
func (s *harnessSpec) PlayValues(t *testing.T) {
	c := s.world(t).signIn(s.topTier())
	tried := map[string]bool{}
	for _, f := range s.fields {
		texts := append([]string{""}, f.values...)
		inMemory := f.speak == harnessNever && f.memory != harnessNever
		if !tried[f.kind] && (inMemory || f.speak != harnessNever) {
			tried[f.kind], texts = true, append(texts, harnessVariants(f.kind)...)
		} else if f.values == nil {
			continue
		}
		for _, text := range texts {
			c.changed[f.name] = text
			if c.readField(f.name); inMemory {
				c.readMemory()
			}
		}
		if f.values != nil {
			c.changed[f.name] = "sample-unlisted"
			value, _ := c.call.Field(c.ctx, f.name)
			memory, _ := c.call.Memory(c.ctx)
			c.require(value.Value == nil && memory[f.name].Value == nil, "a value that is not allowed was given out")
		}
		delete(c.changed, f.name)
	}
}

func (c *harnessCall) valueOf(name string) (Value, error) {
	f, text := c.samples.fields[name], c.textOf(name)
	if text == "" {
		return Value{}, ErrMissing
	}
	return Value{Value: harnessParse(f.kind, text), Spoken: c.words.speak(f.kind, text)}, nil
}

func (c *harnessCall) earned(name string) (Value, error) {
	if c.stage < c.samples.fields[name].speak {
		return Value{}, ErrWithheld
	}
	return c.valueOf(name)
}

func (c *harnessCall) readField(name string) {
	c.doing, c.steps = "field "+name, nil
	want, wantErr := c.earned(name)
	got, err := c.call.Field(c.ctx, name)
	c.require(errors.Is(err, wantErr), "the error is %v, but the spec says %v", err, wantErr)
	c.same("the value", got, want)
	if errors.Is(err, ErrWithheld) {
		c.same("the number of look-ups", c.count("profile"), 0)
	} else if c.count("profile") > 0 {
		c.same("the customer", c.askedAbout, c.customer)
	}
}

func (c *harnessCall) readView(views []harnessView, name string) {
	f := c.samples.fields[name]
	for stage, view := range views {
		_, has := view[f.member.Name]
		c.require(has == (Stage(stage) >= f.speak), "whether the view of %s has it is %v", c.stages[stage].name, has)
	}
	if f.speak == harnessNever {
		return
	}
	results := views[f.speak][f.member.Name].Call([]reflect.Value{reflect.ValueOf(c.ctx)})
	err, _ := results[1].Interface().(error)
	if want, wantErr := c.earned(name); wantErr == nil {
		c.must(err)
		c.same("the view's value", results[0].Interface(), want.Value)
	} else {
		c.require(errors.Is(err, wantErr) && results[0].IsZero(), "the view gave %v, %v", results[0], err)
	}
}

func (c *harnessCall) readAtGate(name string) {
	value, err := c.earned(name)
	want := harnessReply{Result: ResultOK, Spoken: value.Spoken}
	switch speak := c.samples.fields[name].speak; {
	case err == nil:
	case c.closed:
		want = harnessReply{Result: ResultRefused, Say: c.closedLine()}
	case speak == harnessNever:
		want = harnessReply{Result: ResultRefused, Say: []string{c.line("refused")}}
	default:
		want = harnessReply{Result: ResultStepUpRequired, NeedsStage: c.stages[speak].name}
	}
	got := c.gate("field", map[string]any{"field": name})
	want.Stage, want.Tier, want.Closed = got.Stage, got.Tier, got.Closed
	c.same("the gate's reply", got, want)
}

func (c *harnessCall) readMemory() {
	c.doing, c.steps = "memory", nil
	got, err := c.call.Memory(c.ctx)
	c.must(err)
	c.require(c.count("facts") <= 1 && c.count("profile") <= 1, "the backend was asked again: %v", c.steps)
	for _, f := range c.fields {
		want, err := c.valueOf(f.name)
		want.Masked = f.masked
		if err != nil || c.stage < f.memory {
			want = Value{}
		}
		value, has := got[f.name]
		c.same(f.name, []any{value, has}, []any{want, want.Value != nil})
	}
}

// PlayResponses asks for every response and stage line at every stage, and again with a value missing.
func (s *harnessSpec) PlayResponses(t *testing.T) {
	s.everywhere(t, func(c *harnessCall) {
		for _, r := range s.responses {
			c.respond(r)
			c.withoutFirstField(r.text, func() { c.respond(r) })
			c.withoutFirstField(r.otherwise, func() { c.respond(r) })
		}
		for stage, row := range s.stages {
			if row.method != nil {
				c.stageLine(Stage(stage))
				c.withoutFirstField(row.say, func() { c.stageLine(Stage(stage)) })
			}
		}
	})
}

// withoutFirstField runs a check while the first field in a text has no value.
func (w *harnessWorld) withoutFirstField(text string, check func()) {
	for _, placeholder := range harnessPlaceholder.FindAllString(text, -1) {
		if name := strings.Trim(placeholder, "{}"); w.samples.fields[name] != nil {
			before := w.textOf(name)
			w.changed[name] = ""
			check()
			w.changed[name] = before
			return
		}
	}
}

func (c *harnessCall) respond(r harnessResponse) {
	c.doing = "response " + r.name
	want, complete := harnessFill(r.text, c.spokenField)
	if !complete || c.stage < r.stage {
		want = c.say(r.otherwise)
	}
	if r.method != nil {
		got, err := c.invoke(r.method)
		c.must(err)
		c.same("the text", got, want)
	}
	c.same("the gate's text", strings.Join(c.gate("response", map[string]any{"response": r.name}).Say, ""), want)
}

func (c *harnessCall) stageLine(stage Stage) {
	c.doing = "the line of " + c.stages[stage].name
	got, err := c.invoke(c.stages[stage].method)
	if c.stage < stage {
		c.require(got == "" && errors.Is(err, ErrWithheld), "it is early, but gave %q, %v", got, err)
		return
	}
	c.must(err)
	c.same("the text", got, c.say(c.stages[stage].say))
}
