package review

import (
	"slices"
	"strings"

	"disclosegen/spec/reach"
)

// pageOf returns the review, less its sample calls, as one text in which a test can find things by id.
// What follows a heading has its anchor for an id, and a table's row has "row" and the id of its first cell.
func pageOf(v *view) (page text) {
	doc := &document{}
	for _, part := range slices.Concat(v.signedParts(), v.annexParts()) {
		if part.section != callsSection {
			doc.add(part.heading(2))
			part.write(doc)
		}
	}
	add := func(texts ...text) {
		last := &page.parts[len(page.parts)-1]
		last.parts = append(last.parts, texts...)
	}
	for _, b := range doc.blocks {
		switch b := b.(type) {
		case heading:
			if b.anchor != "" {
				page.parts = append(page.parts, text{id: b.anchor})
			}
		case paragraph:
			add(b.text)
		case list:
			add(b.items...)
		case *table:
			for _, cells := range b.rows {
				add(text{id: "row " + cells[0].id, parts: cells})
			}
		}
	}
	return page
}

// starting returns the outermost texts within t whose ids start so.
func (t text) starting(prefix string) []text {
	return t.outermost(func(id string) bool { return strings.HasPrefix(id, prefix) })
}

func (t text) all(id string) []text {
	return t.outermost(func(other string) bool { return other == id })
}

func (t text) outermost(matches func(id string) bool) (found []text) {
	if matches(t.id) {
		return []text{t}
	}
	for _, part := range t.parts {
		found = append(found, part.outermost(matches)...)
	}
	return found
}

// find follows a path of ids, and returns an empty text if it leads nowhere.
func (t text) find(path ...string) text {
	for _, id := range path {
		t = append(t.all(id), text{})[0]
	}
	return t
}

func (t text) has(path ...string) bool { return !t.find(path...).empty() }

// means is what a caller has, by the ids of the steps that take it.
type means []string

func meansOf(steps []reach.Step) (m means) {
	for _, step := range steps {
		if !m.allows(step) {
			m = append(m, stepID(step))
		}
	}
	return m
}

func (m means) allows(step reach.Step) bool {
	return step.Factor == nil && step != hasPhone && step != hasIdentifier || slices.Contains(m, stepID(step))
}

func (m means) covers(other means) bool {
	return !slices.ContainsFunc(other, func(id string) bool { return !slices.Contains(m, id) })
}

// waysIn reads each way that a text tells, as a person would: any one thing from each of its choices.
func waysIn(t text) (all []means) {
	for _, told := range t.all("way") {
		ways := []means{nil}
		for _, choice := range told.all("choice") {
			var longer []means
			for _, m := range ways {
				for _, need := range slices.Concat(choice.starting("step "), choice.starting("factor ")) {
					longer = append(longer, append(slices.Clip(m), need.id))
				}
			}
			ways = longer
		}
		all = append(all, ways...)
	}
	return all
}

// rowsOf returns the rows of the first table. It adds what is in row 1 to the others, as the page tells its reader to.
func rowsOf(page text) []text {
	rows := page.find(callersSection.anchor).starting("row caller ")
	for i, row := range rows {
		if i == 0 || roleOf(row) != "" || !page.has("plus-row-1") {
			continue
		}
		rows[i].parts = slices.Clone(row.parts)
		for column := 1; column < len(row.parts); column++ {
			rows[i].parts[column].parts = slices.Concat(row.parts[column].parts, rows[0].parts[column].parts)
		}
	}
	return rows
}

// withOwnAccount adds to some means what a row about a role takes for granted, which is the caller's own identifier.
func withOwnAccount(has means, row text) means {
	if roleOf(row) == "" {
		return has
	}
	return append(slices.Clip(has), stepID(hasIdentifier))
}

// roleOf returns the name of the role that a row is about, or "".
func roleOf(row text) string {
	return strings.TrimPrefix(append(row.starting("role "), text{})[0].id, "role ")
}
