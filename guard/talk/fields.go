package talk

import (
	"context"
	"errors"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// giveField reaches a field's stage, and tells its value. The model words it only if the field
// has no line of its own and nothing else is waiting.
func (t *turn) giveField(ctx context.Context, r *request) error {
	f := t.policy.Field(r.Field)
	if f == nil || f.Speak == policy.Never {
		t.end(r, guard.ResultRefused, "it may never be said", t.script(ctx, policy.LineRefused))
		return nil
	}
	// No check is asked of someone whose role could not hear it anyway.
	if _, role := t.call.ActingFor(); t.call.Stage() < f.Speak && (!f.InProfile() || f.Roles.Allow(role)) {
		_, err := t.reach(ctx, r, guard.Goal{Stage: f.Speak})
		return err
	}
	v, err := t.call.Field(ctx, f.Name)
	othersWait := slices.ContainsFunc(t.Queue, func(r *request) bool { return r.Field == "" }) || t.isLeaving()
	switch {
	case errors.Is(err, guard.ErrWithheld):
		if !t.call.Standing().Closed() {
			t.end(r, guard.ResultRefused, "this role may not hear it", t.script(ctx, policy.LineRefused))
		}
	case errors.Is(err, guard.ErrMissing):
		t.end(r, guard.ResultRefused, "it cannot be given on this call", t.nothing(f.Label, f.Name))
	case err != nil:
		return err
	case v.Say != "":
		t.end(r, guard.ResultOK, "", line{Text: v.Say, Key: "fields." + f.Name + ".say", Owed: 1})
	case othersWait:
		t.end(r, guard.ResultOK, "", line{Text: t.policy.Sentence(f.Label, f.Name, v.Value, v.Spoken), Key: "fields." + f.Name, Owed: 1})
	default:
		t.end(r, guard.ResultOK, v.Spoken)
		t.modelOwesField = true
	}
	if t.modelOwesField && len(t.Queue) == 0 {
		t.yieldToModel("")
	}
	return nil
}

func (t *turn) nothing(label, name string) line {
	return line{Text: t.policy.Nothing(label, name), Key: t.wordKeys[&t.words.NoneOf], Owed: 1}
}

// isReadyField reports whether a request is for a field that can be given, or refused, with no check.
func (t *turn) isReadyField(r *request) bool {
	f := t.policy.Field(r.Field)
	return f != nil && (f.Speak <= t.call.Stage() || f.Speak == policy.Never)
}
