package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"disclosegen/generated/bank"
)

// phone does what an agent's tools do, and prints the call. It keeps its first
// error, so that a call reads as a script.
type phone struct {
	ctx     context.Context
	svc     *bank.Service
	out     io.Writer
	call    *bank.Call
	replies []string // what the caller will say to the next questions
	held    string   // the model's memory when it was last printed
	err     error
}

func (p *phone) keep(err error) { p.err = cmp.Or(p.err, err) }

func (p *phone) dial(who, number string) {
	if p.call != nil {
		p.endTurn()
		fmt.Fprintln(p.out)
	}
	fmt.Fprintf(p.out, "== %s\n", who)
	call, err := p.svc.Begin(p.ctx, who, number)
	p.keep(err)
	p.call, p.held = call, ""
	p.tell(call.Greet(p.ctx))
}

func (p *phone) answer(words string, answer bank.Answer) {
	p.hear(words)
	p.tell(p.call.Answer(p.ctx, answer))
}

func (p *phone) askBalance(words string, replies ...string) {
	p.hear(words)
	p.replies = replies
	balance, err := p.call.Verified().Balance(p.ctx)
	if errors.Is(err, bank.ErrWithheld) {
		if !p.stepUp(bank.Goal{Stage: bank.StageVerified}) {
			return
		}
		balance, err = p.call.Verified().Balance(p.ctx)
	}
	p.keep(err)
	p.say("Your balance is " + balance + ".")
}

func (p *phone) reissue(words string, in bank.ReissueCardInput, replies ...string) {
	p.hear(words)
	p.replies = replies
	outcome, err := p.call.ReadBack(p.ctx, in)
	p.keep(err)
	p.say(outcome.Say)
	p.hear("Yes.")
	for p.err == nil {
		outcome, err = p.call.ReissueCard(p.ctx, in)
		p.keep(err)
		p.say(outcome.Say)
		if outcome.Result != bank.ResultStepUpRequired || !p.stepUp(bank.Goal{Tier: outcome.Needs, Request: in}) {
			return
		}
	}
}

// stepUp asks what the guard says to ask, and reports whether the goal was met.
func (p *phone) stepUp(goal bank.Goal) bool {
	status := p.tell(p.call.StepUp(p.ctx, goal))
	for status.Next != "" && len(p.replies) > 0 {
		reply := p.replies[0]
		p.replies = p.replies[1:]
		p.hear(reply)
		if status.Next == bank.PromptIdentifier {
			status = p.tell(p.call.Identify(p.ctx, reply))
		} else {
			status = p.tell(p.call.Verify(p.ctx, status.Choices[0], reply))
		}
		if status.Next == "" && !status.Closed {
			status = p.tell(p.call.StepUp(p.ctx, goal))
		}
	}
	return status.Result == bank.ResultOK
}

func (p *phone) tell(status bank.Status, err error) bank.Status {
	p.keep(err)
	p.say(strings.Join(append(status.Say, status.Ask), " "))
	return status
}

func (p *phone) say(words string) {
	if words = strings.TrimSpace(words); words != "" {
		fmt.Fprintln(p.out, "agent: ", words)
	}
}

func (p *phone) hear(words string) {
	p.endTurn()
	fmt.Fprintln(p.out, "caller:", words)
}

// endTurn prints what the model holds.
func (p *phone) endTurn() {
	held := p.memory()
	if held == p.held {
		fmt.Fprintln(p.out, "        [model: no change]")
		return
	}
	p.held = held
	fmt.Fprintf(p.out, "        [model: %s]\n", held)
}

func (p *phone) memory() string {
	memory, err := p.call.Memory(p.ctx)
	p.keep(err)
	var held []string
	for _, name := range slices.Sorted(maps.Keys(memory)) {
		value := memory[name].Spoken
		if memory[name].Masked {
			value = "(masked)"
		}
		held = append(held, name+"="+value)
	}
	// The name in the question is in the prompt only until it is answered.
	if status, err := p.call.Status(p.ctx); err == nil && status.Next == bank.PromptConfirmation {
		name, err := p.call.Matched().CustomerName(p.ctx)
		p.keep(err)
		held = append(held, "candidate_name="+name)
	}
	return strings.Join(held, ", ")
}
