package rasa

import (
	"fmt"
	"slices"

	"disclosegen/gen"
	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
)

const (
	engineManaged = "routing: {engine_managed: true}"
	hidden        = "hidden: true"
)

func sessionStart() []gen.File {
	k := newSkill(sessionStartSkill, "Session start", "Greet the caller, and find out whether they are the customer.", engineManaged)
	k.declare("candidate_name", "type: text")
	k.run(loop{
		tool:         "disclosure_greet",
		picks:        []string{"ask", "listen", "hear", "finish", "stop"},
		answers:      []string{"answer", "candidate_name"},
		failure:      utterUnavailable,
		afterFailure: "stop",
	})
	k.ask(then("await_answer"))
	k.awaitAnswer()
	k.step("finish", "noop: true", then("END"))
	return k.files()
}

func (k *skill) awaitAnswer() {
	k.declare("disclosure_expects", "type: text")
	k.private.settable("answer", memoryType(policy.TypeText, []string{"yes", "no", "joint_holder", "unclear"}),
		"The caller's reply to the question of who is speaking. yes: they clearly say that they are the person named. "+
			"joint_holder: they are someone else, and say that they hold this or another account themselves. "+
			"no: they are anyone else. unclear: any other reply.")
	k.step("await_answer", "collect: answer", then("open"))
}

// callerCheck asks whatever the gate wants on the way to another skill's goal.
func callerCheck(s *spec.Spec) []gen.File {
	k := newSkill(checkSkill, "Security check", "Check who is calling.", hidden)
	k.public.line("    disclosure_passed: {type: bool}")
	k.declare("disclosure_factor", "type: text")
	k.declare("disclosure_choices", "type: list")
	k.declare("disclosure_digits", "type: int")
	k.run(loop{
		tool:         "disclosure_check",
		picks:        []string{"ask", "listen", "hear", "finish", "stop"},
		answers:      []string{"answer", "identifier", "secret", "disclosure_passed"},
		failure:      utterUnavailable,
		afterFailure: "END",
	})

	awaits := []branch{
		{k.ref("disclosure_expects") + " == 'confirmation'", "await_answer"},
		{k.ref("disclosure_expects") + " == 'identifier'", "await_identifier"},
	}
	lengths := keypadLengths(s)
	for _, n := range lengths {
		awaits = append(awaits, branch{fmt.Sprintf("%s == %d", k.ref("disclosure_digits"), n), fmt.Sprintf("await_%d_digits", n)})
	}
	k.ask(append(awaits, then("await_secret"))...)

	k.awaitAnswer()
	k.private.settable("identifier", []string{"type: text"},
		sentences("What the caller gave, when asked, so that their account can be found.", keepZeros))
	k.step("await_identifier", "collect: identifier", then("open"))
	k.private.settable("secret", []string{"type: text", "pii: true"}, secretDescription(s))
	k.step("await_secret", "collect: secret", then("open"))
	for _, n := range lengths {
		k.step(fmt.Sprintf("await_%d_digits", n), fmt.Sprintf("collect: secret\ndtmf: {length: %d}", n), then("open"))
	}
	k.step("finish", "noop: true", then("END"))

	k.respond(utterUnavailable, spoken(s, s.Script[policy.LineUnavailable])...)
	builtInLines(k, s)
	return k.files()
}

func keypadLengths(s *spec.Spec) []int {
	var lengths []int
	for _, f := range s.Factors {
		if f.Digits > 0 {
			lengths = append(lengths, f.Digits)
		}
	}
	slices.Sort(lengths)
	return slices.Compact(lengths)
}

func secretDescription(s *spec.Spec) string {
	parts := []string{"The caller's answer to the security question just asked: only the answer, with numbers as digits.", keepZeros}
	if slices.ContainsFunc(s.Factors, func(f *policy.Factor) bool { return f.Sent }) {
		parts = append(parts, "If they ask for a new code, write (resend).")
	}
	if len(s.Factors) > 1 {
		parts = append(parts, "If they would rather use another of disclosure_choices, write the one that they mean:")
		for _, f := range s.Factors {
			parts = append(parts, "(use "+f.Name+")", f.About)
		}
	}
	return sentences(parts...)
}

// resolver brings a call to a precondition, or ends the turn on the gate's refusal.
func resolver(p Precondition) []gen.File {
	k := newSkill(p.resolver(), "Security check", "Check who is calling.", hidden)
	k.step("aim", fmt.Sprintf("set_memory: {disclosure_goal: {%s: %s}}", p.kind, scalar(p.goal)), then("check"))
	k.check("END", then("stop"))
	k.stop()
	return k.files()
}

func someoneElse() []gen.File {
	k := newSkill(closingSkill, "Someone else is calling",
		"The caller says that they are not the customer, or that someone else has taken the phone. "+
			"Activate this at once, whatever is under way.",
		"always_include_in_prompt: true")
	k.run(loop{tool: "disclosure_close", picks: []string{"stop"}, failure: utterUnavailable, afterFailure: "END"})
	return k.files()
}

// unavailable lets the field tool end a turn in fixed words.
func unavailable() []gen.File {
	k := newSkill("caller_unavailable", "Unavailable", "Say that the account cannot be reached.", hidden)
	k.step("apologize", "action: "+utterUnavailable, then("stop"))
	k.stop()
	return k.files()
}

func silence() []gen.File {
	k := newSkill("default_silence_timeout", "Silence", "Ask the open question again, or whether the caller is still there.", engineManaged)
	k.run(loop{tool: "disclosure_repeat", picks: []string{"finish", "stop"}, failure: utterUnavailable, afterFailure: "stop"})
	k.step("finish", "action: "+utterStillThere, then("stop"))
	return k.files()
}
