package spectest

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"disclosegen/guard/policy"
)

// FullDrafts draws valid specs. Between them they use every key of the format but those of [ApprovalDrafts].
func FullDrafts() *rapid.Generator[*Draft] { return drafts(true) }

// Drafts draws valid specs with only the core of the format: no roles, notices, protective
// actions, questions, record labels, worked-out bounds or hand-off, and only the simplest tests.
func Drafts() *rapid.Generator[*Draft] { return drafts(false) }

func drafts(full bool) *rapid.Generator[*Draft] {
	return rapid.Custom(func(t *rapid.T) *Draft {
		d := &drafter{T: t, Draft: &Draft{Name: "sample", Service: "Sample Service"}, saved: map[string]bool{}}
		d.Notes = d.notes()
		d.Language = pick(t, "", "", "en", "de")
		d.Currency, d.TimeZone = "EUR", maybe(t, "Europe/Berlin")
		d.Lockout = Lockout{between(t, 0, 3), between(t, 0, 3), maybe(t, 10*Minute, Hour)}
		d.Idle = maybe(t, 5*Minute, 2*Hour, 40*Day)
		d.drawRecords()
		d.drawOpening()
		d.drawFactors()
		d.drawVerifications()
		d.drawFields()
		if full && oneIn(t, 4) {
			d.ServiceFrom = pick(t, d.earnedStages()...)
		}
		d.drawTexts()
		for i := range pick(t, 0, 1, 1, 2, 2, 2, 3, 3) {
			d.Actions = append(d.Actions, d.action(i))
		}
		if full {
			d.drawFeatures()
		}
		return d.Draft
	})
}

type drafter struct {
	answerFields []Field // added last, so that no text or condition uses one
	T            *rapid.T
	*Draft
	hasName bool
	yes     int             // the tier that a yes grants
	held    int             // the highest tier that a call can hold
	saved   map[string]bool // records that an action may save, which need a cooling-off wherever they are trusted
}

const nameField = "caller_name"

var (
	tierNames  = []string{"none", "low", "medium", "high", "top"}
	typeNames  = []string{"", "text", "int", "decimal", "money", "date", "bool", "list"}
	valueNames = []string{"red", "amber", "green"}
	periods    = []Duration{20 * Minute, 12 * Hour, 7 * Day, 30 * Day}
	// Rising constants of each type that can be compared.
	constants = map[string][]string{
		"int":     {"-5", "10", "500", "9000"},
		"decimal": {"0.01", "25.50", "1000", "5000.00"},
		"money":   {"0.01", "25.50", "1000", "5000.00"},
		"time":    {"08:00", "09:30", "14:00", "17:45"},
		"date":    {"1999-12-31", "2028-02-29", "2030-01-01", "2031-06-15"},
	}
)

func (d *drafter) notes() Notes {
	if !oneIn(d.T, 4) {
		return Notes{}
	}
	return Notes{About: "A sample.", Why: "For the test.", Cites: []string{"Sample policy, section 1"}}
}

func (d *drafter) key(kind string, i int) Key {
	return Key{fmt.Sprintf("%s_%c", kind, 'a'+i), d.notes()}
}

// tierFrom draws a tier of at least this rank.
func (d *drafter) tierFrom(rank int) string { return pick(d.T, d.Tiers[rank:]...) }

func (d *drafter) rank(tier string) int { return max(slices.Index(d.Tiers, tier), 0) }

// written returns the text if the language needs it, and otherwise only sometimes.
func (d *drafter) written(text string) string {
	if d.Language == "de" {
		return text
	}
	return maybe(d.T, text)
}

func (d *drafter) coolingOff(record string) Duration {
	if d.saved[record] {
		return pick(d.T, periods...)
	}
	return maybe(d.T, periods...)
}

func (d *drafter) drawRecords() {
	for i := range pick(d.T, 0, 1, 1, 2, 2) {
		r := Record{Key: d.key("item", i), Parts: maybe(d.T, []string{"line", "town"}, []string{"line", "town", "zone"})}
		if r.Parts != nil {
			r.Match = maybe(d.T, []string{"line"}, []string{"line", "town"})
		}
		r.OnFile = maybe(d.T, "the usual one")
		d.Records, d.saved[r.Name] = append(d.Records, r), oneIn(d.T, 3)
	}
}

func (d *drafter) drawOpening() {
	if oneIn(d.T, 5) {
		return
	}
	d.Stages = append(d.Stages, Stage{Notes: d.notes(), Name: "matched", On: "lookup"})
	if d.hasName = !oneIn(d.T, 6); d.hasName && !oneIn(d.T, 5) {
		stage := Stage{Notes: d.notes(), Name: "confirmed", On: "confirmation"}
		if !oneIn(d.T, 3) {
			d.yes, stage.Tier = 1, tierNames[1]
		}
		d.Stages = append(d.Stages, stage)
	}
}

// drawFactors gives the tier above a yes, and the top one, at least one factor.
func (d *drafter) drawFactors() {
	top := d.yes + between(d.T, 1, 3)
	d.Tiers = slices.Clone(tierNames[:top+1])
	attainable := slices.Clone(d.Tiers[:d.yes+1])
	for rank := d.yes + 1; rank <= top; rank++ {
		count := between(d.T, 1, 2)
		if rank > d.yes+1 && rank < top && oneIn(d.T, 4) {
			count = 0
		}
		for range count {
			f := d.factor(rank, attainable)
			if !f.PerAction {
				d.held = rank
			}
			d.Factors = append(d.Factors, f)
		}
		if d.held == rank {
			attainable = append(attainable, d.Tiers[rank])
		}
	}
}

func (d *drafter) factor(rank int, attainable []string) Factor {
	f := Factor{
		Key: d.key("proof", len(d.Factors)), Grants: d.Tiers[rank], Needs: maybe(d.T, attainable...),
		Digits: maybe(d.T, 6), Sent: oneIn(d.T, 2), PerAction: len(d.Factors) > 0 && oneIn(d.T, 3),
	}
	if f.Sent && len(d.Records) > 0 && oneIn(d.T, 2) {
		record := pick(d.T, d.Records...).Name
		f.SentTo = SentTo{record, d.coolingOff(record)}
	}
	return f
}

func (d *drafter) drawVerifications() {
	before := len(d.Stages)
	for rank := d.yes + 1; rank <= d.held; rank++ {
		if !oneIn(d.T, 3) || rank == d.held && len(d.Stages) == before {
			d.Stages = append(d.Stages, Stage{Notes: d.notes(), Name: "verified_" + d.Tiers[rank], On: "verification", Tier: d.Tiers[rank]})
		}
	}
}

// stageRank counts from "always", which is 0, to "never". An empty name is "never".
func (d *drafter) stageRank(name string) int {
	if name == "always" {
		return 0
	}
	if i := slices.IndexFunc(d.Stages, func(s Stage) bool { return s.Name == name }); i >= 0 {
		return i + 1
	}
	return len(d.Stages) + 1
}

// earnedStages are those that take more than a number match.
func (d *drafter) earnedStages() (names []string) {
	for _, stage := range d.Stages {
		if stage.On != "lookup" {
			names = append(names, stage.Name)
		}
	}
	return names
}

func (d *drafter) drawFields() {
	earned := d.earnedStages()
	if d.hasName {
		d.Fields = append(d.Fields, Field{Key: Key{nameField, d.notes()}, Speak: "matched", Memory: maybe(d.T, earned...)})
	}
	for i := range between(d.T, 1, 6) {
		f := Field{Key: d.key("detail", i), Speak: pick(d.T, slices.Concat(earned, earned, []string{"always", "never"})...)}
		f.Type, f.Values = d.typeAndValues()
		f.Label = maybe(d.T, "sample detail")
		if f.Speak == "always" {
			f.Memory = maybe(d.T, "always")
		} else if !oneIn(d.T, 3) {
			f.Memory = pick(d.T, earned...)
			f.Masked = d.stageRank(f.Memory) < d.stageRank(f.Speak) || oneIn(d.T, 6)
		}
		d.Fields = append(d.Fields, f)
	}
}

func (d *drafter) typeAndValues() (string, []string) {
	typ := pick(d.T, typeNames...)
	if typ == "" || typ == "text" {
		return typ, slices.Clone(maybe(d.T, valueNames))
	}
	return typ, nil
}

// speakable lists the fields that may be spoken at the stage of this rank.
func (d *drafter) speakable(rank int) (names []string) {
	for _, f := range d.Fields {
		if d.stageRank(f.Speak) <= rank {
			names = append(names, f.Name)
		}
	}
	return names
}

// text starts with a label, so that a test can tell which line was said, and goes
// on with some of the placeholders.
func (d *drafter) text(label string, placeholders ...string) string {
	words := []string{"Line " + strings.ReplaceAll(label, "_", " ") + "."}
	for _, name := range placeholders {
		if oneIn(d.T, 2) {
			words = append(words, "Note {"+name+"}.")
		}
	}
	return strings.Join(words, " ")
}

// withService is speakable, and the service's name if that is no secret by then.
func (d *drafter) withService(rank int) []string {
	if d.ServiceFrom != "" && d.stageRank(d.ServiceFrom) > rank {
		return d.speakable(rank)
	}
	return append(d.speakable(rank), "service")
}

func (d *drafter) drawTexts() {
	facts := d.withService(0)
	for i := range d.Stages {
		stage := &d.Stages[i]
		if stage.On == "lookup" {
			stage.Say = maybe(d.T, d.text(stage.Name, facts...))
		} else {
			stage.Say = maybe(d.T, d.text(stage.Name, d.speakable(i+1)...))
		}
	}
	for i := range d.Factors {
		d.Factors[i].Ask = d.text(d.Factors[i].Name, facts...)
	}
	d.Script = map[string]string{}
	for _, line := range policy.Lines {
		text := d.text(string(line), facts...)
		if line == policy.LineUnavailable {
			text = d.text(string(line), d.remembered("always")...)
		}
		if line == policy.LineConfirm || line == policy.LineRepeat {
			if !d.hasName {
				continue
			}
			text += " Is this {" + nameField + "}, or someone else?"
		}
		if text = d.written(text); text != "" {
			d.Script[string(line)] = text
		}
	}
	d.Words = maybe(d.T, map[string]string{"and": "plus", "group_mark": " ", "date": "{month} {day}, {year}"})
	for i := range between(d.T, 0, 2) {
		d.Responses = append(d.Responses, d.response(i))
	}
}

// remembered lists the fields that Rasa can fill in at a stage.
func (d *drafter) remembered(stage string) (names []string) {
	for _, f := range d.Fields {
		if !f.Masked && d.stageRank(f.Memory) <= d.stageRank(stage) {
			names = append(names, f.Name)
		}
	}
	return names
}

func (d *drafter) response(i int) Response {
	r := Response{Key: d.key("reply", i), Stage: pick(d.T, append(d.earnedStages(), "always")...), Rephrase: oneIn(d.T, 4)}
	r.Text, r.Otherwise = d.text(r.Name, d.remembered(r.Stage)...), d.text("otherwise", d.remembered("always")...)
	if !strings.Contains(d.Script["refused"], "{") {
		r.Otherwise = maybe(d.T, r.Otherwise)
	}
	return r
}
