package hear

import "slices"

// Approves reports whether text approves a read-back with this fixed wording. It must have a yes, and
// nothing else but courtesies, fillers, a stammer, or the read-back's own verb.
func (e *Ear) Approves(text, wording string) bool {
	m := e.Meaning(text)
	return m == Yes || m != Music && e.YesWithVerb(text, wording)
}

// verbWord stands for the read-back's verb in the language files.
const verbWord = "$verb"

// YesWithVerb reports whether text is a yes and then the read-back's own verb, as "yes, cancel it" is
// after "I'll cancel...". That verb is the first in the read-back's fixed wording that the language lists.
func (e *Ear) YesWithVerb(text, wording string) bool {
	words := e.tokens(wording)
	first := slices.IndexFunc(words, e.verbs.has)
	if first < 0 {
		return false
	}
	verb := e.verbs.after(words[first]).value
	ts := e.withoutStammer(e.read(text))
	marked := slices.Clone(ts)
	for i, t := range marked {
		if e.verbs.has(t) && e.verbs.after(t).value == verb {
			marked[i].text = verbWord
		}
	}
	for i := range marked {
		n := e.verbPhrases.span(marked[i:])
		if n == 0 {
			continue
		}
		before, _ := meaningsOf(ts[:i], e.meanings, e.own)
		return before.has(Yes) && !trailsOff(text, ts, Yes) && e.meaning(text, slices.Concat(ts[:i], ts[i+n:])) == Yes
	}
	return false
}

// MayBeEcho reports whether text is only the last words of a line. A phone can send those back, and they then pass for the caller's.
func (e *Ear) MayBeEcho(text, line string) bool {
	heard, said := texts(e.tokens(text)), texts(e.tokens(line))
	return len(heard) > 0 && len(heard) <= len(said) && slices.Equal(heard, said[len(said)-len(heard):])
}
