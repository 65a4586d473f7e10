package guard

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"
)

// The backend has two customers. Each one's number and identifier is their ID.
const (
	harnessCustomer = "customer-1"
	harnessPartner  = "customer-2"
	harnessNobody   = "unknown"
	harnessRight    = "sample-right"
	harnessWrong    = "sample-wrong"
	// harnessOld is longer than any period that a spec can have.
	harnessOld = 101 * 366 * 24 * time.Hour
)

// harnessBooks is what the backend holds, and what it was asked to do.
type harnessBooks struct {
	changed  map[string]string        // fields that do not have their sample
	onFile   map[string][]harnessHeld // records other than the one old sample
	returned map[string]string        // returns that do not have their sample

	askedAbout  CustomerID
	sent        []harnessCode
	checked     harnessCode // the latest
	acts        []harnessAct
	noReference bool
}

type harnessHeld struct {
	parts []string
	since time.Time
}

type harnessCode struct {
	factor   Factor
	to       any
	approval Approval
}

type harnessAct struct {
	action string
	permit Permit
	in     Request
}

func (r *harnessRecord) sample(label string) []string {
	parts := make([]string, len(r.parts))
	for i, part := range r.parts {
		parts[i] = "sample-" + label + "-" + r.name + "-" + part
	}
	return parts
}

func (w *harnessWorld) held(record, label string, age time.Duration) harnessHeld {
	return harnessHeld{w.record(record).sample(label), w.now.Add(-age)}
}

// textOf returns a field's value. One that is not among its allowed values is none.
func (w *harnessWorld) textOf(field string) string {
	if text, changed := w.changed[field]; changed {
		if allowed := w.samples.fields[field].values; allowed != nil && !slices.Contains(allowed, text) {
			return ""
		}
		return text
	}
	return w.samples.fields[field].text
}

func (w *harnessWorld) returnOf(a *harnessAction, i int) string {
	r := a.returns[i]
	if text, changed := w.returned[r.name]; changed {
		return text
	}
	return harnessSampleOf(r.kind, r.name, i)
}

func (w *harnessWorld) stepFor(step string, customer CustomerID) error {
	w.require(customer != "", "the backend's %s was called for nobody", step)
	w.askedAbout = customer
	return w.step(step)
}

// The generated harnessBackend forwards to the methods below. Like a careless
// backend, they may give an answer together with an error.

func (w *harnessWorld) Find(step, text string) (CustomerID, error) {
	err := w.step(step)
	if text == harnessNobody {
		return "", cmp.Or(err, ErrNotFound)
	}
	return CustomerID(text), err
}

func (w *harnessWorld) FillFacts(facts any) error {
	err := w.step("facts")
	w.fillStruct(facts, w.samples.facts, true)
	return err
}

func (w *harnessWorld) FillProfile(customer CustomerID, profile any) error {
	err := w.stepFor("profile", customer)
	w.fillStruct(profile, w.samples.profile, false)
	return err
}

func (w *harnessWorld) fillStruct(target any, samples reflect.Value, facts bool) {
	filled := reflect.ValueOf(target).Elem()
	filled.Set(samples)
	for name, text := range w.changed {
		if f := w.samples.fields[name]; (f.speak == StageAlways) == facts {
			harnessSet(filled.FieldByIndex(f.member.Index), f.kind, text)
		}
	}
}

func (w *harnessWorld) FillRecords(record string, customer CustomerID, target any) error {
	err := w.stepFor("records", customer)
	held, changed := w.onFile[record]
	if !changed {
		held = []harnessHeld{w.held(record, "filed", harnessOld)}
	}
	list := reflect.ValueOf(target).Elem()
	list.Set(reflect.MakeSlice(list.Type(), len(held), len(held)))
	for i, one := range held {
		harnessSetParts(list.Index(i).FieldByName("Record"), one.parts)
		list.Index(i).FieldByName("Since").Set(reflect.ValueOf(one.since))
	}
	return err
}

func (w *harnessWorld) Send(f Factor, customer CustomerID, to any, approval Approval) error {
	err := w.stepFor("send", customer)
	if err == nil {
		w.sent = append(w.sent, harnessCode{f, to, approval})
	}
	return err
}

// Check accepts all but the wrong answer, so that any other refusal is the guard's.
func (w *harnessWorld) Check(f Factor, customer CustomerID, approvalID string, answer Secret) (bool, error) {
	w.checked = harnessCode{factor: f, approval: Approval{ID: approvalID}}
	return answer.Reveal() != harnessWrong, w.stepFor("check", customer)
}

// Act gives the same reference for the same key. out is nil if nothing is returned.
func (w *harnessWorld) Act(ctx context.Context, action string, permit Permit, in Request, out any) (string, error) {
	err := cmp.Or(w.step("act"), ctx.Err())
	if w.timeout > 0 {
		<-ctx.Done()
		w.usedUp, err = ctx, nil
	}
	w.acts = append(w.acts, harnessAct{action, permit, in})
	if out != nil {
		filled, a := reflect.ValueOf(out).Elem(), w.samples.actions[action]
		for i, r := range a.returns {
			if text := w.returnOf(a, i); text != harnessEmptyList { // Go's usual empty list is nil
				harnessSet(filled.Field(i), r.kind, text)
			}
		}
	}
	if w.noReference {
		return "", err
	}
	return w.referenceFor(permit.Key()), err
}

func (w *harnessWorld) referenceFor(key string) string {
	for i, act := range w.acts {
		if act.permit.Key() == key {
			return fmt.Sprint("REF-", i+1)
		}
	}
	return ""
}

// keysUsed counts the requests that a backend which honours keys has acted on.
func (w *harnessWorld) keysUsed() int {
	keys := map[string]bool{}
	for _, act := range w.acts {
		keys[act.permit.Key()] = true
	}
	return len(keys)
}
