package talk

import (
	"context"
	"strconv"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

func (t *turn) onKeys(ctx context.Context) error {
	t.beginCallerTurn()
	t.callerIsBack()
	t.rewrite(t.event.ID, masked)
	t.dismiss(nil)
	return t.dispatch(ctx, t.readKeys(t.event.Keys))
}

var yesOrNoKeys = map[string]commandKind{"1": cmdYes, "2": cmdNo}

// readKeys returns what key presses mean at the open question.
func (t *turn) readKeys(keys string) command {
	top := t.top()
	q, key := top.frame.question(t), strings.Trim(keys, "# ")
	place, _ := strconv.Atoi(key)
	c := command{kind: cmdPause}
	switch exit := t.exitOnKey(key); {
	case q.yesOrNo && yesOrNoKeys[key] != "" && top.Digits == "":
		c.kind = yesOrNoKeys[key]
	case len(key) == 1 && place >= 1 && place <= len(q.listed) && top.Digits == "":
		c = command{kind: cmdValue, options: q.listed[place-1 : place]}
	case q.form != nil:
		c = t.readEntry(*q.form, q.expects != ExpectsInput, keys)
	case exit != nil && !t.Model.busy():
		c = command{kind: cmdExit, value: exit.Name}
	case key != "" && !t.wasCut() && !t.Model.HasTurn: // Over a line, it may be the last digit of a code coming twice.
		c.kind = cmdNoMatch
	}
	if (t.overlapsVerdict() || top.Early) && c.kind != cmdDigits && c.kind != cmdPause {
		c = command{kind: cmdBackchannel}
	}
	c.source, c.heard = fromKeys, top.heard()
	return c
}

// readEntry adds keys to the entry so far. One of known length is whole at its last digit, and any
// other at "#". "*" starts it again, except that the first in an amount is its decimal point.
func (t *turn) readEntry(form policy.Form, past bool, keys string) command {
	before := t.top().Digits
	entry, ended := before, false
	for _, key := range keys {
		switch {
		case key == '*' && form.Type.Base() == policy.TypeDecimal && entry != "" && !ended && !strings.Contains(entry, "."):
			entry += "."
		case key == '*':
			entry, ended = "", false
		case key == '#':
			ended = entry != ""
		case '0' <= key && key <= '9' && !ended:
			entry += string(key)
		}
	}
	const wholeDate = len("04231988")
	c := command{kind: cmdDigits, value: entry}
	switch length := form.Digits; {
	case entry == "" && before == "":
		c.kind = cmdPause
	case form.Type == policy.TypeDate && (ended || len(entry) == wholeDate):
		if c = t.readDate(form, entry, past); c.kind == "" {
			c.kind = cmdIncomplete
		}
	case form.Type == policy.TypeTime && ended && len(entry) > 2:
		c = command{kind: cmdValue, value: strings.Repeat("0", max(0, 4-len(entry))) + entry[:len(entry)-2] + ":" + entry[len(entry)-2:]}
	case length > 0 && len(entry) == length, length == 0 && ended:
		c = command{kind: cmdValue, value: strings.TrimSuffix(entry, ".")}
	case ended, length > 0 && len(entry) > length, len(entry) > value.MaxTextBytes:
		c.kind = cmdIncomplete
	}
	c.words = entry
	return c
}
