package review

import (
	"cmp"
	"slices"
	"strings"

	"disclosegen/spec"
)

// diagram is the ways through an open call, and how any of them closes. Its words
// are the review's own and the spec's names, so none of them is markup.
type diagram struct {
	rows   [][]*box // from the top, one or two to a row
	arrows []arrow
	closed *box
}

// box is what a caller does, and what that earns.
type box struct {
	id      int
	title   string
	details []string
	place
	steps []spec.Step // that lead here
}

type arrow struct{ from, to *box }

// place tells boxes apart. Factors share a box if they work alike.
type place struct {
	level      int  // boxes are drawn in its order
	otherPhone bool // it is on the way that needs no matching number
	stage      *spec.Stage
	needs      *spec.Tier
	perAction  bool
}

const (
	levelDialled = iota + 1
	levelClaimed
	levelFactors // plus the rank of the tier that is granted
)

func lastStep(s spec.State) spec.Step { return s.Steps[len(s.Steps)-1] }

func placeOf(s spec.State) place {
	switch step := lastStep(s); {
	case s.Approved != nil:
		return place{level: levelFactors + s.Approved.Grants.Rank, needs: s.Approved.Needs, perAction: true}
	case step.Move == spec.PassesFactor:
		return place{level: levelFactors + s.Tier.Rank, needs: step.Factor.Needs, stage: s.Stage}
	case step.Move == spec.SaysYes, step.Move == spec.GivesIdentifier:
		return place{level: levelClaimed, otherPhone: s.Standing.MayIdentify()}
	}
	return place{level: levelDialled, otherPhone: s.Standing.MayIdentify()}
}

func (v *view) diagram() *diagram {
	type visit struct {
		state spec.State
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
		for _, step := range v.search.Steps() {
			next, possible := v.search.Take(from.state, step)
			if !possible || next.Standing == from.state.Standing && next.Approved == nil {
				continue
			}
			at := placeOf(next)
			if at.level < from.box.level {
				continue // it starts again, and earns nothing by that
			}
			to := boxAt[at]
			if to == nil {
				to = &box{id: len(boxes) + 1, place: at, details: earned(next)}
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
		b.title = deed(b.steps)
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

// deed tells the steps that lead to a box, any one of which is enough.
func deed(steps []spec.Step) string {
	var told []string
	for i, step := range steps {
		switch {
		case i > 0 && step.Move == spec.CallsFromOwnNumber: // "any number" covers it
		case step.Move == spec.CallsFromOtherNumber && !slices.Contains(steps, spec.Step{Move: spec.CallsFromOwnNumber}):
			told = append(told, "calls from another number")
		case i > 0 && step.Move == spec.PassesFactor:
			told = append(told, step.Factor.Name)
		default:
			told = append(told, step.String())
		}
	}
	title := strings.Join(told, " or ")
	return strings.ToUpper(title[:1]) + title[1:]
}

func earned(s spec.State) []string {
	if s.Approved != nil {
		return []string{"Tier " + s.Approved.Grants.Name + ", for one request"}
	}
	var gains []string
	if s.Stage.Rank > 0 {
		gains = append(gains, "Stage "+s.Stage.Name)
	}
	if s.Tier.Rank > 0 {
		gains = append(gains, "Tier "+s.Tier.Name)
	}
	if gains == nil {
		return []string{"Earns nothing"}
	}
	return gains
}
