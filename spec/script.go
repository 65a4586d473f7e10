package spec

import (
	"cmp"
	"strings"
)

// defaultLine is the English for a line. {name} is the lookup stage's field.
func defaultLine(line Line) string {
	return map[Line]string{
		LineGreet:          "Hello, this is {service}. How can I help?",
		LineConfirm:        "Hello, this is {service}. Am I speaking with {name}, or with someone else?",
		LineRepeat:         "Sorry, I didn't catch that. Is this {name}, or someone else?",
		LineThanks:         "Thanks for letting me know. I can still help with general questions.",
		LineClosed:         "I can't discuss or change an account on this call, but I can help with general questions.",
		LineIdentify:       "To find your account, what is your customer number?",
		LineRetry:          "Sorry, I couldn't verify that.",
		LineLockedOut:      "Sorry, I couldn't verify you, so I can't help with an account on this call.",
		LineUnavailable:    "Sorry, I can't reach our systems at the moment. Please try again later.",
		LineReadBack:       "Shall I go ahead?",
		LineOK:             "That's done.",
		LineDuplicate:      "That has already been done, so I haven't done it again.",
		LinePending:        "I can't tell yet whether that went through, so please don't count on it either way. Ask me again later and I'll check.",
		LineStepUpRequired: "I need to do a security check first.",
		LineCoolingOff:     "Those details were changed too recently for me to use them. Please try again at a later date.",
		LineRefused:        "Sorry, I can't do that on this call.",
	}[line]
}

func (d *decoder) readScript(v *value) {
	s, b := d.spec, d.block(v, lineKeys(Lines))
	s.Script = make(map[Line]Text, len(Lines))
	for _, line := range Lines {
		if written := b.Member(string(line)); written != nil {
			s.Script[line] = d.text(written, scope{})
		} else {
			s.Script[line] = Text{Pos: cmp.Or(b.Pos, s.Pos), Default: true, Segments: s.defaultSegments(line)}
		}
	}
}

func (s *Spec) defaultSegments(line Line) []Segment {
	var segments []Segment
	template, _ := splitText(defaultLine(line))
	for _, segment := range template {
		switch segment.Placeholder {
		case service:
			segment = Segment{Literal: s.Service}
		case "name":
			segment = Segment{Literal: "the account holder"}
			if name := s.NameField(); name != nil {
				segment = Segment{Placeholder: name.Name, Field: name}
			}
		}
		segments = appendSegments(segments, segment)
	}
	return segments
}

// defaultAsk is the English question for an input.
func defaultAsk(in *Input) string {
	question := "What is the " + spoken(in.Name) + "?"
	switch {
	case in.Record != nil:
		question = "Which " + spoken(in.Name) + " should I use?"
	case in.Type == TypeBool:
		question = label(in.Name) + ": yes or no?"
	case in.Type == TypeList:
		question = "Please list the " + spoken(in.Name) + "."
	}
	about := in.About
	if about == "" && in.Record != nil {
		about = in.Record.About
	}
	// An about is not checked for braces, and only a noun phrase fits the sentence.
	if thing, ok := strings.CutPrefix(about, "The "); ok && !strings.ContainsAny(thing, "{}\n") {
		thing, _, _ = strings.Cut(thing, ". ")
		question = "Please tell me the " + strings.TrimRight(thing, ". ") + "."
	}
	if in.Optional {
		question += " You can leave this out."
	}
	return question
}

// LineOf returns the words that an action says for one of the ActionLines: its
// own, or else the script's, with the inputs before a read-back and the
// reference after an irreversible result.
func (s *Spec) LineOf(a *Action, line Line) Text {
	if own, ok := a.Say[line]; ok {
		return own
	}
	script := s.Script[line]
	t := Text{Pos: script.Pos, Default: script.Default}
	if line == LineReadBack {
		t.Segments = s.summary(a)
	}
	t.Segments = appendSegments(t.Segments, script.Segments...)
	if a.Irreversible && (line == LineOK || line == LineDuplicate) {
		sentence, _ := splitText(" " + s.Words.Reference)
		for _, segment := range sentence {
			segment.Reference = segment.Placeholder != ""
			t.Segments = appendSegments(t.Segments, segment)
		}
	}
	return t
}

// summary lists a request. Names make labels only in English, since they have
// no accents and may not be in the caller's language.
func (s *Spec) summary(a *Action) []Segment {
	var segments []Segment
	if s.isEnglish() {
		segments = append(segments, Segment{Literal: label(a.Name) + ". "})
	}
	for _, in := range a.Inputs {
		if s.isEnglish() {
			segments = appendSegments(segments, Segment{Literal: label(in.Name) + ": "})
		}
		segments = append(segments, Segment{Placeholder: in.Name, Input: in}, Segment{Literal: ". "})
	}
	return segments
}
