package check

import (
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec/words"
)

// missingWords lists the words that can be said, and are neither built in nor written.
func (c *checker) missingWords() []string {
	_, lacking := words.For(c.Language)
	unsaid := c.unsaidWords()
	return slices.DeleteFunc(lacking, func(word string) bool { return slices.Contains(unsaid, word) || c.Written("words", word) })
}

// unsaidWords lists the words that no call can hear, in a language other than English.
func (c *checker) unsaidWords() (unsaid []string) {
	u := c.usage()
	chooses := u.inputs || len(c.Roles) > 0
	for list, said := range map[string]bool{
		"done_before_another":            false, // done_then stands in for it
		"ask_part":                       false, // a part has no label
		"and":                            u.spoken[policy.TypeList],
		"none":                           u.spoken[policy.TypeList] || u.leftOut,
		"decimal_mark group_mark":        u.spoken[policy.TypeDecimal],
		"date months":                    u.spoken[policy.TypeDate] || u.irreversible,
		"on_file":                        u.onFile,
		"request_is value_is list_is":    u.labels,
		"read_again yes_or_no change_it": u.readBack,

		"just_now minutes_ago hours_ago on_date read_back_first reference":           u.irreversible,
		"earlier earlier_pending same_pending stale_pending again done_then settled": u.irreversible,

		"or which did_you_mean press_choice": chooses,
		"not_valid":                          u.inputs,
		"nth not_found":                      u.records,
		"one_of":                             u.values,
		"at_least at_most":                   u.asked[policy.TypeInt] || u.asked[policy.TypeDecimal],
		"earliest latest":                    u.asked[policy.TypeDate] || u.asked[policy.TypeTime],
		"letter_by_letter key_date":          c.Compares(),
		"month_by_name":                      u.secretDate,
		"another_way":                        len(c.Factors) > 1 || slices.ContainsFunc(c.Factors, func(f *policy.Factor) bool { return f.Of != nil }),
		"no_person":                          c.Handoff == nil,
		"ask_for_person":                     c.Handoff != nil,
		"putting_through":                    c.Handoff != nil && (!c.Written("handoff", "say") || len(c.Handoff.Say.Placeholders()) > 0),
		"go_on":                              slices.ContainsFunc(c.Stages, func(s *policy.Stage) bool { return s.Notice != "" }) || slices.ContainsFunc(c.Actions, (*policy.Action).HasNotices),
		"quote_changed":                      slices.ContainsFunc(c.Actions, func(a *policy.Action) bool { return a.Quoted }),
		"yourself acting_for nobody_else":    len(c.Roles) > 0,
	} {
		if !said {
			unsaid = append(unsaid, strings.Fields(list)...)
		}
	}
	return unsaid
}

// usage is what a spec has that takes words of its own.
type usage struct {
	spoken, asked map[policy.Type]bool // the base types of all values that are said, and of inputs

	inputs, records, values, leftOut, onFile   bool
	irreversible, readBack, labels, secretDate bool
}

func (c *checker) usage() usage {
	u := usage{spoken: map[policy.Type]bool{}, asked: map[policy.Type]bool{}}
	says := func(t policy.Type, label string) {
		u.spoken[t.Base()] = true
		u.labels = u.labels || label != ""
	}
	for _, f := range c.Fields {
		if f.Speak != policy.Never {
			says(f.Type, f.Label)
		}
	}
	for _, r := range c.Records {
		for _, form := range r.Types {
			says(form.Type, "")
		}
	}
	questions := c.IdentifierQuestions()
	for _, f := range c.Factors {
		questions = slices.Concat(questions, f.Questions())
		u.readBack = u.readBack || f.PerAction
	}
	u.secretDate = slices.ContainsFunc(questions, func(q *policy.Question) bool { return q.Type == policy.TypeDate })
	for _, a := range c.Actions {
		u.irreversible = u.irreversible || a.Irreversible
		u.labels = u.labels || a.Label != ""
		for _, q := range a.Quote {
			says(q.Type, q.Label)
		}
		for _, r := range a.Returns {
			says(r.Type, r.Label)
			if r.Many {
				says(policy.TypeList, "")
			}
		}
		for _, in := range a.Inputs {
			says(in.Type, in.Label)
			u.inputs, u.asked[in.Type.Base()] = true, true
			u.values = u.values || in.Values != nil
			u.leftOut = u.leftOut || in.Optional
			if in.Record != "" {
				u.records = true
				u.onFile = u.onFile || in.Label != "" || !c.Written("records", in.Record, "on_file")
			}
		}
	}
	u.readBack = u.readBack || u.irreversible || u.records
	return u
}
