package sample

import (
	"strings"
	"unicode"

	"disclosegen/guard/match"
	"disclosegen/guard/policy"
)

// directory finds a customer without looking at the others.
type directory struct {
	byID     map[string]*Customer
	byNumber map[string][]*Customer
	byAnswer map[outline][]*Customer // to each part of the identifier
}

func newDirectory() directory {
	return directory{byID: map[string]*Customer{}, byNumber: map[string][]*Customer{}, byAnswer: map[outline][]*Customer{}}
}

// outline is the same for all answers to a question that [match.Secret] takes for one.
type outline struct{ question, text string }

// outlineOf leaves out the zeros, since a date or an amount may be written with more or fewer.
func outlineOf(question, answer string) outline {
	return outline{question, strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || '1' <= r && r <= '9' {
			return r
		}
		return -1
	}, match.Key(answer))}
}

func (d directory) add(c *Customer) {
	d.byID[c.ID] = c
	d.byNumber[c.Number] = append(d.byNumber[c.Number], c)
	for question, answer := range c.Identifier {
		key := outlineOf(question, answer)
		d.byAnswer[key] = append(d.byAnswer[key], c)
	}
}

// customer returns an empty customer if there is none, as when a database outlives its sample.
func (d directory) customer(id string) *Customer {
	if c := d.byID[id]; c != nil {
		return c
	}
	return &Customer{}
}

// identified returns the customers who have each of these parts of an identifier, in the file's order.
func (d directory) identified(identifier policy.Answers) (found []*Customer) {
	var fewest []*Customer
	for question, answer := range identifier {
		candidates := d.byAnswer[outlineOf(question, answer)]
		if candidates == nil {
			return nil
		}
		if fewest == nil || len(candidates) < len(fewest) {
			fewest = candidates
		}
	}
	for _, c := range fewest {
		if right(identifier, c.Identifier) {
			found = append(found, c)
		}
	}
	return found
}
