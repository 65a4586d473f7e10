package decode

import (
	"cmp"
	"maps"
	"strings"
	"unicode/utf8"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
)

// englishScript is the default of each line. {name} is the lookup stage's field.
// No question ends in words that answer it, since a phone can echo those back.
var englishScript = policy.Script{
	policy.LineGreet:          "Hello, this is {service}. How can I help?",
	policy.LineConfirm:        "Hello, this is {service}. Am I speaking with {name}, or is someone else on the line?",
	policy.LineRepeat:         "Sorry, I didn't catch that. Is this {name}, or is someone else on the line?",
	policy.LineThanks:         "Thanks for letting me know. I can still help with general questions.",
	policy.LineClosed:         "I can't discuss or change an account on this call, but I can help with general questions.",
	policy.LineIdentify:       "To find your account, what is your customer number?",
	policy.LineRetry:          "Sorry, I couldn't verify that.",
	policy.LineLockedOut:      "Sorry, I couldn't verify you, so I can't help with an account on this call.",
	policy.LineUnavailable:    "Sorry, I can't reach our systems at the moment. Please try again later.",
	policy.LineReadBack:       "Is that what you'd like me to do?",
	policy.LineOK:             "That's done.",
	policy.LineDuplicate:      "That has already been done, so I haven't done it again.",
	policy.LinePending:        "I can't tell yet whether that went through, so please don't count on it either way. Ask me again later and I'll check.",
	policy.LineStepUpRequired: "I need to do a security check first.",
	policy.LineCoolingOff:     "Those details were changed too recently for me to use them. Please try again at a later date.",
	policy.LineRefused:        "Sorry, I can't do that on this call.",
	policy.LineNoted:          "If those details match our records, that is now in hand.",
}

// notedWithoutRecords is for a request, such as a report of a leak, that has no details to match.
const notedWithoutRecords = "Thank you. I've taken that down."

func (d *decoder) defaultScript() policy.Script {
	name := "the account holder"
	if f := (&policy.Policy{Stages: d.Stages, Fields: d.Fields}).NameField(); f != nil {
		name = "{" + f.Name + "}"
	}
	script := policy.Script{}
	for line, text := range englishScript {
		if d.ServiceFrom != policy.Always {
			text = policy.Text(strings.Replace(string(text), ", this is {service}", "", 1))
		}
		script[line] = policy.Text(text.With(service, d.Service, "name", name))
	}
	return script
}

func (d *decoder) readScript(v *value, defaults policy.Script) {
	b := d.block(v, append(asStrings(policy.Lines), "notice"))
	d.Stages[policy.Always].Notice = d.text(b.Member("notice"), scope{})
	d.Script = maps.Clone(defaults)
	for _, line := range policy.Lines {
		if written := b.Member(string(line)); written != nil {
			d.Script[line] = d.text(written, scope{})
		}
	}
}

// defaultAsk is the English question for an input.
func (d *decoder) defaultAsk(in *policy.Input) policy.Text {
	name := cmp.Or(in.Label, spoken(in.Name))
	question := in.EnglishQuestion(name)
	switch {
	case in.Record != "":
		if !policy.IsSingularNoun(in.Label, in.Name) {
			name = spoken(in.Record)
		}
		question = "Which " + name + " should I use?"
	case in.Type == policy.TypeBool:
		question = capitalized(name) + ": yes or no?"
	}
	about := in.About
	if about == "" && in.Record != "" {
		about = d.Records[d.records.index[in.Record]].About
	}
	// An about is not checked for braces, and only a noun phrase fits the sentence.
	if thing, ok := strings.CutPrefix(about, "The "); ok && !strings.ContainsAny(thing, "{}\n") {
		thing, _, _ = strings.Cut(thing, ". ")
		question = "Please tell me the " + strings.TrimRight(thing, ". ") + "."
	}
	if in.Optional {
		question += " You can leave this out."
	}
	return policy.Text(question)
}

// spoken returns a name as English words: line_1 is "line 1".
func spoken(name string) string { return strings.Join(prose.Words(name), " ") }

func capitalized(text string) string {
	_, first := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:first]) + text[first:]
}
