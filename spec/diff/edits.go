package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"disclosegen/spec"
)

// edit is an entry that differs. Edits never decide a verdict: they say where a
// change comes from, and those that lead to none are the changes of wording.
type edit struct {
	*entry // This is the new spec's entry, or the old spec's if it was removed.
	words  string
}

type edits struct {
	before, after *outline
	all           []*edit
	under         map[string][]*edit // Each edit is listed under its path and, unless it is prose, under each prefix of that.
}

func newEdits(before, after *outline) *edits {
	e := &edits{before: before, after: after, under: map[string][]*edit{}}
	for _, now := range after.entries {
		switch was := e.before.byPath[now.path]; {
		case was == nil:
			e.addUnpaired(now, e.before, " is new"+after.saying(now), " is now ")
		case was.Value == now.Value, was.builtIn && now.builtIn:
		case now.Kind == spec.Reference && !slices.Contains(after.levels, was.Value) && !slices.Contains(before.levels, now.Value): // Only the tier or stage was renamed.
		case now.Kind == spec.Prose:
			from, to := fromDifference(was.Value, now.Value)
			e.add(now, " was "+from+" and is now "+to)
		default:
			e.add(now, " was "+was.shown()+" and is now "+now.shown())
		}
	}
	for _, was := range before.entries {
		if e.after.byPath[was.path] == nil {
			e.addUnpaired(was, e.after, " was removed", " is no longer ")
		}
	}
	return e
}

// addUnpaired adds an entry that the other spec lacks, unless it lacks the parent too.
func (e *edits) addUnpaired(one *entry, other *outline, ofThing, ofKey string) {
	switch {
	case one.Owner != nil && other.byPath[path(one.Owner...)] == nil:
	case one.Kind == spec.Thing:
		e.add(one, ofThing)
	default:
		e.add(one, ofKey+one.shown())
	}
}

func (e *edits) add(at *entry, predicate string) {
	one := &edit{at, at.path + predicate}
	e.all = append(e.all, one)
	for prefix := at.path; prefix != ""; prefix = parentOf(prefix) {
		if prefix == at.path || one.Kind != spec.Prose {
			e.under[prefix] = append(e.under[prefix], one)
		}
	}
}

func (e *entry) shown() string {
	const longList = 400
	switch {
	case e.Kind == spec.Prose:
		return quote(e.Value)
	case len(e.Value) > longList:
		return "a long list"
	}
	return e.Value
}

// fromDifference quotes two texts, starting late enough to show where they part.
func fromDifference(was, now string) (string, string) {
	a, b := []rune(was), []rune(now)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if skip := same - maxQuoted/2; skip > 0 && max(len(a), len(b)) > maxQuoted {
		was, now = "..."+string(a[skip:]), "..."+string(b[skip:])
	}
	return quote(was), quote(now)
}

func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

// owner returns the field, action or other top-level thing that a path lies in.
func owner(path string) string {
	for strings.Count(path, ".") > 1 || parentOf(path) == "identifier" || parentOf(path) == "handoff" {
		path = parentOf(path)
	}
	return path
}

// explain gives each change its place and its edits, and adds the changes of wording.
func (e *edits) explain(changes Changes) Changes {
	global := slices.Concat(e.under["tiers"], e.under["stages"], e.under["identifier"], e.under["factors"], e.under["roles"], e.under["records"])
	// An edit that may have had a part in a change is never called harmless.
	implicated := map[string]bool{}
	for _, one := range global {
		implicated[owner(one.path)] = slices.ContainsFunc(changes, func(c Change) bool { return !c.ifEdited })
	}
	cited := map[*edit]bool{}
	var told Changes
	for _, c := range changes {
		causes := e.causes(&c, global)
		if c.ifEdited && causes == nil && e.under["fields"] == nil || c.Verdict == Protection && e.builtIn(c.Subject) {
			continue
		}
		implicated[owner(c.Subject)] = true
		switch {
		case c.Verdict != Narrower || len(causes) != 1 || !e.removesFactor(causes[0]):
			c.Pos, c.Message = e.place(c.Subject), c.Message+because(causes)
			told = append(told, c)
		case !cited[causes[0]]:
			c.Pos, c.Message = causes[0].pos(), c.Message+" ("+causes[0].words+", and with it all that it opened)"
			told = append(told, c)
		}
		for _, one := range causes {
			cited[one] = true
		}
	}
	for _, one := range e.all {
		if !cited[one] && (one.Kind == spec.Prose || e.after.saying(one.entry) != "" || !implicated[owner(one.path)]) {
			told = append(told, Change{Verdict: Wording, Subject: one.path, Pos: e.place(one.path), Message: one.words})
		}
	}
	return told
}

// builtIn reports whether neither spec words a line itself.
func (e *edits) builtIn(path string) bool {
	was, now := e.before.byPath[path], e.after.byPath[path]
	return was != nil && now != nil && was.builtIn && now.builtIn
}

func (e *edits) removesFactor(one *edit) bool {
	return parentOf(one.path) == "factors" && e.after.byPath[one.path] == nil
}

// causes returns the edits to a change's subject or, with none, the edits around
// it and the global ones that bear on every call.
func (e *edits) causes(c *Change, global []*edit) []*edit {
	if own := e.under[c.Subject]; own != nil {
		return own
	}
	near := c.Subject
	for e.under[near] == nil && near != owner(near) {
		near = parentOf(near)
	}
	causes := slices.Clone(e.under[near])
	if c.Call != nil {
		for _, field := range slices.Sorted(maps.Keys(c.Call.Values)) {
			causes = append(causes, e.under[path("fields", field)]...)
		}
	}
	for _, one := range global[:min(len(global), mostCauses+1)] {
		if !slices.Contains(causes, one) {
			causes = append(causes, one)
		}
	}
	return causes
}

const mostCauses = 3

func because(causes []*edit) string {
	if len(causes) == 0 {
		return ""
	}
	var words []string
	for _, one := range causes[:min(len(causes), mostCauses)] {
		words = append(words, one.words)
	}
	if len(causes) > mostCauses {
		words = append(words, "and more")
	}
	return " (" + strings.Join(words, "; ") + ")"
}

// place returns where a subject is in the new spec, or where a removed thing was.
func (e *edits) place(subject string) spec.Pos {
	for ; subject != ""; subject = parentOf(subject) {
		was, now := e.before.byPath[subject], e.after.byPath[subject]
		if now != nil || was != nil && was.Kind == spec.Thing {
			return cmp.Or(now, was).pos()
		}
	}
	return e.after.byPath["name"].pos()
}
