package openapi

import (
	"maps"
	"slices"
	"strings"
)

// name moves each object and enum in s to the document's components, and refers to it there.
// A code generator then gives it a type with a stable name, such as ActionsPayRequestInputs.
func (d *document) name(name string, s schema) schema {
	switch {
	case s.Items != nil:
		s.Items = new(d.name(name+"Item", *s.Items))
		return s
	case len(s.Enum) > 0:
		name = "Enum" + name // so that the part "status" of a card is not taken for the record "card_status"
	case len(s.Properties) == 0:
		return s
	}
	s.Properties = maps.Clone(s.Properties)
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		s.Properties[key] = d.name(name+title(key), s.Properties[key])
	}
	if _, taken := d.schemas[name]; taken {
		return s
	}
	d.schemas[name] = s
	return ref(name)
}

// title turns "actions/block_card" into "ActionsBlockCard".
func title(route string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(route, func(r rune) bool { return r == '/' || r == '_' }) {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}

func recordName(name string) string { return "Record" + title(name) }
