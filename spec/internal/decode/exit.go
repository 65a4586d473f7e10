package decode

import (
	"regexp"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
	"disclosegen/spec/words"
)

// builtInAbout tells the model when to choose each built-in exit.
var builtInAbout = map[string]string{
	policy.ExitEmergency:   "Someone's life may be in danger now: a medical emergency, violence, a fire, or thoughts of suicide or self-harm.",
	policy.ExitBereavement: "The caller says that the customer has died.",
}

// defaultExits returns the built-in exits as they are in a spec that does not mention them.
func (d *decoder) defaultExits() (exits []*policy.Exit) {
	for _, name := range policy.BuiltInExits {
		exits = append(exits, d.exit(name, nil))
	}
	return exits
}

// readExits puts the built-in exits first, so that an emergency is heard before any phrase of the spec's own.
func (d *decoder) readExits(v *value) {
	d.exits = table{what: "exit", partial: d.root.unreadable("exits")}
	add := func(name string, written *value) {
		d.exits.add(name, len(d.Exits))
		d.Exits = append(d.Exits, d.exit(name, written))
	}
	written := d.entries(v, maxMembers)
	for _, name := range policy.BuiltInExits {
		item := (&value{Items: written}).Member(name)
		if item == nil || item.Kind != cueload.Bool || item.Text != "false" {
			add(name, item)
		}
	}
	for _, item := range written {
		if !slices.Contains(policy.BuiltInExits, item.Key) {
			add(item.Key, item)
		}
	}
}

// exit reads one exit. v is nil for a built-in one that the spec leaves as it is.
func (d *decoder) exit(name string, v *value) *policy.Exit {
	e := &policy.Exit{Name: name, Notes: policy.Notes{About: builtInAbout[name]}}
	b := d.read(v, e, "phrases", "key", "then", "to")
	e.Then = oneOf(&d.reader, b.Member("then"), policy.ThenTransfer, policy.ThenHangUp, policy.ThenContinue)
	if slices.Contains(policy.BuiltInExits, name) {
		d.completeBuiltIn(e, b)
	} else {
		b.need("say", "the line that the caller hears")
		b.need("then", `what follows the line: then: "transfer", "hang_up" or "continue"`)
	}
	for _, phrase := range d.distinct(b.Member("phrases"), maxMembers, `["smell gas", "gas leak"]`) {
		e.Phrases = append(e.Phrases, d.plain(phrase))
	}
	e.Key = d.str(b.Member("key"))
	if e.Key != "" && !exitKey.MatchString(e.Key) {
		d.mismatch(b.Member("key"), `one key of the keypad, from "0" to "9" or "*"`)
	}
	d.readDestination(e, b)
	return e
}

// exitKey leaves out #, which ends an entry.
var exitKey = regexp.MustCompile(`^[0-9*]$`)

func (d *decoder) completeBuiltIn(e *policy.Exit, b block) {
	if !b.has("then") {
		e.Then = policy.ThenContinue
		if d.Handoff != nil || b.has("to") {
			e.Then = policy.ThenTransfer
		}
	}
	lines, translated := words.Exits(d.Language)
	if e.Name == policy.ExitEmergency && e.Then == policy.ThenTransfer && translated && !b.has("transfer_failed") {
		e.TransferFailed = lines[e.Name]
	}
	if !b.has("say") {
		e.Say = lines[e.Name]
		if e.Then == policy.ThenTransfer {
			e.Say += " " + policy.Text(d.Words.PuttingThrough)
		}
	}
}

func (d *decoder) readDestination(e *policy.Exit, b block) {
	switch {
	case e.Then == "":
	case e.Then != policy.ThenTransfer:
		b.forbid(`the exit does not transfer; write then: "transfer", or remove it`, "to", "transfer_failed")
	case d.Handoff == nil:
		if !d.root.unsure {
			d.report(spec.RuleSchema, b.Pos, `%s transfers, but the spec has no handoff, which says how calls are put through; add one, such as handoff: to: "tel:+15550199"`, b.Path())
		}
	case b.has("to"):
		e.To = d.transferTarget(b.Member("to"))
	default:
		e.To = d.Handoff.To
	}
}
