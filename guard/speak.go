package guard

import "disclosegen/guard/policy"

// Speak returns a value of a form in the words that the caller hears.
func (c *Call) Speak(form policy.Form, v any) string {
	if text, isText := v.(string); isText {
		return c.spell(text)
	}
	return c.policy.Speak(form, v, c.now)
}
