package diff

import (
	"regexp"
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// approvedKeys are compared as they are written, since what they protect lies in their
// words. In a pattern, * is any name.
var approvedKeys = []struct{ pattern, consequence string }{
	{"exits.*", "the ways to leave the script have changed"},
	{"exits.*.about", "the model may choose this exit on other calls"},
	{"exits.*.phrases", "the phrases that start this exit have changed"},
	{"exits.*.key", "the key that starts this exit has changed"},
	{"exits.*.say", "a caller who takes this exit hears other words"},
	{"exits.*.transfer_failed", "a caller whom this exit cannot put through hears other words"},
	{"exits.*.then", "this exit ends in another way"},
	{"exits.*.to", "this exit puts a caller through to someone else"},
	{"script.notice", "the notice that opens a call has changed"},
	{"actions.*.about", "the model may choose this action on other calls"},
	{"actions.*.notice", "the notice for this request has changed"},
	{"actions.*.say.read_back", "the read-back that a caller approves has changed"},
	{"actions.*.quote", "the backend is asked for a quote on other requests"},
	{"actions.*.quote.*", "the quote that a caller approves has changed"},
	{"actions.*.quote.*.type", "the quote that a caller approves has changed"},
	{"actions.*.quote.*.values", "the quote that a caller approves has changed"},
	{"actions.*.quote.*.digits", "the quote that a caller approves has changed"},
	{"actions.*.quote.*.by_sign.*", "the words for an amount that a caller approves have changed"},
	{"actions.*.returns.*.by_sign.*", "the words that tell a charge from a refund have changed"},
	{"fields.*.by_sign.*", "the words that tell a debt from a credit have changed"},
	{"actions.*.was", "other stored requests count as this action's, for duplicates and totals"},
	{"actions.*.inputs.*.was", "other stored values count as this input's, for duplicates and totals"},
	{"actions.*.exit", "a call goes on differently after this action"},
	{"actions.*.when.*.exit", "a call goes on differently when this row refuses a request"},
}

// unapproved returns a change for each of the approvedKeys that differs in more than case and punctuation.
func (e *edits) unapproved() (changes Changes) {
	for _, one := range e.all {
		if consequence := e.consequence(one); consequence != "" && e.matters(one) {
			changes = append(changes, Change{Verdict: Protection, Subject: one.path, Message: consequence})
		}
	}
	return changes
}

func (e *edits) consequence(one *edit) string {
	for _, key := range approvedKeys {
		if matchesPath(key.pattern, one.Path) {
			return key.consequence
		}
	}
	// The search tries no quote and hears no notice, so rows that have either are compared as they are written.
	if len(one.Path) < 4 || !matchesPath("actions.*.when.*", one.Path[:4]) || one.Kind == spec.Prose && one.Key != "notice" {
		return ""
	}
	for _, o := range []*outline{e.before, e.after} {
		row := o.byPath[path(one.Path[:4]...)]
		if row == nil {
			continue
		}
		rows := row.source.Action(one.Path[1]).When
		switch w := rows[slices.IndexFunc(rows, func(w *policy.When) bool { return w.Name == one.Path[3] })]; {
		case w.TestsQuote():
			return "a rule about the quote has changed, which diff cannot judge"
		case w.Notice != "" && one.Key == "notice":
			return "this row's notice has changed"
		case w.Notice != "" && one.Key != "tier":
			return "the requests for which this row's notice is heard may have changed"
		}
	}
	return ""
}

func matchesPath(pattern string, keys []string) bool {
	return slices.EqualFunc(strings.Split(pattern, "."), keys, func(want, key string) bool { return want == "*" || want == key })
}

func (e *edits) matters(one *edit) bool {
	was, now := e.before.byPath[one.path], e.after.byPath[one.path]
	if was == nil || now == nil || one.Kind != spec.Prose {
		return true
	}
	return !sameWording(now.Value, strings.ReplaceAll(was.Value, was.source.Service, now.source.Service))
}

// tokens are words, placeholders, symbols, numbers and web or email addresses. A number keeps its sign and its marks,
// since 1.50 is not 150, and an address keeps its marks too.
var tokens = regexp.MustCompile(`\{[^}]*\}|[\pL\pN_.+@-]*[\pL\pN]\.\p{Ll}{2,}(?:[./?=&#@_-]+[\pL\pN]+)*|[\pL\pM]+|-?\pN+(?:[.,:/]\pN+)*|[\pS%]`)

// sameWording reports whether two texts differ only in case, spacing and punctuation.
func sameWording(a, b string) bool {
	return slices.Equal(tokens.FindAllString(strings.ToLower(a), -1), tokens.FindAllString(strings.ToLower(b), -1))
}
