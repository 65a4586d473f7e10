package ledger

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// Format 1 kept each request in a row of its own, under a hash of its words. Such
// rows cannot be listed, so they are looked for when a request comes.

type entry struct {
	State     entryState `json:"state"`
	Key       string     `json:"key"`
	Needed    string     `json:"needed"`
	Until     int64      `json:"until"` // the end of the lease, or of the duplicate window
	Reference string     `json:"reference"`
	Target    string     `json:"-"` // of a pointer
}

type entryState int64

const (
	entryFree entryState = iota
	entryRunning
	entryLost
	entryDone
	entryPointer // under a wording with "the one on file", for the entry under the records' own words
)

// Upgrade implements [store.Upgrader].
func (e *entry) Upgrade(d *store.Decoder) {
	*e = entry{entryState(d.Number()), d.Text(), d.Text(), d.Number(), d.Text(), d.Text()}
	if e.State > entryPointer {
		d.Fail()
	}
}

// FindFormat1 returns the run that format 1 holds for any wording of a request, or nil.
func FindFormat1(ctx context.Context, db *store.DB, p *policy.Policy, customer string, now time.Time, wordings ...policy.Request) (*Run, error) {
	var keys []string
	for _, r := range wordings {
		for _, spell := range spellings {
			if key := db.Key("ledger", customer, identity(p, r, spell)...); !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	for _, key := range keys {
		if run, err := readEntry(ctx, db, key, wordings[0].Action, now); run != nil || err != nil {
			return run, err
		}
	}
	return nil, nil
}

func readEntry(ctx context.Context, db *store.DB, key string, a *policy.Action, now time.Time) (*Run, error) {
	row := store.NewRow[entry](db, key)
	err := row.Read(ctx)
	e := row.Value
	run := &Run{Action: a.Name, Key: e.Key, Needed: e.Needed, At: min(e.Until, now.UnixNano()), Format1: key}
	switch {
	case e.State == entryPointer:
		run, err = readEntry(ctx, db, e.Target, a, now)
		if run != nil && run.Key == e.Key {
			return run, nil
		}
	case e.State == entryRunning:
		run.Lease = e.Until
		return run, nil
	case e.State == entryLost:
		return run, nil
	case e.State == entryDone && now.UnixNano() < e.Until:
		run.Reference, run.At, run.Until, run.Keep = e.Reference, e.Until-int64(a.OncePer), e.Until, e.Until
		return run, nil
	}
	return nil, err
}

// CloseFormat1 records a run's outcome in its old row, whose other wordings still lead there.
func CloseFormat1(ctx context.Context, db *store.DB, run Run, now time.Time) error {
	return store.NewRow[entry](db, run.Format1).Update(ctx, func(e *entry) time.Duration {
		e.State, e.Reference, e.Until = entryDone, run.Reference, run.Until
		return max(time.Unix(0, run.Until).Sub(now), time.Minute)
	})
}

// spellings are the ways in which the same words may have been hashed: format 1 kept
// their punctuation.
var spellings = []func(string) string{
	fold,
	func(text string) string { return strings.Join(strings.FieldsFunc(fold(text), unicode.IsPunct), "") },
	func(text string) string { return strings.TrimSuffix(fold(text), ".") },
}

func fold(text string) string {
	return strings.ReplaceAll(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, text), "ß", "ss")
}

func identity(p *policy.Policy, r policy.Request, spell func(string) string) []string {
	var items []string
	for _, in := range r.Action.Inputs {
		switch v := r.Inputs[in.Name].(type) {
		case nil:
		case value.Invalid:
			items = append(items, in.Name+"!")
		case value.TheOneOnFile:
			items = append(items, in.Name+"?")
		case value.Parts:
			record := p.Record(in.Record)
			for i, part := range record.Parts {
				if record.Compares(i) {
					items = append(items, in.Name+"."+part+"="+spell(v[i]))
				}
			}
		case string:
			items = append(items, in.Name+"="+spell(v))
		case []string:
			folded := make([]string, len(v))
			for i, item := range v {
				folded[i] = fold(item)
			}
			slices.Sort(folded)
			items = append(items, in.Name+"="+strings.Join(folded, " "))
		default:
			items = append(items, in.Name+"="+value.Canonical(v))
		}
	}
	slices.Sort(items)
	return append(items, r.Action.Name)
}
