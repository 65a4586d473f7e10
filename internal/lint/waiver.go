package lint

import (
	"slices"
	"strings"
	"unicode"

	"disclosegen/internal/lint/project"
	"disclosegen/spec"
)

// waiver is what one comment accepts: a rule's findings on one line.
type waiver struct {
	rule, file string
	line       int
}

// settle applies the project's waivers to what was found, reports the waivers
// that are wrong or unused, and keeps one finding for each subject at each place.
func (c *checker) settle() spec.Findings {
	var findings spec.Findings
	comments := map[waiver][]project.Comment{}
	for _, comment := range c.project.Comments {
		id, reason := cutWord(comment.Text)
		switch {
		case !waivable(id):
			findings = append(findings, badWaiver.At(comment.Pos,
				"%q is not a rule that can be waived; write the exact ID from the end of the finding, then a reason", id))
		case !strings.ContainsFunc(reason, unicode.IsLetter):
			findings = append(findings, badWaiver.At(comment.Pos, "the waiver of %s gives no reason; write one after the rule ID", id))
		default:
			w := waiver{id, comment.Pos.File, comment.About}
			comments[w] = append(comments[w], comment)
		}
	}

	type identity struct {
		rule, subject string
		pos           spec.Pos
	}
	used, reported := map[waiver]bool{}, map[identity]bool{}
	for _, f := range c.found {
		waived := false
		for _, pos := range append([]spec.Pos{f.Pos}, f.related...) {
			if w := (waiver{f.Rule, pos.File, pos.Line}); comments[w] != nil {
				used[w], waived = true, true
			}
		}
		if id := (identity{f.Rule, f.subject, f.Pos}); !waived && !reported[id] {
			reported[id] = true
			findings = append(findings, f.Finding)
		}
	}

	for w, written := range comments {
		if used[w] || c.spec == nil && needsSpec(w.rule) {
			continue
		}
		for _, comment := range written {
			findings = append(findings, staleWaiver.At(comment.Pos,
				"line %d has no %s finding to waive; delete this comment, or move it to the finding", w.line, w.rule))
		}
	}
	return slices.DeleteFunc(findings, func(f spec.Finding) bool { return c.project.Generated(f.Pos) }).Sorted()
}

func cutWord(text string) (word, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		text, rest = text[:i], text[i:]
	}
	return strings.TrimSuffix(text, ":"), rest
}

func waivable(id string) bool {
	return id != badWaiver.ID && id != staleWaiver.ID &&
		slices.ContainsFunc(Rules(), func(r spec.Rule) bool { return r.ID == id })
}

func needsSpec(id string) bool {
	return slices.Contains([]string{
		ownedWrite.ID, unguardedField.ID, unguardedSkill.ID, beforeGate.ID, maskedInResponse.ID, unknownPrecondition.ID, noTransfer.ID,
	}, id)
}
