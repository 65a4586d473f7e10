package project

import (
	"strings"
	"testing"
)

func TestConditions(t *testing.T) {
	state := func(key Key) Literal {
		return map[string]Literal{"unset": None, "yes": True, "tier": "'gold'", "reset": Falsy, "one": "1", "zero": "0.0"}[key.Name]
	}
	const never, maybe, always = "never", "maybe", "always"
	for text, want := range map[string]string{
		"":                            always,
		"$unset":                      never,
		"not $unset":                  always,
		"$unset == False":             never,
		"$unset != None":              never,
		"$unset != False":             always,
		"$any != None":                maybe,
		"$any and $unset":             never,
		"$any or $unset":              maybe,
		"$any or $yes":                always,
		"$yes or $any and $unset":     always,
		"($yes or $any) and $unset":   never,
		"not ($unset or not $yes)":    always,
		`$tier == "gold"`:             always,
		"$tier == 'gold or ) silver'": never,
		"$reset == True":              never,
		"$reset != None":              maybe,
		"$one == True":                maybe,
		"$zero":                       never,
		"$one > 0":                    maybe,
		"memory.project.unset":        never,
		"$unset and":                  maybe,
		"($unset":                     maybe,
		"$unset is not None":          maybe,
		strings.Repeat("(", 10_000):   maybe,
	} {
		condition, got := ParseCondition(strings.ReplaceAll(text, "$", "session.project.")), maybe
		if condition.MustHold(state) {
			got = always
		} else if !condition.CanHold(state) {
			got = never
		}
		if got != want {
			t.Errorf("%.40q holds %s, want %s", text, got, want)
		}
	}
}
