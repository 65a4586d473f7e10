package review

import (
	"disclosegen/guard/policy"
)

// addSignWords lists the words that stand for an amount in the agent's lines, by its sign.
func (v *view) addSignWords(t *table) {
	add := func(s policy.Scope, name string, words *policy.SignWords, where text) {
		if words == nil {
			return
		}
		said := func(line policy.Text) text { return quoteLine(line, func(string) string { return "amount" }) }
		t.row(tagged("signs "+name, phrase("In place of %%", text{style: styleBlank, words: "[" + placeholderLabel(s, name) + "]"}, where)), lines(
			claim("positive", "Above zero: %", said(words.Positive)),
			claim("zero", "Zero: %", said(words.Zero)),
			claim("negative", "Below zero: %", said(words.Negative))))
	}
	for _, a := range v.actions {
		where := phrase(", for % %", a.named(), a.section.mark())
		for _, q := range a.Quote {
			add(a.scope, q.Name, q.BySign, where)
		}
		for _, r := range a.Returns {
			add(a.scope, r.Name, r.BySign, where)
		}
	}
	for _, f := range v.Fields {
		add(policy.Scope{Policy: v.Policy}, f.Name, f.BySign, text{})
	}
}
