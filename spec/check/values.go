package check

import (
	"regexp"
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// Values applies the rules about how values are typed, asked for and said. It is for a spec with no
// other error, since a key that could not be read would look like one that is missing.
func Values(s *spec.Spec) spec.Findings {
	c := &checker{Spec: s}
	c.checkValues()
	c.checkWording()
	return c.findings
}

func (c *checker) checkValues() {
	for _, s := range c.Stages {
		c.checkUnlessTypes(path{"stages", s.Name}, s.Unless)
	}
	for _, f := range c.Fields {
		c.checkUnlessTypes(path{"fields", f.Name}, f.Unless)
	}
	for _, f := range c.Factors {
		c.checkUnlessTypes(path{"factors", f.Name}, f.Unless)
	}
	for _, a := range c.Actions {
		for _, w := range a.When {
			c.checkTestedTypes(actionPath(a, "when", w.Name), a, w.Test)
		}
		for _, in := range a.Inputs {
			c.checkPaymentCard(a, in)
		}
	}
	c.checkTimeZone()
}

func (c *checker) checkUnlessTypes(owner path, conditions []*policy.Condition) {
	for _, condition := range conditions {
		c.checkTestedTypes(slices.Concat(owner, path{"unless", condition.Name}), nil, condition.Test)
	}
}

// checkTestedTypes finds a test of a backend's free text. If the backend words a value in
// another way, an is never holds, and a not always does.
func (c *checker) checkTestedTypes(at path, a *policy.Action, test policy.Test) {
	switch test := test.(type) {
	case policy.All:
		for _, one := range test.Tests {
			c.checkTestedTypes(at, a, one)
		}
	case policy.Is:
		const risk = "so the rule is off if the backend words it another way"
		c.checkTestedPart(spec.RuleUntypedTest, at, a, test.Subject, risk)
		if f := c.Field(test.Field); f != nil && !f.Typed() {
			c.report(spec.RuleOpenEndedTest, at, `tests %s, which can be any text, %s; give the field values, or type: "bool"`, f.Name, risk)
		}
		if test.Quote != "" && !a.QuoteValue(test.Quote).Typed() {
			c.report(spec.RuleUntypedTest, at, `tests the quote's %s, which can be any text, %s; give it values, or a type such as "bool"`, test.Quote, risk)
		}
	case policy.Not:
		c.checkTestedPart(spec.RuleOpenEndedTest, at, a, test.Subject, "so the rule always applies if the backend words it another way")
	}
}

func (c *checker) checkTestedPart(rule spec.Rule, at path, a *policy.Action, s policy.Subject, risk string) {
	name, part, isPart := strings.Cut(s.Input, ".")
	if !isPart {
		return
	}
	if r := c.Record(a.Input(name).Record); !r.Types[part].Typed() {
		c.report(rule, at, `tests %s, which can be any text, %s; in records.%s, write types: %s: values: [...], or types: %[4]s: "bool"`, s.Input, risk, r.Name, part)
	}
}

var (
	cardSecurityCode = regexp.MustCompile(`\b(cvv|cvc|cvv2|cvc2|cv2|card verification|kartenprüf\pL*)\b|\bcard\b.*\bsecurity code|\bsecurity code\b.*\bcard\b`)
	cardNumber       = regexp.MustCompile(`\b(card|cc|mastercard|amex) ?(number|num|no|pan)\b|\bvisa pan\b|\bnumber (on|of) .*\bcard\b|\b(kredit)?kartennummer|n[úu]mero de (la |su )?tarjeta`)
	paymentCard      = regexp.MustCompile(`\b(credit|debit|payment|bank|visa|amex) card|kreditkarte|tarjeta de (cr[ée]dito|d[ée]bito)`)
	wordBeforeCard   = regexp.MustCompile(`(\pL+) card\b`)
	endOfNumber      = regexp.MustCompile(`\b(last|ending|ends|final|letzten|últimos)\b|last ?4`)
)

// neutralWords can stand before "card" without saying what kind of card it is.
var neutralWords = strings.Fields("the your their a which that new old full long digit whole credit debit payment bank by of")

// checkPaymentCard goes by what an input is called, and by the words that ask for it.
func (c *checker) checkPaymentCard(a *policy.Action, in *policy.Input) {
	texts := []string{in.Name, in.Label, in.About, string(in.Ask)}
	isCard := asksForPaymentCard(in.Form, texts...)
	if r := c.Record(in.Record); r != nil {
		isCard = len(r.Parts) == 1 && asksForPaymentCard(r.Form(0), append(texts, r.Name, r.About)...)
		for i, part := range r.Parts {
			isAsked := r.Compares(i) || in.Provenance.Stated != nil
			isCard = isCard || isAsked && asksForPaymentCard(r.Form(i), r.Name+" "+part)
		}
	}
	if isCard {
		c.report(spec.RulePaymentCard, actionPath(a, "inputs", in.Name), "asks for a payment card's number or security code, which would be transcribed, "+
			`stored and read aloud; transfer the caller to a payment line with an exit, or ask only for digits: 4. For another kind of card, name the kind, as in "library card"`)
	}
}

func asksForPaymentCard(form policy.Form, texts ...string) bool {
	const fewestDigits = 12
	words := strings.ToLower(strings.ReplaceAll(strings.Join(texts, "; "), "_", " "))
	isOtherKind := func(match []string) bool { return !slices.Contains(neutralWords, match[1]) }
	switch {
	case form.Type.Base() != policy.TypeText && form.Type != policy.TypeInt, form.Values != nil:
		return false
	case !paymentCard.MatchString(words) && slices.ContainsFunc(wordBeforeCard.FindAllStringSubmatch(words, -1), isOtherKind):
		return false
	case cardSecurityCode.MatchString(words):
		return true
	case form.Digits > 0:
		return form.Digits >= fewestDigits && (cardNumber.MatchString(words) || slices.Contains(strings.Fields(strings.ReplaceAll(words, ";", "")), "card"))
	}
	return cardNumber.MatchString(words) && !endOfNumber.MatchString(words)
}

// checkTimeZone reports the first input for which a caller can say "tomorrow".
func (c *checker) checkTimeZone() {
	if c.Written("time_zone") {
		return
	}
	for _, a := range c.Actions {
		if i := slices.IndexFunc(a.Inputs, c.takesDate); i >= 0 {
			c.report(spec.RuleNoTimeZone, actionPath(a, "inputs", a.Inputs[i].Name),
				`takes a date, but the spec has no time_zone, so "today" is the day in UTC; add your callers' zone, such as time_zone: "America/Chicago"`)
			return
		}
	}
}

func (c *checker) takesDate(in *policy.Input) bool {
	if r := c.Record(in.Record); r != nil {
		return slices.ContainsFunc(r.Parts, func(part string) bool { return r.Types[part].Type == policy.TypeDate })
	}
	return in.Type == policy.TypeDate
}
