package talk

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"disclosegen/guard/match"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// recordInput is an input that is a record, with what the caller may know to be on file.
type recordInput struct {
	*policy.Input
	action *policy.Action
	record *policy.Record
	held   []policy.OnFile
	known  bool // The call holds the tier at which what is on file may be offered.
}

func (in recordInput) saved() bool { return slices.Contains(in.action.Saves, in.Name) }

// collectRecord offers what is on file, or asks for what is missing, and reports whether the input is complete.
func (t *turn) collectRecord(ctx context.Context, r *request, a *policy.Action, input *policy.Input) (complete bool, err error) {
	in := recordInput{Input: input, action: a, record: t.policy.Record(input.Record)}
	if in.held, in.known, err = t.call.OnFile(ctx, a, input); err != nil {
		return false, err
	}
	given := r.inputs(t.policy)[in.Name]
	meansOwn := r.All == in.Name || value.IsTheOneOnFile(given)
	if r.All == in.Name && (len(in.held) < 2 || len(t.Queue)+len(in.held) > maxQueue) {
		r.All = ""
	}
	switch stated, isStated := given.(value.Parts); {
	case r.All == in.Name:
		return true, nil
	case value.IsInvalid(given):
		t.reject(ctx, r, input, false)
	case given == nil && in.known && len(in.held) == 1 && !in.saved() && !slices.Contains(r.Asked, in.Name):
		r.propose(t.policy, in.Name, value.TheOneOnFile{})
		return true, nil
	case in.known && len(in.held) == 0 && in.Provenance.Stated == nil:
		t.say(t.word(&t.words.NoValue))
		t.giveUp(r, "nothing of that kind is on file")
	case meansOwn && t.call.Blind(a) && t.mayVerify() && is[*inputFrame](t.top()) && !slices.Contains(r.Asked, checkOffered):
		r.askOnce(checkOffered) // "I've only got the one" is no answer until they have passed a check.
		r.Unnamed = true
	case given == nil, value.IsTheOneOnFile(given) && (in.known && len(in.held) != 1 || t.call.Blind(a)):
		r.set(t.policy, in.Name, nil)
		if meansOwn && len(in.held) == 0 && (in.known || !t.mayVerify()) {
			t.say(asAside(t.whyNoneIsOffered(in)))
		}
		t.askRecord(ctx, r, in)
	case isStated:
		return t.matchStated(ctx, r, in, stated), nil
	default:
		return true, nil
	}
	return false, nil
}

// askRecord asks which record is meant. A caller who answers the input's own question with
// only "a new one" is asked for its first part, and not the same question again.
func (t *turn) askRecord(ctx context.Context, r *request, in recordInput) {
	open := t.top().frame.question(t)
	answeredOwn := t.served() == r && open.about == in.Name && open.listed == nil && (open.part != "" || slices.Contains(t.touched, r))
	switch {
	case !slices.Contains(r.Asked, noneListed(in.Name)):
		t.askInput(ctx, r, in.Input, t.optionsOf(in, in.held))
	case answeredOwn && len(in.record.Parts) > 1:
		t.askPart(ctx, r, in.Input, in.record.Parts[0])
	default:
		t.askInput(ctx, r, in.Input, nil)
	}
}

// whyNoneIsOffered tells a caller who has asked for what is on file why they must state it.
func (t *turn) whyNoneIsOffered(in recordInput) line {
	if in.known {
		return t.word(&t.words.NoneOnFile)
	}
	return t.word(&t.words.CannotLookUp)
}

// matchStated finds the record that the caller has described, or asks for more of it.
func (t *turn) matchStated(ctx context.Context, r *request, in recordInput, stated value.Parts) (complete bool) {
	record := in.record
	onFile, whole := record.Has(stated, in.held), record.Complete(stated)
	fitting := record.Fitting(stated, in.held, t.ear.Mentions)
	if onFile && len(fitting) == 0 && t.queryOtherName(ctx, r, in, stated) {
		return false
	}
	options := t.optionsOf(in, fitting)
	if named := t.namedByLabel(in, stated); len(named) > 0 && !onFile && !whole && !slices.Contains(r.Asked, noneListed(in.Name)) {
		options = named
	} else if in.Provenance.Stated != nil || onFile {
		options = nil
	}
	switch {
	case len(options) == 1:
		r.propose(t.policy, in.Name, options[0].record())
		return true
	case len(options) > 1:
		t.askInput(ctx, r, in.Input, options)
		return false
	}
	var near []policy.OnFile
	switch {
	case len(fitting) == 1 && !whole && t.labelled(record, fitting) != nil:
		near = fitting // "To Max" may mean the payee who is on file.
	case !in.saved(): // What is saved may well differ only a little from what it replaces.
		near = record.NearMisses(stated, in.held)
	}
	if len(near) == 1 && !onFile && !slices.Contains(r.Asked, nearMiss(in.Input, stated)) {
		meant := option{Label: cmp.Or(t.call.Label(record, near[0].Parts), record.OnFile), Parts: near[0].Parts}
		t.askInput(ctx, r, in.Input, []option{meant})
		return false
	}
	needsAll := in.Provenance.Stated != nil && !onFile
	listed := in.Provenance.Stated == nil && t.optionsOf(in, in.held) != nil // More parts would find nothing.
	for i, part := range record.Parts {
		if !listed && value.Blank(stated[i]) && (record.Compares(i) || needsAll && record.Requires(i)) {
			t.askPart(ctx, r, in.Input, part)
			return false
		}
	}
	if in.known && in.Provenance.Stated == nil && !onFile {
		t.reject(ctx, r, in.Input, true)
		return false
	}
	return true
}

// queryOtherName is for details that are on file under another name than the caller gave, and reports whether it
// has dealt with them. The backend would get the stored name, and a check of that would prove nothing about theirs.
func (t *turn) queryOtherName(ctx context.Context, r *request, in recordInput, stated value.Parts) bool {
	same := slices.DeleteFunc(slices.Clone(in.held), func(one policy.OnFile) bool { return in.record.Key(one.Parts) != in.record.Key(stated) })
	options := t.labelled(in.record, same[:1])
	switch {
	case options == nil || !namesAnother(in.record, same[0].Parts, stated):
		return false
	case slices.Contains(r.Asked, nearMiss(in.Input, stated)):
		t.reject(ctx, r, in.Input, false)
	default:
		t.askInput(ctx, r, in.Input, options)
	}
	return true
}

// namedByLabel returns the records whose label is just what the caller said, in whichever part the model put it.
// "Do you mean Max Sample?" would tell that caller nothing new.
func (t *turn) namedByLabel(in recordInput, stated value.Parts) []option {
	said := []string{t.call.SayStated(in.record, stated), t.words.Speak(stated)}
	return slices.DeleteFunc(t.labelled(in.record, in.held), func(o option) bool {
		return !slices.ContainsFunc(said, func(text string) bool { return match.Same(o.Label, text) })
	})
}

// optionsOf returns the records to offer. None is offered for an input that is saved, since the caller probably has a new one.
func (t *turn) optionsOf(in recordInput, held []policy.OnFile) []option {
	if in.saved() {
		return nil
	}
	return t.labelled(in.record, held[:min(len(held), maxQueue)])
}

// labelled returns records by their labels, if each has its own, and it may be said.
func (t *turn) labelled(record *policy.Record, held []policy.OnFile) (options []option) {
	for _, one := range held {
		label := t.call.Label(record, one.Parts)
		if label == "" || slices.Contains(labels(options), label) {
			return nil
		}
		options = append(options, option{Label: label, Parts: one.Parts})
	}
	return options
}

// These name questions that a request asks only once.

const checkOffered = "#check"

func noneListed(input string) string { return input + "#" }

func nearMiss(in *policy.Input, stated value.Parts) string {
	return in.Name + "~" + value.Canonical(stated)
}

// proposeNext offers the record that was picked for a protective request in the next
// request's read-back, so that "stop it and send me another" asks only once which card.
func (t *turn) proposeNext(first *request, record string, picked value.Picked) {
	if !t.isProtective(first) || len(t.Queue) < 2 || t.Queue[1].Action == "" || t.isProtective(t.Queue[1]) {
		return
	}
	r, a := t.Queue[1], t.policy.Action(t.Queue[1].Action)
	inputs := slices.DeleteFunc(slices.Clone(a.Inputs), func(in *policy.Input) bool { return in.Record != record })
	if len(inputs) != 1 {
		return
	}
	if in := inputs[0]; in.Provenance.OnFile != nil && !slices.Contains(a.Saves, in.Name) && r.All == "" && r.inputs(t.policy)[in.Name] == nil {
		r.propose(t.policy, in.Name, picked)
	}
}

// forEach makes "all of them" a request for each record.
func (t *turn) forEach(ctx context.Context, r *request, a *policy.Action, in *policy.Input) error {
	held, _, err := t.call.OnFile(ctx, a, in)
	r.All = ""
	if err != nil || len(held) == 0 {
		return err
	}
	record, each := t.policy.Record(in.Record), make([]*request, len(held))
	for i, one := range held {
		nth := t.words.Nth.With("record", record.OnFile, "n", strconv.Itoa(i+1), "count", strconv.Itoa(len(held)))
		each[i] = r.clone()
		each[i].propose(t.policy, in.Name, value.Picked{Parts: one.Parts, Called: cmp.Or(t.call.Label(record, one.Parts), nth)})
	}
	t.remove(r)
	t.insert(0, each...)
	return nil
}
