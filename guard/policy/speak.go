package policy

import "time"

// Speak returns a value as a person would say it.
func (p *Policy) Speak(_ Form, v any, _ time.Time) string { return p.Words.Speak(v) }
