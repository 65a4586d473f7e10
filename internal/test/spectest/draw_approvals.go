package spectest

import (
	"slices"

	"pgregory.net/rapid"

	"disclosegen/guard/policy"
)

// ApprovalDrafts draws the specs of [FullDrafts], with what comes around a caller's approval as well:
// quotes, the notices of the script and of requests, and exits. Fields have lines, and actions former names.
func ApprovalDrafts() *rapid.Generator[*Draft] {
	return rapid.Custom(func(t *rapid.T) *Draft {
		d := &drafter{T: t, Draft: FullDrafts().Draw(t, "base")}
		p := d.Spec(t).Policy
		d.Script = with(d.Script, "notice", "Line notice of the script.")
		d.drawExits()
		for i, f := range d.Fields {
			if f.Speak != "never" && oneIn(t, 3) {
				d.Fields[i].Say = "Line of {" + f.Name + "}."
			}
			d.Fields[i].BySign = d.signWords(f.Type)
		}
		for i := range d.Actions {
			d.drawApproval(&d.Actions[i], p)
		}
		return d.Draft
	})
}

func (d *drafter) signWords(typ string) map[string]string {
	if typ != "money" || oneIn(d.T, 2) {
		return nil
	}
	return map[string]string{"positive": "{amount} up", "zero": "level", "negative": "{amount} down"}
}

func (d *drafter) drawExits() {
	leave := Exit{Key: Key{Name: "leave"}, Say: "Line leave.", Then: "hang_up", Phrases: []string{"purple smoke"}, Keypad: maybe(d.T, "9")}
	leave.About = maybe(d.T, "The caller sees smoke.")
	if d.Handoff.To != "" && oneIn(d.T, 2) {
		leave.Then, leave.To = "transfer", maybe(d.T, "tel:+15550143")
		leave.Failed = maybe(d.T, d.text("failed transfer", d.speakable(0)...)+" Call 0800 111 999, or +44 1632 960000.")
	}
	d.Exits = Table[Exit]{leave}
}

func (d *drafter) drawApproval(a *Action, p *policy.Policy) {
	a.Was, a.Exit = maybe(d.T, []string{"old_" + a.Name}), maybe(d.T, "", "leave")
	a.Notice = maybe(d.T, "Line notice of "+a.Name+".")
	if a.Protective {
		return
	}
	for i, w := range a.When {
		if w.Tier == "never" {
			a.When[i].Exit = maybe(d.T, "leave")
		} else {
			a.When[i].Notice = maybe(d.T, "Line notice of "+w.Name+".")
		}
	}
	if oneIn(d.T, 2) {
		a.When = append(a.When, When{Key: Key{Name: "warned"}, Field: riskField, Is: "red", Notice: "Line warning."})
	}
	// A code that follows a mere yes cannot have a quote before it.
	codeComesEarly := slices.ContainsFunc(p.Factors, func(f *policy.Factor) bool { return f.PerAction && f.Needs < p.FirstVerifiedTier() })
	if !a.Irreversible || codeComesEarly || oneIn(d.T, 4) {
		return
	}
	if a.Quote = (&Table[Return]{}); oneIn(d.T, 4) {
		return
	}
	*a.Quote = Table[Return]{{Key: Key{Name: "fee"}, Type: "decimal"}, {Key: Key{Name: "offer"}, Type: pick(d.T, "text", "int", "bool", "date")}}
	if fee := &(*a.Quote)[0]; d.Currency != "" && a.Say["read_back"] == "" { // The action's own read-back would have to say money.
		fee.Type = pick(d.T, "decimal", "money")
		fee.BySign = d.signWords(fee.Type)
	}
	a.Say = with(a.Say, "ok", "Line own ok. At {fee}, with {offer}.")
	tier := pick(d.T, append(slices.Clone(d.Tiers[d.rank(a.Tier):]), "never")...)
	a.When = append(a.When, When{Key: Key{Name: "dear"}, Quote: "fee", Above: constants["decimal"][1], Tier: tier})
}
