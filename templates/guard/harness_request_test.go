package guard

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
)

// harnessRequest is one case of an action, with what the caller says in it.
type harnessRequest struct {
	*harnessAction
	harnessCase
	said    []harnessSaid // one for each input
	viaGate bool
}

type harnessSaid struct {
	text      string
	parts     []string
	stored    []string // what the backend should get in place of parts
	useOnFile bool
	invalid   bool // on the face of it, so it is never echoed
}

// request returns a case's request, and changes nothing.
func (s *harnessSpec) request(a *harnessAction, row harnessCase) harnessRequest {
	r := harnessRequest{harnessAction: a, harnessCase: row, said: make([]harnessSaid, len(a.inputs))}
	r.needs, r.rule = max(r.needs, a.tier), cmp.Or(r.rule, "tier")
	for i, in := range a.inputs {
		text, but := in.usual, ""
		if in.name == row.input {
			text, but = row.is, row.but
		}
		if r.said[i].text = text; in.record != "" {
			r.said[i] = s.record(in.record).said(text, but, row.stranger)
		}
		r.said[i].invalid = row.rule == "inputs."+in.name && !r.said[i].useOnFile
	}
	return r
}

func (r *harnessRecord) said(how, but string, stranger bool) harnessSaid {
	said := harnessSaid{parts: r.sample("filed"), stored: r.sample("filed")}
	switch how {
	case "stated":
		return harnessSaid{parts: r.sample("stated")}
	case "the one on file":
		said.parts, said.useOnFile = nil, true
	case "":
		return harnessSaid{}
	}
	if i := slices.Index(r.parts, but); i >= 0 {
		said.parts[i] = "sample-misheard"
	}
	if stranger || slices.Contains(r.match, but) {
		said.stored = nil
	}
	return said
}

// with returns the request with one input said differently.
func (r harnessRequest) with(i int, said harnessSaid) harnessRequest {
	r.said = slices.Clone(r.said)
	r.said[i] = said
	return r
}

// ending returns the request with another expected result.
func (r harnessRequest) ending(then Result, rule string) harnessRequest {
	r.then, r.rule = then, rule
	return r
}

// arrange makes the backend's books what the request's case says.
func (w *harnessWorld) arrange(r harnessRequest) harnessRequest {
	maps.Copy(w.changed, r.given)
	if r.field != "" {
		w.changed[r.field] = r.is
	}
	if record := cmp.Or(r.record, r.added); record != "" {
		held := []harnessHeld{w.held(record, "filed", harnessOld)}
		if r.added != "" {
			held = append(held, w.held(record, "added", 0))
		}
		if held[len(held)-1].since = w.now.Add(-r.age); r.undated {
			held[len(held)-1].since = time.Time{}
		}
		w.onFile[record] = held
	}
	return r
}

// typed returns the request as its input type, as the caller says it or as the
// backend should get it, or nil if only the gate can be asked that.
func (r harnessRequest) typed(forBackend bool) Request {
	in := reflect.New(reflect.TypeOf(r.request)).Elem()
	next := 0
	for i, row := range r.inputs {
		said, member := r.said[i], in.Field(next)
		next++
		if forBackend && said.stored != nil {
			said = harnessSaid{parts: said.stored}
		}
		switch {
		case row.record != "":
			harnessSetParts(member, said.parts)
		case said.text == "" && (member.Kind() == reflect.Int || member.Kind() == reflect.Bool):
			return nil
		default:
			harnessSet(member, row.kind, said.text)
		}
		if row.record != "" && row.usual == "on file" {
			in.Field(next).SetBool(said.useOnFile)
			next++
		} else if said.useOnFile {
			return nil
		}
	}
	return in.Interface().(Request)
}

func (s *harnessSpec) body(r harnessRequest) map[string]any {
	inputs := map[string]any{}
	for i, in := range r.inputs {
		if inputs[in.name] = harnessParse(in.kind, r.said[i].text); in.record == "" {
			continue
		}
		record := map[string]any{}
		for j, part := range r.said[i].parts {
			record[s.record(in.record).parts[j]] = part
		}
		if inputs[in.name] = record; r.said[i].useOnFile {
			record["on_file"] = true
		}
	}
	return map[string]any{"action": r.name, "inputs": inputs}
}

// spokenInput returns the words for an input, or for one part of it.
func (s *harnessSpec) spokenInput(in harnessInput, said harnessSaid, part string) string {
	switch {
	case in.record == "":
		return s.words.speak(in.kind, said.text)
	case said.useOnFile:
		return s.record(in.record).onFile
	case part != "":
		return s.words.speak("", said.parts[slices.Index(s.record(in.record).parts, part)])
	}
	return strings.Join(slices.DeleteFunc(slices.Clone(said.parts), func(part string) bool { return part == "" }), ", ")
}

// own fills in one of an action's own lines, if it has one and all its values.
func (c *harnessCall) own(r harnessRequest, text, reference string, echo bool) (string, bool) {
	values := map[string]string{"reference": reference}
	for i, ret := range r.returns {
		if text := c.returnOf(r.harnessAction, i); text != "" {
			values[ret.name] = c.words.speak(ret.kind, text)
		}
	}
	for i, in := range r.inputs {
		if r.said[i].useOnFile { // its parts in a row are spoken as one
			one := `\{` + in.name + `(\.\w+)?\}`
			text = regexp.MustCompile(one+`([^\pL{]*`+one+`)*`).ReplaceAllLiteralString(text, "{"+in.name+"}")
		}
	}
	filled, complete := harnessFill(text, func(placeholder string) (string, bool) {
		name, part, _ := strings.Cut(placeholder, ".")
		if i := slices.IndexFunc(r.inputs, func(in harnessInput) bool { return in.name == name }); i >= 0 {
			if !echo || r.said[i].invalid {
				return "", false
			}
			return c.spokenInput(r.inputs[i], r.said[i], part), true
		}
		if words, isField := c.spokenField(name); isField {
			return words, true
		}
		return values[name], values[name] != ""
	})
	return filled, complete && filled != ""
}

// inWords adds the line that goes with an outcome.
func (c *harnessCall) inWords(r harnessRequest, out Outcome) Outcome {
	line := string(out.Result)
	text := r.say[line]
	for _, decline := range r.declines {
		if decline.name == out.Decline {
			line, text = "refused", decline.say
		}
	}
	if c.closed && out.Result == ResultRefused {
		line, text = "closed", ""
	}
	var has bool
	if out.Say, has = c.own(r, text, out.Reference, out.Result != ResultStepUpRequired || out.Needs != r.tier); has {
		return out
	}
	if out.Say = c.line(line); out.Reference != "" {
		out.Say += " " + strings.ReplaceAll(c.words.reference, "{reference}", out.Reference)
	}
	return out
}

// perform asks for an action by its own method. It also gives what that returned.
func (c *harnessCall) perform(r harnessRequest) (returns reflect.Value, out Outcome, err error) {
	args := []reflect.Value{reflect.ValueOf(c.call), reflect.ValueOf(c.ctx)}
	if len(r.inputs) > 0 {
		args = append(args, reflect.ValueOf(r.typed(false)))
	}
	results := reflect.ValueOf(r.method).Call(args)
	if len(r.returns) > 0 {
		returns, results = results[0], results[1:]
	}
	err, _ = results[1].Interface().(error)
	return returns, results[0].Interface().(Outcome), err
}

// ask makes a request, and checks what comes back beside the outcome.
func (c *harnessCall) ask(r harnessRequest) Outcome {
	c.Helper()
	if r.viaGate || r.typed(false) == nil {
		return c.askAtGate(r)
	}
	returns, out, err := c.perform(r)
	c.must(err)
	for i, ret := range r.returns {
		want := reflect.New(returns.Field(i).Type()).Elem()
		if out.Result == ResultOK && !c.closed {
			harnessSet(want, ret.kind, c.returnOf(r.harnessAction, i))
		}
		c.same("the return "+ret.name, returns.Field(i).Interface(), want.Interface())
	}
	return out
}

func (c *harnessCall) askAtGate(r harnessRequest) Outcome {
	c.Helper()
	reply := c.gate("action", c.body(r))
	for i, ret := range r.returns {
		want, text := "", c.returnOf(r.harnessAction, i)
		given := reply.Result == ResultOK && text != "" && !strings.Contains(r.say["ok"], "{"+ret.name+"}")
		if given {
			want = c.words.speak(ret.kind, text)
		}
		got, has := reply.Returns[ret.name]
		c.same("the return "+ret.name, []any{got.Spoken, has}, []any{want, given})
	}
	return c.outcomeOf(reply)
}

func (c *harnessCall) outcomeOf(reply harnessReply) Outcome {
	needs := slices.IndexFunc(c.tiers, func(tier harnessTier) bool { return tier.name == reply.Needs })
	c.require((needs >= 0) == (reply.Result == ResultStepUpRequired), "the gate's %s needs %q", reply.Result, reply.Needs)
	return Outcome{reply.Result, reply.Reference, Tier(max(needs, 0)), reply.Decline, strings.Join(reply.Say, "")}
}

// hears makes a request, and checks the outcome and its words.
func (c *harnessCall) hears(r harnessRequest, want Outcome) {
	c.Helper()
	got := c.ask(r)
	c.same("the outcome", got, c.inWords(r, want))
}

// try makes a request that is not in the ledger, as a call that holds this tier for it.
func (c *harnessCall) try(r harnessRequest, held Tier) Outcome {
	c.Helper()
	want, rule := Outcome{Result: r.then}, r.rule
	switch {
	case c.closed:
		want, rule = Outcome{Result: ResultRefused}, "closed"
	case held < r.tier:
		want, rule = Outcome{Result: ResultStepUpRequired, Needs: r.tier}, "tier"
	case held < r.needs:
		want = Outcome{Result: ResultStepUpRequired, Needs: r.needs}
	}
	acts, records := len(c.acts), c.count("records")
	c.log.Reset()
	got := c.ask(r)
	if want.Result == ResultOK {
		c.require(len(c.acts) == acts+1, "the outcome is %+v, but the spec says that the backend acts once", got)
		want.Reference = c.checkAct(r, c.acts[acts])
	} else {
		c.require(len(c.acts) == acts, "the backend acted, but the spec says %s", want.Result)
	}
	c.same("the outcome", got, c.inWords(r, want))
	c.require(held >= r.tier || c.count("records") == records, "records were read below the action's tier")
	log := c.log.String()
	if want.Result != ResultStepUpRequired || r.then != ResultCoolingOff {
		c.require(strings.Contains(log, " rule="+rule+" "), "the rule is %s, but the log has\n%s", rule, log)
	}
	c.require(!strings.Contains(log, "sample-"), "a value was logged:\n%s", log)
	return got
}

// checkAct checks what the backend was given, and returns the reference that it gave.
func (c *harnessCall) checkAct(r harnessRequest, act harnessAct) (reference string) {
	c.Helper()
	var customer CustomerID
	if c.tied {
		customer = c.customer
	}
	c.same("the action, its customer and whether it has a key",
		[]any{act.action, act.permit.Customer(), act.permit.Key() != ""}, []any{r.name, customer, r.oncePer > 0})
	c.same("the backend's input", act.in, r.typed(true))
	if r.oncePer == 0 {
		return ""
	}
	return c.referenceFor(act.permit.Key())
}
