package guard

import (
	"context"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// reached returns the last stage that the call has reached.
func (c *Call) reached() policy.StageID { return c.policy.StageOf(c.state.Standing) }

// Stage returns the stage whose values the call may hear: the one reached or, while a notice has
// not been heard, the one before that notice. The name question does not wait for one.
func (c *Call) Stage() policy.StageID {
	reached := c.reached()
	waiting := slices.IndexFunc(c.policy.Stages[:reached+1], c.unheard)
	if waiting < 0 {
		return reached
	}
	stage := policy.StageID(max(waiting-1, 0))
	if stage < reached && c.policy.Stages[stage+1].On == policy.OnLookup {
		stage++
	}
	return stage
}

func (c *Call) unheard(stage *policy.Stage) bool {
	_, heard := c.state.Noticed[stage.Name]
	return stage.Notice != "" && !heard
}

// NoticeDue reports whether the call has reached a stage whose notice has not been heard.
func (c *Call) NoticeDue() bool {
	return slices.ContainsFunc(c.policy.Stages[:c.reached()+1], c.unheard)
}

// Due reports whether a notice, or a stage's line, is still to be given.
func (c *Call) Due() bool {
	return slices.ContainsFunc(c.policy.Stages[:c.reached()+1], func(stage *policy.Stage) bool {
		return c.unheard(stage) || stage.Say != "" && c.mayTell(c.state.Told, stage.Name)
	})
}

// Arrival is a line that is due on reaching a stage, or a notice that a request needs.
type Arrival struct {
	Stage  string // or, for a request's notice, the key to give [Call.Heard]
	Place  string // of the line in the spec
	Text   string
	Notice bool
}

// announce returns the lines of the stages that have been reached and not yet told. A failing
// backend delays a line and does not lose it.
func (c *Call) announce(ctx context.Context) (arrivals []Arrival, err error) {
	var due []Arrival
	waits := false
	for _, stage := range c.policy.Stages[:c.reached()+1] {
		if stage.Notice != "" && c.mayTell(c.state.Noticed, stage.Name) {
			text, complete := c.fill(ctx, stage.Notice, &lineValues{holdsUp: true})
			if !complete {
				c.fail(missingValueError(stage.NoticePlace()))
			}
			due, waits = append(due, Arrival{stage.Name, stage.NoticePlace(), text, true}), waits || c.ReportsPlayback
		}
		if stage.Say != "" && c.mayTell(c.state.Told, stage.Name) && (!waits || len(stage.Say.Placeholders()) == 0) {
			due = append(due, Arrival{stage.Name, "stages." + stage.Name + ".say", c.say(ctx, stage.Say, &lineValues{arriving: true}), false})
		}
	}
	if c.loadErr != nil || len(due) == 0 {
		return nil, c.loadErr
	}
	err = c.update(ctx, func(s *callState) {
		arrivals = nil
		for _, a := range due {
			told := &s.Told
			if a.Notice {
				told = &s.Noticed
			}
			if stage, _ := c.policy.StageNamed(a.Stage); stage > c.reached() || !c.mayTell(*told, a.Stage) {
				continue
			}
			if !a.Notice || !c.ReportsPlayback {
				*told = with(*told, a.Stage, c.delivery)
			}
			if a.Text != "" {
				arrivals = append(arrivals, a)
			}
		}
	})
	for _, a := range arrivals {
		if a.Notice && err == nil && !c.ReportsPlayback {
			c.noteNotice(a, evidence.Heard)
		}
	}
	return arrivals, err
}

// mayTell reports whether a stage's line is still to be given, or was given in an
// earlier delivery of this very request, whose reply may have been lost.
func (c *Call) mayTell(told map[string]string, stage string) bool {
	by, done := told[stage]
	return !done || by != "" && by == c.delivery
}
