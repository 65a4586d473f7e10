package guard

import (
	"slices"
	"strconv"
	"strings"
)

// words is how values are spoken in the spec's language.
type words struct {
	Yes, No, And, None     string
	DecimalMark, GroupMark string
	Date                   string // with {day}, {month} and {year}
	Months                 []string
	Reference              string // the sentence that gives {reference}
}

// speak returns a value as a person would say it.
func (w *words) speak(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case int:
		return strconv.Itoa(v) // ungrouped, since it may be a year
	case bool:
		if v {
			return w.Yes
		}
		return w.No
	case Decimal:
		return w.speakDecimal(v)
	case Date:
		return w.speakDate(v)
	case []string:
		return w.speakList(v)
	case parts:
		return strings.Join(slices.DeleteFunc(slices.Clone(v), blank), ", ")
	}
	return w.None
}

func (w *words) speakDecimal(d Decimal) string {
	whole, places, _ := strings.Cut(d.String(), ".")
	for i := len(whole) - 3; i > 0 && whole[i-1] != '-'; i -= 3 {
		whole = whole[:i] + w.GroupMark + whole[i:]
	}
	return whole + w.DecimalMark + places
}

func (w *words) speakDate(d Date) string {
	year, month, day := d.Time().Date()
	if len(w.Months) < int(month) {
		return d.String() // a language with no months is allowed while no line says a date
	}
	return strings.NewReplacer(
		"{day}", strconv.Itoa(day), "{month}", w.Months[month-1], "{year}", strconv.Itoa(year),
	).Replace(w.Date)
}

func (w *words) speakList(items []string) string {
	switch last := len(items) - 1; last {
	case -1:
		return w.None
	case 0:
		return items[0]
	default:
		return strings.Join(items[:last], ", ") + " " + w.And + " " + items[last]
	}
}
