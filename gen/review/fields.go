package review

import (
	"cmp"
	"slices"

	"disclosegen/guard/policy"
)

func (v *view) writeFields(doc *document) {
	doc.paragraph(sentences(claim("model-waits", "The language model is given a fact only once the caller may hear it."),
		plain("The last column says when the agent also saves the fact as data, which your own tools can read. "+
			"Saved or not, whatever is said aloud stays in the transcript and in any recording.")))
	t := newTable("Fact", "May be said", "Saved as data")
	earliestFirst := func(a, b *policy.Field) int { return cmp.Compare(a.Speak, b.Speak) }
	for _, f := range slices.SortedStableFunc(slices.Values(v.Fields), earliestFirst) {
		var roles text
		if f.InProfile() && f.Speak != policy.Never {
			roles = aside(v.forRoles(f.Roles.Allow))
		}
		kept := v.from(f.Memory)
		if f.Memory == f.Speak && f.Speak != policy.Never {
			kept = claim("kept-as-said", "From then on")
		}
		t.row(
			tagged("field "+f.Name, lines(title(fieldLabel(f)), notes(&f.Notes),
				when(f.From == policy.FromCall, aside(claim("from-the-call", "It comes with the call, from the phone system."))))),
			lines(tagged("from", v.from(f.Speak)), roles, when(f.Say != "", claim("field-line", "In the words %", v.said(f.Say))),
				v.unless("withheld", "the agent says that it cannot give this, as if it were not on file", f.Unless)),
			lines(kept, when(f.Masked && f.Memory != policy.Never, aside(claim("masked", "Hidden from the language model")))),
		)
	}
	doc.table(t)

	t = newTable("Record", "May be said", "What must match")
	for _, r := range v.Records {
		spoken := claim("record-unsaid", "Never. The agent says only %.", quote(r.OnFile))
		if r.Speak != policy.Never {
			spoken = lines(claim("record-label", "%, and only as %", v.from(r.Speak), labelOf(r)), aside(v.forRoles(r.Roles.Allow)))
		}
		match := allOf(each(r.Match, func(part string) text { return tagged("part "+part, plain(called("", part))) }))
		if len(r.Match) == len(r.Parts) {
			match = claim("all-parts", "all of it")
		}
		t.row(tagged("record "+r.Name, lines(title(recordLabel(r.Name)), notes(&r.Notes))), spoken, capital(match))
	}
	doc.titledTable("Records on file", claim("loose-match", "What a caller says is compared with the customer's records. Case, spacing and punctuation do not count%. "+
		"On a match, the stored record is used. Whatever a caller states may be read back to them.",
		when(slices.ContainsFunc(v.Records, comparesMarks), claim("marks-count", ", unless they change a number, a date, a time or an e-mail address"))), t)
}

// comparesMarks reports whether a record is matched by a part that needs its punctuation to be read.
func comparesMarks(r *policy.Record) bool {
	return slices.ContainsFunc(r.Match, func(part string) bool {
		return r.Types[part].Type.Ordered() || r.Types[part].Type == policy.TypeEmail
	})
}
