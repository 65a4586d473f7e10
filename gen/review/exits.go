package review

import (
	"cmp"
	"slices"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
)

func exitLabel(e *policy.Exit) string { return called("", e.Name) }

func (v *view) writeExits(doc *document) {
	if h := v.Handoff; h != nil {
		doc.paragraph(sentences(
			claim("handoff", "A caller who asks for a person, is locked out or cannot answer is put through to %. The agent says %",
				destination(h.To), v.said(cmp.Or(h.Say, policy.Text(v.Words.PuttingThrough)))),
			claim("handoff-summary", "Your systems are first told what the caller has passed, and what was and was not done. "+
				"If the agent has stopped discussing the account, the caller is handed over as unchecked.")))
		doc.paragraph(notes(&h.Notes))
	} else {
		doc.paragraph(plain("The agent cannot put a caller through to a person."))
	}
	t := newTable("Case", "It starts when", "Then the agent")
	for _, e := range v.Exits {
		t.row(tagged("exit "+e.Name, lines(title(exitLabel(e)), reasons(e.Notes))), bulleted(v.exitCauses(e)), lines(phrase("Says %", v.said(e.Say)), afterExit(e), v.ifTransferFails(e)))
	}
	if len(t.rows) > 0 {
		doc.paragraph(plain("In each of these cases, the agent drops its question and any requests that are waiting."))
		doc.table(t)
	}
}

func (v *view) exitCauses(e *policy.Exit) []text {
	causes := []text{
		when(slices.Contains(policy.BuiltInExits, e.Name) && hear.Knows(v.Language), plain("The caller uses one of the common phrases for it")),
		when(e.Phrases != nil, claim("exit-phrase", "The caller says %", anyOf(each(e.Phrases, quote)))),
		when(e.Key != "", claim("exit-key", "The caller presses % at the start of the call, or between requests", plain(e.Key))),
		when(e.About != "", claim("exit-by-model", "The language model judges that it applies")),
	}
	for _, a := range v.actions {
		causes = append(causes, when(a.Exit == e.Name, phrase("% is done %", a.named(), a.section.mark())))
		for _, w := range a.When {
			if w.Exit == e.Name {
				causes = append(causes, phrase("% is refused because % %", a.named(), a.briefly(w), a.section.mark()))
			}
		}
	}
	return present(causes)
}

func (v *view) ifTransferFails(e *policy.Exit) text {
	return when(e.TransferFailed != "", claim("exit-fails", "If the transfer fails, it says %", v.said(e.TransferFailed)))
}

func afterExit(e *policy.Exit) text {
	switch e.Then {
	case policy.ThenTransfer:
		return claim("exit-transfers", "It puts the caller through to %.", destination(e.To))
	case policy.ThenHangUp:
		return claim("exit-hangs-up", "It hangs up.")
	}
	return claim("exit-continues", "The call goes on.")
}
