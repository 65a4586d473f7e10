package diff

import (
	"fmt"
	"strconv"
	"time"

	"disclosegen/internal/prose"
)

const day = 24 * time.Hour

// some lists the start of a list that may be long.
func some(items []string) string {
	const most = 12
	if len(items) > most+1 {
		items = append(items[:most:most], fmt.Sprintf("%d more", len(items)-most))
	}
	return prose.And(items)
}

func onFileFor(age time.Duration) string {
	switch {
	case age == Undated:
		return "put on file at an unknown date"
	case age < 0:
		return "on file with a date in the future"
	}
	return "put on file " + ago(age)
}

func ago(age time.Duration) string {
	if age == 0 {
		return "a moment ago"
	}
	return prose.Duration(age) + " ago"
}

func show(value any) string {
	switch v := value.(type) {
	case nil:
		return "missing"
	case string:
		return quote(v)
	case []string:
		return quote(v[0])
	}
	return fmt.Sprint(value)
}

// maxQuoted is how many characters of a spec's own text a message repeats.
const maxQuoted = 160

// quote is how a spec's own text enters a message. Markdown relies on it.
func quote(text string) string { return strconv.Quote(prose.Clip(text, maxQuoted)) }
