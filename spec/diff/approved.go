package diff

import (
	"slices"
	"strings"

	"disclosegen/guard/match"
	"disclosegen/spec"
)

// approvedKeys are compared as they are written, since what they protect lies in their
// words. In a pattern, * is any name.
var approvedKeys = []struct{ pattern, consequence string }{
	{"exits.*", "the ways to leave the script have changed"},
	{"exits.*.about", "the model may choose this exit on other calls"},
	{"exits.*.phrases", "other words start this exit"},
	{"exits.*.key", "another key starts this exit"},
	{"exits.*.say", "a caller who takes this exit hears other words"},
	{"exits.*.then", "this exit ends in another way"},
	{"exits.*.to", "this exit puts a caller through to someone else"},
	{"actions.*.was", "other stored requests count as this action's, for duplicates and totals"},
	{"actions.*.inputs.*.was", "other stored values count as this input's, for duplicates and totals"},
	{"actions.*.exit", "a call goes on differently after this action"},
	{"actions.*.when.*.exit", "a call goes on differently when this row refuses a request"},
}

// unapproved returns a change for each of the approvedKeys that differs in more than case and punctuation.
func (e *edits) unapproved() (changes Changes) {
	for _, one := range e.all {
		for _, key := range approvedKeys {
			if matchesPath(key.pattern, one.Path) && e.matters(one) {
				changes = append(changes, Change{Verdict: Protection, Subject: one.path, Message: key.consequence})
			}
		}
	}
	return changes
}

func matchesPath(pattern string, keys []string) bool {
	return slices.EqualFunc(strings.Split(pattern, "."), keys, func(want, key string) bool { return want == "*" || want == key })
}

func (e *edits) matters(one *edit) bool {
	was, now := e.before.byPath[one.path], e.after.byPath[one.path]
	if was == nil || now == nil || one.Kind != spec.Prose {
		return true
	}
	return match.Key(now.Value) != match.Key(strings.ReplaceAll(was.Value, was.source.Service, now.source.Service))
}
