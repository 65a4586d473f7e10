package policy

import "slices"

// MaxCandidates is how many customers a backend may offer for one identifier. With more, nobody is found.
const MaxCandidates = 200

// Compared reports whether the runtime compares the answer with a field, in place of asking the backend.
func (q *Question) Compared() bool { return q.Field != "" }

// ReachesModel reports whether the model is shown a factor's answer to the question, because the runtime cannot pick it out of speech.
func (q *Question) ReachesModel() bool { return !q.Typed() && !q.Compared() }

// Compared reports whether the runtime compares the factor's answers. It does so for all of them or none.
func (f *Factor) Compared() bool { return len(f.Of) > 0 && f.Of[0].Compared() }

// Question returns one of the factor's questions, or nil.
func (f *Factor) Question(name string) *Question {
	return find(f.Of, func(q *Question) bool { return q.Name == name })
}

// Compared reports whether the runtime picks the customer from among the backend's candidates.
func (id *Identifier) Compared() bool { return slices.ContainsFunc(id.Parts, (*Question).Compared) }

// ExactParts returns the parts that the backend is given.
func (id *Identifier) ExactParts() []*Question {
	return slices.DeleteFunc(slices.Clone(id.Parts), (*Question).Compared)
}

// ComparedParts returns the parts that the runtime compares with each candidate's fields.
func (id *Identifier) ComparedParts() []*Question {
	return slices.DeleteFunc(slices.Clone(id.Parts), func(q *Question) bool { return !q.Compared() })
}

// Compares reports whether the runtime compares any answer itself.
func (p *Policy) Compares() bool {
	return p.Identifier.Compared() || slices.ContainsFunc(p.Factors, (*Factor).Compared)
}
