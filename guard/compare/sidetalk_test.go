package compare_test

import (
	"testing"

	"disclosegen/guard/policy"
)

func TestANameIsReadBesideOtherTalk(t *testing.T) {
	for text, want := range map[string]bool{
		"Dana Sample. No sweetie, mommy's on the phone":                                 true,
		"Will you put that down. It's Dana Sample.":                                     true,
		"Seriously? D A N A, shh, S A M P L E":                                          true,
		"Oh come on. D A N A S A M P L E":                                               true,
		"I told you this. D A N A. S A M P L E":                                         true,
		"dana sample march fourteenth nineteen eighty":                                  true,
		"dana sample four twenty three eighty eight":                                    true,
		"dana sample theres two of us im the younger one":                               true,
		"dana sample like the free ones":                                                true,
		"i just did that. Dana Sample. D A N A, S A M P L E":                            true,
		"ugh ok d a n a s a m p l e":                                                    true,
		"it's Dana Sample same as my daughter it causes no end of bother with the post": true,
		"oh dear well it's D A N A and then Sample S A M P L E like a free sample":      true,
		"not again I've spelt it once d a n a s a m p l e":                              true,
		"mine or his oh mine Dana Sample":                                               true,
		"I'm ringing for my wife D A N A S A M P L E":                                   false,
		"Dana Sample it's about my results":                                             true,
		"oh Good Lord I have told you D A N A S A M P L E":                              true,
		"my name is Robin Jones and the patient is D A N A S A M P L E":                 false,
		"I'm ringing about Dana Sample":                                                 false,
		"it's Robin Sample or it could be Dana Sample you know":                         false,
		"I said R O B I N S A M P L E or is it D A N A S A M P L E":                     false,
		"Oh come on. Robin Sample":                                                      false,
		"Robin Sample. Dana Sample. Is that the one?":                                   false,
	} {
		if got := passes("en-US", name, "Dana Sample", text); got != want {
			t.Errorf("%q passes: %v", text, got)
		}
	}
}

func TestANameMayOpenWithAWordThatSoundsLikeALeadIn(t *testing.T) {
	name := policy.Form{Type: policy.TypeName}
	for _, own := range []string{"So Yeon Kim", "No Min Woo", "Ok Ja Kim"} {
		if !passes("en-US", name, own, own) {
			t.Errorf("%s does not match itself", own)
		}
	}
	if passes("en-US", name, "So Yeon Kim", "So Hee Kim") || passes("en-US", name, "So Yeon Kim", "Yeon Woo Kim") || passes("en-US", name, "Mary Anne Smith", "Anne Smith") {
		t.Error("another first name matches")
	}
}

func TestACodeIsReadAfterOtherTalk(t *testing.T) {
	for _, text := range []string{"wait dear i've found the card now it's p l nine oh two oh", "I have it here pee el 9 0 2 0"} {
		if !passes("en-US", policy.Form{Type: policy.TypeCode}, "PL9020", text) {
			t.Errorf("%q does not pass", text)
		}
	}
}
