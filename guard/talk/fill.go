package talk

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// fill takes the caller's answer to the question for an input.
func (t *turn) fill(ctx context.Context, m move) {
	r, q := t.Queue[0], t.Question
	if r.ActFor {
		t.pickPerson(m)
		return
	}
	in := t.policy.Action(r.Action).Input(q.About)
	switch {
	case m.kind == moveValue:
		v := t.valueOf(r, in, q.Part, m)
		r.set(t.policy, in.Name, v)
		if picked, ok := v.(value.Picked); ok && t.isProtective(r) {
			t.proposeNext(in.Record, picked)
		}
	case len(q.Options) == 1 && q.Options[0].Parts != nil:
		stated := value.PartsOf(r.inputs(t.policy)[in.Name])
		if r.askOnce(nearMiss(in, stated)); stated == nil {
			t.end(ResultCancelled, "", "the caller did not mean the only one on file", t.words.Cancelled)
		}
	case m.kind == moveOnFile && in.Provenance.OnFile != nil:
		r.set(t.policy, in.Name, value.TheOneOnFile{})
		return // with several on file that is no answer, and the question is counted
	case m.kind == moveAll && in.Record != "":
		r.All = in.Name
		return
	case m.kind == moveAll && in.MaxBy != nil && in.MaxBy.Field != "": // "all of it"
		r.set(t.policy, in.Name, t.call.Limit(ctx, in.MaxBy))
		r.Proposed = true
		return
	case in.Optional && m.kind != moveOnFile && m.kind != moveAll:
		r.askOnce(in.Name)
	case len(q.Options) > 1 && in.Record != "" && (m.kind == moveNo || m.kind == moveSkip):
		if r.askOnce(noneListed(in.Name)); in.Provenance.Stated == nil {
			t.giveUp("the caller meant none of those on file")
		}
	case m.kind == moveDontKnow && in.Provenance.OnFile != nil && t.call.Blind(t.policy.Action(r.Action)) && t.mayVerify():
		r.Unnamed = true
	case m.kind == moveDontKnow:
		t.giveUp("the caller does not know the " + in.Name)
	default:
		t.say(t.words.NotHeard)
		return
	}
	t.Question = question{}
}

// proposeNext offers the record that was picked for a protective request in the next
// request's read-back, so that "stop it and send me another" asks only once which card.
func (t *turn) proposeNext(record string, picked value.Picked) {
	if len(t.Queue) < 2 || t.Queue[1].Action == "" || t.isProtective(t.Queue[1]) {
		return
	}
	r, a := t.Queue[1], t.policy.Action(t.Queue[1].Action)
	inputs := slices.DeleteFunc(slices.Clone(a.Inputs), func(in *policy.Input) bool { return in.Record != record })
	if len(inputs) != 1 {
		return
	}
	if in := inputs[0]; in.Provenance.OnFile != nil && !slices.Contains(a.Saves, in.Name) && r.All == "" && r.inputs(t.policy)[in.Name] == nil {
		r.set(t.policy, in.Name, picked)
		r.Proposed = true
	}
}

func (t *turn) valueOf(r *request, in *policy.Input, part string, m move) any {
	if m.options != nil {
		if chosen := m.options[0]; chosen.Parts != nil {
			return value.Picked{Parts: chosen.Parts, Called: chosen.Label}
		}
		m.value = m.options[0].Text
	}
	var raw any = m.value
	switch {
	case in.Record != "":
		raw = splitParts(t.policy.Record(in.Record), part, m.value)
	case in.Type == policy.TypeList:
		raw = []any{m.value}
	}
	return t.merged(r, in, readInput(t.policy, in, raw))
}

// splitParts reads a bare answer as the part that was asked for or, with commas, as all of them.
func splitParts(record *policy.Record, part, answer string) any {
	parts, pieces := map[string]any{}, strings.Split(answer, ",")
	switch i := partAsked(record, part); {
	case part == "" && len(pieces) == len(record.Parts) && len(pieces) > 1:
		for i, piece := range pieces {
			parts[record.Parts[i]] = strings.TrimSpace(piece)
		}
	case i >= 0:
		parts[record.Parts[i]] = answer
	default:
		return answer
	}
	return parts
}

// merged lets a change to one part of a record keep the others.
func (t *turn) merged(r *request, in *policy.Input, v any) any {
	parts, isStated := v.(value.Parts)
	old, wasStated := r.inputs(t.policy)[in.Name].(value.Parts)
	for i := range parts {
		if isStated && wasStated && value.Blank(parts[i]) {
			parts[i] = old[i]
		}
	}
	return v
}

// amend changes the given inputs of a request, and reports whether any was different.
func (t *turn) amend(r *request, a asked) (changed bool) {
	for _, name := range a.others {
		if r.askOnce(name); t.policy.Action(r.Action).Input(name).Provenance.Stated != nil {
			r.askOnce(noneListed(name))
		}
		changed = r.set(t.policy, name, nil) || changed
	}
	for name, v := range a.inputs {
		in := t.policy.Action(r.Action).Input(name)
		if in.Record != "" && value.PartsOf(v) != nil {
			r.Unnamed = false
		}
		changed = r.set(t.policy, name, t.merged(r, in, v)) || changed
	}
	return changed
}

// forEach makes "all of them" a request for each record.
func (t *turn) forEach(ctx context.Context, r *request, a *policy.Action, in *policy.Input) error {
	held, _, err := t.call.OnFile(ctx, a, in)
	if err != nil || len(held) == 0 {
		r.All = ""
		return err
	}
	each := make([]*request, len(held))
	for i, one := range held {
		called := t.words.Nth.With("record", t.policy.Record(in.Record).OnFile, "n", strconv.Itoa(i+1), "count", strconv.Itoa(len(held)))
		called = cmp.Or(t.call.Label(t.policy.Record(in.Record), one.Parts), called)
		each[i] = r.clone()
		each[i].set(t.policy, in.Name, value.Picked{Parts: one.Parts, Called: called})
		each[i].Proposed, each[i].All = true, ""
	}
	t.Queue, t.Question = slices.Replace(t.Queue, 0, 1, each...), question{}
	return nil
}
