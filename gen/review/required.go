package review

import (
	"strings"

	"disclosegen/guard/policy"
)

// The signed pages have at most so many read-backs, and so many exits. They have every notice.
const mostRequired = 8

// writeRequired lists the lines that a law may require: notices, read-backs, and those of exits.
func (v *view) writeRequired(doc *document) {
	t := newTable("When", "The agent says, word for word")
	t.class = "required"
	v.addNotices(t)
	if len(t.rows) > 0 {
		doc.paragraph(claim("notice-repeats", "A notice must come before certain facts or requests. The agent holds those back, and repeats the notice, until the caller has heard all of it."))
	} else {
		doc.paragraph(phrase("% If the law requires one, such as that calls are recorded, these rules do not provide it.", strong(claim("no-notice", "The agent gives no legal notice."))))
	}
	v.addReadBacks(t)
	v.addSignWords(t)
	for i, e := range v.Exits {
		if i == mostRequired {
			t.row(phrase("% more", number(len(v.Exits)-i)), phrase("See %.", exitsSection.link()))
			break
		}
		t.row(tagged("exit "+e.Name, v.occasionOfExit(e)), sentences(v.said(e.Say), aside(sentences(afterExit(e), exitsSection.mark())), v.ifTransferFails(e)))
	}
	doc.table(t)
	doc.paragraph(aside(v.recordsInReadBacks()))
}

// recordsInReadBacks says what stands in for a stored record, if some read-back can have one.
func (v *view) recordsInReadBacks() text {
	for _, a := range v.actions {
		for _, in := range a.Inputs {
			if a.Irreversible && in.Provenance.OnFile != nil {
				return phrase("A stored detail that the caller may not hear is replaced by words such as %.", quote(v.Record(in.Record).OnFile))
			}
		}
	}
	return text{}
}

func (v *view) addNotices(t *table) {
	add := func(id string, occasion, line text, n policy.Notes) {
		n.About, n.Why = "", ""
		t.row(tagged("notice "+id, phrase("% %", strong(plain("Notice:")), occasion)), lines(line, notes(&n)))
	}
	for i, stage := range v.Stages {
		if stage.Notice != "" {
			add(stage.Name, v.from(policy.StageID(i)), v.said(stage.Notice), stage.Notes)
		}
	}
	for _, a := range v.actions {
		if a.Notice != "" {
			add("of "+a.Name, phrase("Before % %", a.named(), a.section.mark()), said(a.scope, a.Notice), a.Notes)
		}
		for _, c := range a.circumstances {
			if c.when != nil && c.when.Notice != "" {
				add("of "+a.Name+" "+c.id(), phrase("Before % %, if %", a.named(), a.section.mark(), c.clause), said(a.scope, c.when.Notice), c.when.Notes)
			}
		}
	}
}

func (v *view) addReadBacks(t *table) {
	var irreversible []*action
	for _, a := range v.actions {
		if a.Irreversible {
			irreversible = append(irreversible, a)
		}
	}
	for i, a := range irreversible {
		if i == mostRequired {
			t.row(phrase("Before % more", number(len(irreversible)-i)), phrase("See %.", requestsSection.link()))
			break
		}
		t.row(tagged("read-back "+a.Name, phrase("To get a yes to % %", a.named(), a.section.mark())), said(a.scope, v.LineOf(a.Action, policy.LineReadBack)))
	}
}

// occasionOfExit says when an exit is taken. The annex lists every cause.
func (v *view) occasionOfExit(e *policy.Exit) text {
	switch causes := v.exitCauses(e); {
	case e.Name == policy.ExitEmergency:
		return plain("Someone's life may be in danger")
	case e.Name == policy.ExitBereavement:
		return plain("A caller reports a death")
	case e.About != "":
		return plain(strings.TrimSuffix(e.About, "."))
	case len(causes) > 0:
		return sentences(causes[0], when(len(causes) > 1, plain("(among other cases)")))
	}
	return phrase("Leaving the script for %", quote(exitLabel(e)))
}
