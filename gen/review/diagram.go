package review

import (
	"cmp"
	"slices"
	"strings"

	"disclosegen/spec/reach"
	"disclosegen/templates/guard/policy"
)

// diagram is the ways through an open call, and how any of them closes. Its words
// are the review's own and the spec's names, so none of them is markup.
type diagram struct {
	rows   [][]*box // from the top, one or two to a row
	arrows []arrow
	closed *box
}

// box is what a caller does, and what they get for it.
type box struct {
	id      int
	title   string
	details []string
	place
	steps []reach.Step // that lead here
}

type arrow struct{ from, to *box }

// place tells boxes apart. Factors share a box if they work alike.
type place struct {
	level      int  // boxes are drawn in its order
	otherPhone bool // it is on the way that needs no matching number
	stage      policy.StageID
	needs      policy.Tier
	perAction  bool
}

const (
	levelDialled = iota + 1
	levelClaimed
	levelFactors // plus the rank of the tier that is granted
)

func lastStep(s reach.State) reach.Step { return s.Steps[len(s.Steps)-1] }

func placeOf(s reach.State) place {
	switch step := lastStep(s); {
	case s.Approved != nil:
		return place{level: levelFactors + int(s.Approved.Grants), needs: s.Approved.Needs, perAction: true}
	case step.Move == reach.PassesFactor:
		return place{level: levelFactors + int(s.Tier), needs: step.Factor.Needs, stage: s.Stage}
	case step.Move == reach.SaysYes, step.Move == reach.GivesIdentifier:
		return place{level: levelClaimed, otherPhone: s.MayIdentify()}
	}
	return place{level: levelDialled, otherPhone: s.MayIdentify()}
}

func (v *view) diagram() *diagram {
	type visit struct {
		state reach.State
		box   *box
	}
	d := &diagram{closed: &box{
		title:   "At any point: says no, uses up the attempts or goes idle",
		details: []string{"The call is closed for good"},
	}}
	boxes := []*box{{id: 1, title: "The call begins"}}
	boxAt, drawn := map[place]*box{}, map[arrow]bool{}
	queue := []visit{{box: boxes[0]}}
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		for _, step := range reach.Steps(v.Policy) {
			next, possible := reach.Take(v.Policy, from.state, step)
			if !possible || next.Standing == from.state.Standing && next.Approved == nil {
				continue
			}
			at := placeOf(next)
			if at.level < from.box.level {
				continue // it starts again, and gains nothing
			}
			to := boxAt[at]
			if to == nil {
				to = &box{id: len(boxes) + 1, place: at, details: v.gains(next)}
				boxAt[at], boxes = to, append(boxes, to)
				if next.Approved == nil {
					queue = append(queue, visit{next, to})
				}
			}
			if !slices.Contains(to.steps, step) {
				to.steps = append(to.steps, step)
			}
			if a := (arrow{from.box, to}); !drawn[a] {
				drawn[a], d.arrows = true, append(d.arrows, a)
			}
		}
	}
	for _, b := range boxes[1:] {
		b.title = stepsTitle(b.steps)
	}
	d.rows = inRows(boxes)
	return d
}

// inRows puts the two ways in side by side, and each factor on a row of its own.
func inRows(boxes []*box) [][]*box {
	slices.SortStableFunc(boxes, func(a, b *box) int { return cmp.Compare(a.level, b.level) })
	var rows [][]*box
	for i, b := range boxes {
		switch last := len(rows) - 1; {
		case i == 0 || b.level >= levelFactors || b.level != boxes[i-1].level:
			rows = append(rows, []*box{b})
		case b.otherPhone:
			rows[last] = append(rows[last], b)
		default:
			rows[last] = slices.Insert(rows[last], 0, b)
		}
	}
	return rows
}

// stepsTitle tells the steps that lead to a box, any one of which is enough.
func stepsTitle(steps []reach.Step) string {
	var told []string
	for i, step := range steps {
		switch {
		case i > 0 && step.Move == reach.CallsFromOwnNumber: // "any number" covers it
		case step.Move == reach.CallsFromOtherNumber && !slices.Contains(steps, reach.Step{Move: reach.CallsFromOwnNumber}):
			told = append(told, "calls from another number")
		case i > 0 && step.Move == reach.PassesFactor:
			told = append(told, step.Factor.Name)
		default:
			told = append(told, step.String())
		}
	}
	title := strings.Join(told, " or ")
	return strings.ToUpper(title[:1]) + title[1:]
}

func (v *view) gains(s reach.State) []string {
	if s.Approved != nil {
		return []string{"Tier " + v.Tiers[s.Approved.Grants] + ", for one request"}
	}
	var gains []string
	if s.Stage > 0 {
		gains = append(gains, "Stage "+v.StageName(s.Stage))
	}
	if s.Tier > 0 {
		gains = append(gains, "Tier "+v.Tiers[s.Tier])
	}
	if gains == nil {
		return []string{"Earns nothing"}
	}
	return gains
}
