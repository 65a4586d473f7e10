package hear

// An answer is an utterance without its lead-ins, fillers and courtesies.
type answer struct {
	value   []token   // what was said last
	retract [][]token // what the caller said first, and corrected
	restart bool      // it opens with a correction
}

// answer splits ts at self-corrections. The leads are the lead-ins of the kind
// of value that is wanted. An utterance that ends on a correction has no value.
func (e *Ear) answer(ts []token, leads *set) answer {
	var a answer
	for {
		ts = e.skipLeads(ts, leads)
		if n := e.corrections.span(ts); n > 0 {
			a.restart = a.restart || len(a.retract) == 0
			ts = ts[n:]
			continue
		}
		var value []token
		for len(ts) > 0 && !e.closes(ts, value) && longest(ts, e.corrections, e.waits) == 0 {
			if !e.fillers.has(ts[0]) || ts[0].glued {
				value = append(value, ts[0])
			}
			ts = ts[1:]
		}
		if len(skip(ts, e.tails)) == 0 {
			a.value = value
			return a
		}
		if ts = skip(ts, e.tails); longest(ts, e.corrections, e.waits) == 0 {
			return answer{}
		}
		a.retract = append(a.retract, value)
	}
}

// closes reports whether a courtesy ends the value here.
func (e *Ear) closes(ts, value []token) bool {
	return len(value) > 0 && !e.fillers.has(ts[0]) && e.tails.span(ts) > 0
}

// skipLeads drops what comes before a value. "Oh" is dropped only before another
// lead-in or a correction, since before a digit it may be one.
func (e *Ear) skipLeads(ts []token, leads *set) []token {
	for {
		n := longest(ts, e.asides, e.waits, e.leads, leads)
		if n == 0 && len(ts) > 0 && e.oh.has(ts[0]) && longest(ts[1:], e.asides, e.waits, e.leads, leads, e.corrections) > 0 &&
			!e.fillers.has(ts[1]) {
			n = 1
		}
		if n == 0 || n < e.corrections.span(ts) {
			return ts
		}
		ts = ts[n:]
	}
}
