package project

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"disclosegen/spec"
)

// Response is an entry in a responses.yml.
type Response struct {
	Name     Name
	Skill    *Skill // whose folder holds it; nil for the root's
	Variants []Variant
}

// Variant is one wording of a response.
type Variant struct {
	Condition    Condition
	Placeholders []Mention    // in its text and its buttons
	Sets         []Assignment // by its buttons
	ButtonTool   string
}

// Mention is a placeholder in a response or an @memory token in prose.
type Mention struct {
	Field    string // as Project.Resolve takes it
	Pos      spec.Pos
	Start    spec.Pos // of the text that holds it
	Question bool     // its sentence ends with a question mark
}

var placeholder = regexp.MustCompile(`\{((?:session|memory)\.[^{}.]+\.[^{}]+|[A-Za-z_]\w*)\}`)

// Possible returns the variants that could be said in the state.
func (r *Response) Possible(state State) []Variant {
	var possible, defaults []Variant
	for _, v := range r.Variants {
		switch {
		case len(v.Condition.tokens) == 0:
			defaults = append(defaults, v)
		case v.Condition.MustHold(state):
			return append(possible, v)
		case v.Condition.CanHold(state):
			possible = append(possible, v)
		}
	}
	return append(possible, defaults...)
}

func (p *Project) readResponses(root node, skill *Skill) {
	root.get("responses").eachEntry(func(name, variants node) {
		response := &Response{Name: name.name(), Skill: skill}
		for _, variant := range variants.items() {
			response.Variants = append(response.Variants, readVariant(variant))
		}
		p.Responses[name.text()] = response
	})
}

func readVariant(n node) Variant {
	if n.is(yaml.ScalarNode) {
		return Variant{Placeholders: n.mentions(placeholder)}
	}
	v := Variant{
		Condition:    ParseCondition(n.get("condition").text()),
		Placeholders: n.get("text").mentions(placeholder),
		ButtonTool:   n.get("buttons").get("source").text(),
	}
	for _, button := range n.get("buttons").items() {
		payload := button.get("payload")
		v.Placeholders = append(v.Placeholders, button.get("title").mentions(placeholder)...)
		v.Placeholders = append(v.Placeholders, payload.mentions(placeholder)...)
		if assignment, ok := strings.CutPrefix(payload.text(), "set:"); ok {
			field, _, _ := strings.Cut(assignment, "=")
			v.Sets = append(v.Sets, Assignment{Field: Name{field, payload.pos()}})
		}
	}
	return v
}

func (n node) mentions(pattern *regexp.Regexp) []Mention {
	return n.file.mentions(pattern, n.text(), n.pos())
}

// mentions finds the pattern, whose last group is a field, in a text that starts at start.
func (f *file) mentions(pattern *regexp.Regexp, text string, start spec.Pos) []Mention {
	matches := pattern.FindAllStringSubmatchIndex(text, -1)
	if len(matches) == 0 {
		return nil
	}
	c := f.cursor(start.Line, start.Column)
	mentions := make([]Mention, len(matches))
	ended, sentenceEnd := text+".", -1
	for i, m := range matches {
		pos, found := c.find(text[m[0]:m[1]])
		if !found {
			pos = start
		}
		if sentenceEnd < m[1] {
			sentenceEnd = m[1] + strings.IndexAny(ended[m[1]:], ".!?")
		}
		question := strings.HasPrefix(text[sentenceEnd:], "?")
		mentions[i] = Mention{Field: text[m[len(m)-2]:m[len(m)-1]], Pos: pos, Start: start, Question: question}
	}
	return mentions
}
