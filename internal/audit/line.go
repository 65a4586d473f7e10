package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"disclosegen/guard/evidence"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

// line is one line of a log. If it has neither an entry nor a fault, it is some other line.
// The exported fields are those that an [overflow] stores.
type line struct {
	*evidence.Entry
	Pos   spec.Pos
	other string        // What kind of line it is, if it is not an entry.
	fault *spec.Finding // Why it is no evidence, although it claims to be.
}

// The kinds of line that are not entries.
const (
	otherFailure = "failures of the store or the backend"
	otherRelease = "decisions of an earlier release, which are not signed"
	otherProgram = "lines that are not part of the decision log"
)

// appendLine decodes a line. It adds several if newlines were lost, as in a crash or between two files that were joined.
func appendLine(lines []line, text []byte, pos spec.Pos, keys []*evidence.Key) []line {
	switch {
	case bytes.Contains(text, []byte(evidence.Message)):
	case bytes.Contains(text, []byte("disclosure failure")):
		return append(lines, line{other: otherFailure})
	case bytes.Contains(text, []byte("disclosure decision")):
		return append(lines, line{other: otherRelease})
	default:
		return append(lines, line{other: otherProgram})
	}
	entries := entriesIn(text)
	if len(entries) == 0 {
		return append(lines, line{fault: new(ruleUnreadableLine.At(pos, "this line lacks its entry: it is cut off, or was not saved as one line"))})
	}
	for _, data := range entries {
		lines = append(lines, readEntry(data, pos, keys))
	}
	return lines
}

// entriesIn finds the entries in a line from slog's JSON handler, or from one of its text handlers,
// which quote them. Each may have other text after it.
func entriesIn(text []byte) (entries [][]byte) {
	if parts := bytes.Split(text, []byte(`"`+evidence.Attr+`":`)); len(parts) > 1 {
		return parts[1:]
	}
	if inner := wrappedLine(text); inner != nil {
		return entriesIn(inner)
	}
	for rest := string(text); ; {
		_, after, found := strings.Cut(rest, evidence.Attr+"=")
		if !found {
			return entries
		}
		// A value that is cut off gives an empty entry, which is reported as that.
		quoted, _ := strconv.QuotedPrefix(after)
		unquoted, _ := strconv.Unquote(quoted)
		entries, rest = append(entries, []byte(unquoted)), after[len(quoted):]
	}
}

// wrappedLine returns the gate's line from within a JSON record that holds it as a string, as Docker's and journald's do.
func wrappedLine(text []byte) []byte {
	var record map[string]any
	_ = json.Unmarshal(text, &record) // A line of any other form wraps nothing.
	for _, v := range record {
		if inner, _ := v.(string); strings.Contains(inner, evidence.Message) && strings.Contains(inner, evidence.Attr) {
			return []byte(inner)
		}
	}
	return nil
}

// readEntry decodes an entry, and checks its signature.
func readEntry(data []byte, pos spec.Pos, keys []*evidence.Key) line {
	entry, err := decode(data)
	if err != nil {
		return line{fault: new(ruleUnreadableLine.At(pos, "this entry cannot be read: %v", err))}
	}
	if !slices.ContainsFunc(keys, func(k *evidence.Key) bool { return k.Signed(entry) }) {
		return line{fault: new(ruleChangedLine.At(pos, "this entry was changed, or was signed with another key"))}
	}
	return line{Entry: entry, Pos: pos}
}

// decode reads the entry that data starts with. The signature covers only what is decoded, so the JSON must
// mean nothing else to another reader, as it would with a key that is unknown, repeated or in another case.
func decode(data []byte) (*evidence.Entry, error) {
	entry := &evidence.Entry{}
	d := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(d)
	d.Reset(bytes.NewBuffer(data))
	err := json.UnmarshalDecode(d, entry, json.RejectUnknownMembers(true))
	switch syntax, _ := errors.AsType[*jsontext.SyntacticError](err); {
	case err == nil:
		return entry, nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("it is cut off")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return nil, fmt.Errorf("the key %s is given twice", prose.Quote(syntax.JSONPointer.LastToken()))
	case errors.Is(err, json.ErrUnknownName):
		return nil, fmt.Errorf("the key %s is unknown", prose.Quote(d.StackPointer().LastToken()))
	}
	return nil, errors.New("it is not valid JSON, or a value has the wrong type")
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}
