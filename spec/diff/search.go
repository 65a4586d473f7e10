package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

// search looks for requests on which two actions differ. It chooses an option for
// each axis, and multiplies only the axes that some rule joins.
type search struct {
	axes       []*axis
	more, less side
	given      Case  // what holds whatever is chosen
	chosen     []int // an index into each axis's options, or open
	tries      int
}

const open = -1

// maxTries bounds a search of rows that are too entangled, which then fails closed.
var maxTries = 500_000

// side is an action under one spec.
type side struct {
	judge
	rules []*rule
	on    map[int][]*rule // The rules that depend on each axis.
}

// demand is what a side's rules must make of a request.
type demand struct {
	*side
	hasCustomer bool
	meets       func(ruling) bool
}

func (s *side) allowing(held policy.Tier, hasCustomer bool) demand {
	return demand{s, hasCustomer, func(r ruling) bool { return r.needs <= held }}
}

func (c *comparison) newSearch(a, other *policy.Action) *search {
	other = cmp.Or(other, &policy.Action{})
	s := &search{axes: c.axes(a, other), given: Case{Today: c.today}}
	s.chosen = slices.Repeat([]int{open}, len(s.axes))
	s.more, s.less = s.newSide(judge{c.more, a}), s.newSide(judge{c.less, other})
	return s
}

func (s *search) newSide(j judge) side {
	one := side{judge: j, on: map[int][]*rule{}}
	add := func(input int, row *policy.When, subjects []policy.Subject) {
		r := &rule{judge: j, input: input, row: row, rulings: map[string]ruling{}}
		for _, x := range s.axes {
			for _, input := range x.follows {
				if slices.ContainsFunc(subjects, x.varies) {
					subjects = append(subjects, policy.Subject{Input: input})
				}
			}
		}
		for i, x := range s.axes {
			if slices.ContainsFunc(subjects, x.varies) {
				r.axes, one.on[i] = append(r.axes, i), append(one.on[i], r)
			}
		}
		one.rules = append(one.rules, r)
	}
	for i, x := range s.axes {
		if name := x.subject.Input; name != "" && !strings.Contains(name, ".") {
			add(i, nil, append(boundSubjects(j.action.Input(name)), x.subject))
		}
	}
	for _, w := range j.action.When {
		add(open, w, w.Test.Subjects())
	}
	return one
}

func (s *search) option(axis int) *option { return s.axes[axis].options[s.chosen[axis]] }

func (s *search) decided(r *rule) bool {
	return !slices.ContainsFunc(r.axes, func(i int) bool { return s.chosen[i] == open })
}

func (s *search) exhausted() bool { return s.tries > maxTries }

// caseOf joins the options that are chosen for some axes, and their words.
func (s *search) caseOf(axes []int) (c Case, words string) {
	c = Case{Inputs: map[string]any{}, Values: map[string]any{}, Today: s.given.Today}
	for _, i := range axes {
		if s.chosen[i] == open {
			continue
		}
		o := s.option(i)
		maps.Copy(c.Inputs, o.Inputs)
		maps.Copy(c.Values, o.Values)
		c.Records = append(c.Records, o.Records...)
		said := o.words
		if o.derive != nil {
			said = o.derive(&c)
		}
		if ordinaryRecord := len(axes) > 1 && s.axes[i].record != "" && s.chosen[i] == 0; said != "" && !ordinaryRecord {
			words += " " + said
		}
	}
	maps.Copy(c.Values, s.given.Values)
	c.Records = append(c.Records, s.given.Records...)
	return c, words
}

// try gives an axis each option that meets the demands, and calls accept for each. It stops when accept returns true.
func (s *search) try(axis int, demands []demand, accept func() bool) bool {
	for s.chosen[axis] = range s.axes[axis].options {
		s.tries++
		if s.exhausted() {
			break
		}
		if !slices.ContainsFunc(demands, func(d demand) bool { return s.fails(d, axis) }) && accept() {
			return true
		}
	}
	s.chosen[axis] = open
	return false
}

func (s *search) fails(d demand, axis int) bool {
	return slices.ContainsFunc(d.on[axis], func(r *rule) bool { return s.decided(r) && !d.meets(s.ruling(r, d.hasCustomer)) })
}

// fill gives each of the axes an ordinary option. Each group that rules join meets
// all the demands if it can, and else the first few that are required.
func (s *search) fill(axes []int, demands []demand, required int) bool {
	for rest := axes; len(rest) > 0; {
		var group []int
		group, rest = joined(rest, demands)
		meet := func(demands []demand) bool {
			return s.try(group[0], demands, func() bool { return !s.option(group[0]).nearMiss && s.fill(group[1:], demands, len(demands)) })
		}
		if !meet(demands) && (required == len(demands) || !meet(demands[:required])) {
			s.reopen(axes)
			return false
		}
	}
	return true
}

func (s *search) reopen(axes []int) {
	for _, i := range axes {
		s.chosen[i] = open
	}
}

// joined splits axes into those that rules join to the first, and the rest.
func joined(axes []int, demands []demand) (group, rest []int) {
	group, rest = []int{axes[0]}, slices.Clone(axes[1:])
	for n := 0; n < len(group); n++ {
		for _, d := range demands {
			for _, r := range d.on[group[n]] {
				for _, i := range r.axes {
					if at := slices.Index(rest, i); at >= 0 {
						group, rest = append(group, i), slices.Delete(rest, at, at+1)
					}
				}
			}
		}
	}
	return group, rest
}

// request is an option for each axis.
type request struct {
	Case
	unsupported bool // The request has an input that less cannot pass to the backend.
}

// complete returns a request with the options chosen so far, or nil if none meets the required demands.
func (s *search) complete(required int, demands ...demand) *request {
	var all, unchosen []int
	for i := range s.axes {
		all = append(all, i)
		if s.chosen[i] == open {
			unchosen = append(unchosen, i)
		}
	}
	if !s.fill(unchosen, demands, required) {
		return nil
	}
	defer s.reopen(unchosen)
	c, _ := s.caseOf(all)
	return &request{c, slices.ContainsFunc(all, func(i int) bool { return s.option(i).unsupported })}
}

// failure is one way in which a request fails a rule. Requests that fail in the same way are one change.
type failure struct{ key, aspect string }

// gains looks for requests that more allows and less does not. It reports one for each failure that
// is not yet in seen, with words that say what sets that request apart from an ordinary one.
func (s *search) gains(more, less demand, seen map[failure]bool, report func(r *request, way failure, words string)) {
	var choose func(target *rule, axes []int)
	choose = func(target *rule, axes []int) {
		switch blocked := s.ruling(target, less.hasCustomer); {
		case less.meets(blocked):
		case len(axes) > 0:
			s.try(axes[0], []demand{more}, func() bool { choose(target, axes[1:]); return false })
		default:
			if way := s.failureOf(target, blocked); !seen[way] {
				if r := s.complete(1, more, less); r != nil {
					seen[way] = true
					_, words := s.caseOf(target.axes)
					report(r, way, words)
				}
			}
		}
	}
	for _, target := range less.rules {
		choose(target, target.axes)
	}
}

// failureOf returns the way in which the chosen options fail a rule.
func (s *search) failureOf(r *rule, blocked ruling) failure {
	switch {
	case r.row == nil && s.option(r.input).nearMiss:
		return failure{path("inputs", s.axes[r.input].subject.Input), s.option(r.input).aspect}
	case blocked.valid:
		return failure{key: blocked.key}
	default:
		return failure{blocked.key, s.option(r.input).aspect}
	}
}
