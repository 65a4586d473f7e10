package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
)

// Story is one call in plain words.
type Story struct {
	Call    string    `json:"call"`
	Began   time.Time `json:"began"`
	Moments []Moment  `json:"moments"`
	Verdict string    `json:"verdict"`
}

// Moment is one sentence of a story.
type Moment struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

func (b *rulebook) tell(entries []*evidence.Entry, verdict string) Story {
	story := Story{Call: entries[0].Call, Began: entries[0].At, Verdict: verdict}
	last := entries[len(entries)-1]
	played, labelled := map[string]bool{}, map[string]bool{}
	for _, e := range entries {
		for _, s := range e.Steps {
			played[s.ID] = played[s.ID] || s.Kind == evidence.Played
		}
	}
	standing := toldStanding{b.policy.StageName(policy.Always), b.policy.TierName(0)}
	for _, e := range entries {
		add := func(text string) {
			if text != "" {
				story.Moments = append(story.Moments, Moment{e.At, text})
			}
		}
		for i, s := range e.Steps {
			switch {
			case s.Kind == evidence.Label: // The runtime also takes labels to match the caller's words, and may not say them.
				if !labelled[s.Name] {
					add("From here the agent could name a stored " + words(s.Name) + " by its label.")
				}
				labelled[s.Name] = true
			case s.Kind != evidence.Say:
				add(b.sentence(s, e))
			case !isReadBack(s):
				add(b.said(s, played[s.ID], e == last))
			case !slices.ContainsFunc(e.Steps[i+1:], isReadBack): // Its lines are told as one, and are played in order.
				add(b.said(s, played[s.ID], e == last))
			}
			if movesCall(s) && !slices.ContainsFunc(e.Steps[i+1:], movesCall) {
				add(standing.moveTo(e))
			}
		}
		add(b.released(e, evidence.ToCaller, "Released to the caller: "))
		add(b.released(e, evidence.ToModel, "Released to the model: "))
		add(b.released(e, evidence.ToMemory, "In the agent's memory from here: "))
	}
	return story
}

// movesCall reports whether a step can raise a call's tier or stage. A stage waits for its notice.
func movesCall(s evidence.Step) bool {
	return s.Kind == evidence.Notice && s.ID == "" || slices.Contains([]string{evidence.Begin, evidence.Answer, evidence.Identify, evidence.Verify}, s.Kind)
}

// toldStanding is where a story has said that its call stands.
type toldStanding struct{ stage, tier string }

// moveTo returns a sentence on what an entry has added to the standing, or "".
func (t *toldStanding) moveTo(e *evidence.Entry) string {
	var reached []string
	if e.Tier != t.tier {
		reached = append(reached, "the tier "+e.Tier)
	}
	if e.Stage != t.stage {
		reached = append(reached, "the stage "+e.Stage)
	}
	if reached == nil || e.Closed {
		return ""
	}
	t.stage, t.tier = e.Stage, e.Tier
	return "The call reached " + prose.And(reached) + "."
}

func isReadBack(s evidence.Step) bool { return s.Kind == evidence.Say && s.Result == evidence.ReadBack }

// composed names the lines to which the runtime adds words about the request, so that the spec's own are only a part.
var composed = map[string]string{
	"script.read_back": "the read-back.",
	"script.ok":        "that the request was done.",
	"script.duplicate": "that the request had been done before.",
}

// said tells a line by the spec's own wording, since the log has no values to fill it with.
func (b *rulebook) said(s evidence.Step, played, inLastEntry bool) string {
	line := "the line " + s.Name + "."
	if text := b.texts[s.Name]; text != "" {
		line = cmp.Or(composed[s.Name], `"`+text+`"`)
	}
	switch {
	case played:
		return "The caller heard " + line
	case inLastEntry:
		return "The log does not say whether the caller heard " + line
	}
	return "The agent was cut off as it said " + line
}

func (b *rulebook) released(e *evidence.Entry, to, opening string) string {
	var names []string
	for _, s := range e.Steps {
		if s.Kind == evidence.Field && s.Result == to {
			names = append(names, b.called("fields", s.Name)+b.stageNeeded(s))
		}
	}
	if names == nil {
		return ""
	}
	return opening + prose.And(names) + "."
}

// stageNeeded says from which stage the spec allows the release of a field, unless it always does.
func (b *rulebook) stageNeeded(release evidence.Step) string {
	f := b.policy.Field(release.Name)
	if f == nil {
		return ""
	}
	from := f.Speak
	if release.Result == evidence.ToMemory {
		from = f.Memory
	}
	if from == policy.Always {
		return ""
	}
	return " (needs the stage " + b.policy.StageName(from) + ")"
}

// sentences has the steps whose words depend only on their kind, and on their name or their result.
var sentences = map[[2]string]string{
	{evidence.Begin, evidence.Matched}:                  "The call began, from the customer's number.",
	{evidence.Begin, evidence.Unmatched}:                "The call began. Its number matched nobody, or was not looked up.",
	{evidence.Begin, evidence.SignedIn}:                 "The call began, for a customer who had already signed in.",
	{evidence.Answer, string(policy.AnswerYes)}:         "The caller said that they were the customer.",
	{evidence.Answer, string(policy.AnswerNo)}:          "The caller said that they were someone else, so nothing more could be told or done.",
	{evidence.Answer, string(policy.AnswerJointHolder)}: "The caller said that they had an account of their own.",
	{evidence.Answer, string(policy.AnswerUnclear)}:     "It was not clear whether the caller was the customer.",
	{evidence.Identify, string(guard.ResultOK)}:         "The caller said whose account they meant.",
	{evidence.Identify, string(guard.ResultWrong)}:      "What the caller gave to find the account was not accepted.",
	{evidence.Identify, string(guard.ResultLockedOut)}:  "The caller used their last try at finding the account, so nothing more could be told or done.",
	{evidence.Identify, string(guard.ResultIncomplete)}: "What the caller gave to find the account was not complete.",
	{evidence.Ask, evidence.NoMatch}:                    "The caller's answer could not be used.",
	{evidence.Event, "silence"}:                         "The caller was silent.",
	{evidence.Event, "transfer_failed"}:                 "The transfer failed.",
	{evidence.Approval, "speech"}:                       "The caller said yes.",
	{evidence.Approval, "keys"}:                         "The caller pressed the key for yes.",
	{evidence.End, guard.EndHungUp}:                     "The call ended.",
	{evidence.End, guard.EndIdle}:                       "The call was closed because it had been idle.",
	{evidence.End, guard.EndErased}:                     "The call was closed because an operator had erased the customer.",
	{evidence.Admin, "unlock"}:                          "An operator unlocked the customer.",
	{evidence.Admin, "erase"}:                           "An operator erased what was stored about the customer.",
	{evidence.Admin, "show"}:                            "An operator looked at the customer's lock and pending requests.",
}

var verdicts = map[guard.Result]string{
	guard.ResultOK:               "was done",
	guard.ResultDuplicate:        "was not done again, because the same request had been done before",
	guard.ResultPending:          "may or may not have been done",
	guard.ResultStepUpRequired:   "needed a further check",
	guard.ResultCoolingOff:       "was refused",
	guard.ResultRefused:          "was refused",
	guard.ResultDeclined:         "was declined by the backend",
	guard.ResultReadBackRequired: "had to be read back first",
	guard.ResultNoticeRequired:   "had to wait for a notice",
	guard.ResultNoted:            "was taken, and the caller was not told what came of it",
}

// sentence returns a step in plain words, or "" if it adds nothing to a story.
func (b *rulebook) sentence(s evidence.Step, e *evidence.Entry) string {
	if fixed := cmp.Or(sentences[[2]string{s.Kind, s.Name}], sentences[[2]string{s.Kind, s.Result}]); fixed != "" {
		if s.Kind == evidence.Identify && e.Customer == "" && s.Result == string(guard.ResultOK) {
			fixed += " It matched no customer."
		}
		return fixed
	}
	request := `The request "` + b.called("actions", s.Name) + `"`
	switch s.Kind {
	case evidence.Verify:
		return b.checked(s)
	case evidence.Quote:
		return request + " was quoted by the backend."
	case evidence.ReadBack:
		return request + " was ready to be read back."
	case evidence.Act:
		return request + " went to the backend" + prefixed(", under the key ", s.Key) + "."
	case evidence.Settle:
		return fmt.Sprintf("The request with the key %s was recorded as %s.", s.Key, words(s.Result))
	case evidence.Action, "preview", "protect", "withdraw":
		if s.Result == string(guard.ResultReadBackRequired) && s.Rule == "quote" {
			return request + " had to be read back again, because its quote had changed."
		}
		return request + " " + cmp.Or(verdicts[guard.Result(s.Result)], "ended as "+words(s.Result)) + prefixed(": ", b.reason(s)) + "."
	case evidence.Result:
		if verdicts[guard.Result(s.Result)] == "" { // The guard's own decision has told the others.
			return request + " ended as " + words(s.Result) + "."
		}
	case evidence.Notice:
		if s.Result != evidence.Needed {
			return fmt.Sprintf("The notice %s was %s.", s.Name, s.Result)
		}
	case evidence.ActFor:
		return fmt.Sprintf("The caller asked to act in the role %s: %s.", cmp.Or(s.Name, "of someone else"), s.Result)
	case evidence.Handoff:
		return "The caller was to be put through, for the reason " + s.Name + "."
	default:
		if s.Result == string(guard.ResultRefused) {
			return b.refusal(s) + prefixed(": ", b.reason(s)) + "."
		}
	}
	return ""
}

// refusal says what was refused, for a step that is not a request.
func (b *rulebook) refusal(s evidence.Step) string {
	switch s.Kind {
	case "check":
		return "No answer to the " + b.called("factors", s.Name) + " could pass"
	case "send":
		return "Nothing was sent for the " + b.called("factors", s.Name)
	case "field":
		return "The caller was not told the " + b.called("fields", s.Name)
	case "unless":
		return "The spec turned " + s.Name + " off for this customer"
	}
	return "The step " + strings.TrimSpace(words(s.Kind)+" "+s.Name) + " was refused"
}

func (b *rulebook) checked(s evidence.Step) string {
	answer := "The caller's answer to the " + b.called("factors", s.Name)
	switch guard.Result(s.Result) {
	case guard.ResultOK:
		return answer + " was right."
	case guard.ResultWrong:
		return answer + " was not accepted."
	case guard.ResultLockedOut:
		return answer + " was not accepted. That was their last attempt, so nothing more could be told or done."
	}
	return answer + " was " + words(s.Result) + ", and cost no attempt."
}

// called returns a thing's label, or else its name as words.
func (b *rulebook) called(list, name string) string {
	return cmp.Or(b.texts[list+"."+name+".label"], words(name))
}

func words(name string) string { return strings.Join(prose.Words(name), " ") }

// prefixed returns a text after its prefix, or "" if there is no text.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
