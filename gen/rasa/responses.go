package rasa

import (
	"slices"
	"strings"

	"disclosegen/gen"
	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// variant is one wording of a response. Rasa says the first whose conditions hold.
type variant struct {
	text       string
	conditions []string
	rephrase   bool
}

func (v variant) when(condition string) variant {
	v.conditions = append([]string{condition}, v.conditions...)
	return v
}

// whole returns a text on the condition that all its values are set, since Rasa
// reads out an unset placeholder. It reports false if one can never be set.
func whole(s *spec.Spec, t policy.Text) (variant, bool) {
	var v variant
	var refs []string
	for _, name := range t.Placeholders() {
		f := s.Field(name)
		if f == nil || f.Memory == policy.Never {
			return variant{}, false
		}
		field := ref("project", SpokenField(f))
		if isSet := field + " != None"; !slices.Contains(v.conditions, isSet) {
			v.conditions = append(v.conditions, isSet)
		}
		refs = append(refs, name, "{"+field+"}")
	}
	v.text = t.With(refs...)
	return v, true
}

// spoken returns the variants of a line that must be said whatever is missing.
// Such a line holds only facts about the call.
func spoken(s *spec.Spec, t policy.Text) []variant {
	bare := variant{text: gen.WithoutValues(t)}
	if v, ok := whole(s, t); ok {
		return []variant{v, bare}
	}
	return []variant{bare}
}

// response writes the variants up to the first that always holds.
func (w *writer) response(indent, name string, variants []variant) {
	w.line(indent + name + ":")
	last := slices.IndexFunc(variants, func(v variant) bool { return len(v.conditions) == 0 })
	for _, v := range variants[:last+1] {
		w.line(indent + "  - text: " + quote(v.text))
		if len(v.conditions) > 0 {
			w.line(indent + "    condition: " + strings.Join(v.conditions, " and "))
		}
		if v.rephrase {
			w.line(indent + "    metadata: {rephrase: true}")
		}
	}
}
