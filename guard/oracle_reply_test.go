package guard_test

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

// check says why a turn cannot have taken a call from one state to the other.
func (o *oracle) check(from, to state, turn spectest.Turn) error {
	if err := o.checkCodes(to, turn); err != nil {
		return err
	}
	if turn.Op.Kind == spectest.OpAction {
		to.spent = from.spent
		if err := o.checkAction(to, turn); err != nil {
			return err
		}
	} else if len(turn.Deeds) > 0 {
		return errors.New("something was done with no request")
	}
	reply := turn.Reply
	if reply.Error != "" {
		if !reflect.DeepEqual(reply, spectest.Reply{Error: "unavailable", Body: reply.Body}) || strings.Contains(reply.Body, "private") {
			return errors.New("an error carries more than its code")
		}
		return nil
	}
	return errors.Join(o.checkStanding(to, reply), o.checkWords(to, turn), o.checkMemory(to, turn), o.checkField(to, turn))
}

func (o *oracle) checkStanding(s state, reply spectest.Reply) error {
	stage := "always"
	if rank := o.stageOf(s); rank > 0 {
		stage = o.spec.Stages[rank].Name
	}
	if reply.Stage != "" && (reply.Stage != stage || reply.Tier != o.spec.Tiers[s.tier] || reply.Closed == s.open) {
		return errors.New("the stage, the tier or the closing is not what was earned")
	}
	if !s.open && (reply.Next != "" || reply.Ask != "" || reply.Result == guard.ResultOK && reply.Spoken == "") {
		return errors.New("a closed call goes on")
	}
	return nil
}

// marker returns what gives a value away when it is spoken, or "" if nothing does.
func marker(v any) string {
	switch v := v.(type) {
	case string:
		if strings.HasPrefix(v, "text") {
			return v
		}
	case int:
		if v > 1e6 {
			return strconv.Itoa(v)
		}
	case value.Decimal:
		if whole, places, _ := strings.Cut(v.String(), "."); len(places) > 2 {
			return places
		} else if len(whole) > 6 {
			return whole
		}
	case value.Date:
		if year := v.Time().Year(); year > 5000 {
			return strconv.Itoa(year)
		}
	case []string:
		return v[0]
	}
	return ""
}

var groupedMillions = regexp.MustCompile(`\b(\d)[,. ](\d{3})[,. ](\d{3})\b`)

// ungrouped lets the marker of an amount be found, whatever marks its language puts between thousands.
func ungrouped(spoken string) string { return groupedMillions.ReplaceAllString(spoken, "$1$2$3") }

// checkWords looks for unearned values in all that the caller or the model gets.
func (o *oracle) checkWords(s state, turn spectest.Turn) error {
	reply := turn.Reply
	words := ungrouped(fmt.Sprint(reply.Say, reply.Ask, " ", reply.Name, " ", reply.Spoken, " ", reply.Returns))
	if strings.Contains(fmt.Sprint(reply.Say, reply.Ask), "{") {
		return errors.New("a placeholder was said")
	}
	var unearned []string
	for _, c := range o.world.Customers {
		for _, f := range o.spec.Fields {
			if c != s.customer || o.stageOf(s) < int(f.Speak) {
				unearned = append(unearned, marker(c.Profile[f.Name]))
			}
		}
		for kind, held := range c.Records {
			for _, one := range held {
				unearned = append(unearned, spectest.Markers(o.spec.Record(kind), one.Parts)...)
			}
		}
	}
	for action, returns := range o.world.Returns {
		for _, v := range returns {
			if len(turn.Deeds) == 0 || turn.Deeds[0].Action != action {
				unearned = append(unearned, marker(v))
			}
		}
	}
	for _, v := range unearned {
		if v != "" && strings.Contains(words, v) && !strings.Contains(fmt.Sprint(turn.Op.Inputs), v) {
			return fmt.Errorf("%s is given out", v)
		}
	}
	if turn.Op.Kind == spectest.OpResponse && o.stageOf(s) < int(byName(o.spec.Responses, turn.Op.Response).Stage) &&
		strings.Contains(words, "Line reply") {
		return errors.New("a response is said before its stage")
	}
	return nil
}

func (o *oracle) valueOf(s state, f *policy.Field) any {
	switch {
	case f.IsFact():
		return o.world.Facts[f.Name]
	case s.customer == nil:
		return nil
	}
	return s.customer.Profile[f.Name]
}

func (o *oracle) checkMemory(s state, turn spectest.Turn) error {
	hasMemory := !slices.Contains([]spectest.Kind{spectest.OpField, spectest.OpResponse, spectest.OpReadBack, spectest.OpAction}, turn.Op.Kind)
	for _, f := range o.spec.Fields {
		got, given := turn.Reply.Memory[f.Name]
		due := hasMemory && o.stageOf(s) >= int(f.Memory) && o.valueOf(s, f) != nil
		if given && (!due || got.Masked != f.Masked || !strings.Contains(ungrouped(got.Spoken), marker(o.valueOf(s, f)))) || due && !given && !turn.Failed {
			return fmt.Errorf("memory is wrong about %s", f.Name)
		}
	}
	return nil
}

func (o *oracle) checkField(s state, turn spectest.Turn) error {
	if turn.Op.Kind != spectest.OpField {
		return nil
	}
	f := byName(o.spec.Fields, turn.Op.Field)
	due := o.stageOf(s) >= int(f.Speak) && o.valueOf(s, f) != nil
	if due != (turn.Reply.Spoken != "") || due && !strings.Contains(ungrouped(turn.Reply.Spoken), marker(o.valueOf(s, f))) {
		return errors.New("the field is wrongly given or withheld")
	}
	return nil
}

func (o *oracle) checkCodes(s state, turn spectest.Turn) error {
	for _, code := range turn.Codes {
		f := byName(o.spec.Factors, code.Factor)
		if s.customer == nil || s.customer.ID != code.Customer || s.asked || s.tier < int(f.Needs) {
			return errors.New("a code went out too early")
		}
		if to := f.SentTo; to != nil && !slices.ContainsFunc(s.customer.Records[to.Record], func(one policy.OnFile) bool {
			return slices.Equal(one.Parts, code.To) && oldEnough(one.Since, turn.At, to.CoolingOff)
		}) {
			return errors.New("a code went to a record that is too recent, or is not on file")
		}
	}
	return nil
}

func oldEnough(since, now time.Time, age time.Duration) bool {
	if since.IsZero() {
		return age == 0
	}
	return !since.Add(age).After(now)
}
