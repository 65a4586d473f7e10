package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"disclosegen/guard/evidence"
	"disclosegen/spec"
)

// line is one line of a log. If it has neither an entry nor a fault, it is some other line.
type line struct {
	*evidence.Entry
	pos   spec.Pos
	other string        // What kind of line it is, if it is not an entry.
	fault *spec.Finding // Why it is no evidence, although it claims to be.
}

// The kinds of line that are not entries.
const (
	otherFailure = "failures of the store or the backend"
	otherRelease = "decisions of an earlier release, which are not signed"
	otherProgram = "lines that are not part of the decision log"
)

// readLine decodes a line and checks its signature.
func readLine(text []byte, pos spec.Pos, keys []*evidence.Key) line {
	switch {
	case bytes.Contains(text, []byte(evidence.Message)):
	case bytes.Contains(text, []byte("disclosure failure")):
		return line{other: otherFailure}
	case bytes.Contains(text, []byte("disclosure decision")):
		return line{other: otherRelease}
	default:
		return line{other: otherProgram}
	}
	entry, err := decode(text)
	if err != nil {
		return line{fault: new(RuleUnreadableLine.At(pos, "this entry cannot be read: %v", err))}
	}
	if !slices.ContainsFunc(keys, func(k *evidence.Key) bool { return k.Signed(entry) }) {
		return line{fault: new(RuleChangedLine.At(pos, "this entry was changed, or was signed with another key"))}
	}
	return line{Entry: entry, pos: pos}
}

var errCutOff = errors.New("it is cut off")

// decode finds the entry in a line from slog's JSON handler, or from one of its text handlers, which quote it.
func decode(text []byte) (*evidence.Entry, error) {
	_, data, isJSON := bytes.Cut(text, []byte(`"`+evidence.Attr+`":`))
	if !isJSON {
		if inner := wrappedLine(text); inner != nil {
			return decode(inner)
		}
		_, rest, _ := bytes.Cut(text, []byte(evidence.Attr+"="))
		quoted, err := strconv.QuotedPrefix(string(rest))
		if err != nil {
			return nil, errCutOff
		}
		unquoted, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it.
		data = []byte(unquoted)
	}
	var entry evidence.Entry
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	err := d.Decode(&entry)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCutOff
	}
	return &entry, err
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
