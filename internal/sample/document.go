package sample

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readDocument returns the one YAML document in a file, or an empty node if it has none.
func readDocument(name string, data []byte) (*yaml.Node, error) {
	data, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text := plainSpaces.Replace(string(data))
	var root, more yaml.Node
	documents := yaml.NewDecoder(strings.NewReader(text))
	for _, document := range []*yaml.Node{&root, &more} {
		if err := documents.Decode(document); err != nil && !errors.Is(err, io.EOF) {
			return nil, explain(name, text, err)
		}
	}
	if len(more.Content) > 0 && !child(more.Content[0], "").empty() {
		return nil, fmt.Errorf("%s:%d:%d: a sample is one YAML document; remove this ---", name, more.Line, more.Column)
	}
	return &root, nil
}

// plainSpaces mends text that was pasted from a web page or a word processor. YAML takes their spaces for letters.
var plainSpaces = strings.NewReplacer("\u00a0", " ", "\u2007", " ", "\u202f", " ")

// explain names the cause of a syntax error, where the parser would only speak of a token.
func explain(name, text string, err error) error {
	for i, line := range strings.Split(text, "\n") {
		content := strings.TrimLeftFunc(line, unicode.IsSpace)
		switch indent := line[:len(line)-len(content)]; {
		case content != "" && strings.Contains(indent, "\t"):
			return fmt.Errorf("%s:%d:1: this line is indented with a tab, and YAML takes only spaces", name, i+1)
		case strings.HasPrefix(content, "```"):
			return fmt.Errorf("%s:%d:1: this line is Markdown, not YAML; remove each line that starts with ```", name, i+1)
		}
	}
	return fmt.Errorf("%s: %w", name, err)
}
