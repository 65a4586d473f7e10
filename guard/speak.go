package guard

import "disclosegen/guard/policy"

// Speak returns a value of a form in the words that the caller hears.
func (c *Call) Speak(form policy.Form, v any) string {
	if text, isText := v.(string); isText && c.Aloud {
		return c.policy.Words.Spell(form, text)
	}
	return c.policy.Speak(form, v, c.now)
}

// speakHeld is Speak for a field or a return. A backend words its own texts, so one with no type is left as it is.
func (c *Call) speakHeld(form policy.Form, v any) string {
	if text, isText := v.(string); isText && !form.Typed() {
		return text
	}
	return c.Speak(form, v)
}
