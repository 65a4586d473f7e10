package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"testing"
	"time"

	"disclosegen/spec/load"
	"disclosegen/templates/guard/policy"
)

// question is one request, after its records have been looked up.
type question struct {
	action   int
	held     policy.Tier
	evidence policy.Evidence
}

const questionCount = 1024

// questions returns a seeded mix. Every call holds the action's own tier, so
// that no engine gets by on its first comparison.
func questions(p *policy.Policy) []question {
	random := rand.New(rand.NewPCG(1, 2))
	sources := []policy.Source{policy.SourceDated, policy.SourceDated, policy.SourceStated, policy.SourceUndated}
	list := make([]question, questionCount)
	for i := range list {
		q := &list[i]
		q.action, q.held = random.IntN(len(p.Actions)), policy.Tier(2+random.IntN(2))
		for range p.Actions[q.action].Inputs {
			q.evidence.Inputs = append(q.evidence.Inputs, policy.InputEvidence{
				Source: sources[random.IntN(len(sources))],
				Age:    time.Duration(random.IntN(60*24)-24) * time.Hour,
			})
		}
	}
	return list
}

func policyOf(actions int) *policy.Policy {
	s, findings := load.Source("large.cue", []byte(largeSpec(10, actions)))
	if s == nil {
		log.Panic(findings)
	}
	return s.Policy
}

// engines returns the guard and its peers, each ready to answer question i.
func engines(p *policy.Policy) (ours, cel func(i int) int, cedarAllows func(i int) bool, err error) {
	list := questions(p)
	ours = func(i int) int { return int(p.Actions[list[i].action].Decide(list[i].held, &list[i].evidence).Ruling) }
	cel, cedarAllows = celEngine(p, list), cedarEngine(p, list)
	rulings := map[int]bool{}
	for i := range list {
		want := ours(i)
		rulings[want] = true
		if cel(i) != want || cedarAllows(i) != (want == int(policy.Allow)) {
			return nil, nil, nil, fmt.Errorf("on %+v the guard says %d, cel-go %d and cedar-go %v", list[i], want, cel(i), cedarAllows(i))
		}
	}
	if len(rulings) != 4 {
		return nil, nil, nil, fmt.Errorf("the questions reach only the rulings %v", rulings)
	}
	return ours, cel, cedarAllows, nil
}

func benchDecision(workspace) {
	header("Actions", "Guard", "Allocations", "cel-go", "cel-go ÷ guard", "cedar-go", "cedar-go ÷ guard")
	for _, actions := range []int{6, 500} {
		ours, cel, cedar, err := engines(policyOf(actions))
		check(err)
		ns := medians(7, timeEach(ours), timeEach(cel), timeEach(cedar))
		allocations := testing.AllocsPerRun(questionCount, func() { ours(0) })
		row(fmt.Sprint(actions), fmt.Sprintf("%.1f ns", ns[0]), fmt.Sprint(allocations),
			fmt.Sprintf("%.0f ns", ns[1]), ratio(ns[1], ns[0]), fmt.Sprintf("%.0f ns", ns[2]), ratio(ns[2], ns[0]))
	}
}

// timeEach returns a measurement of the nanoseconds that one call takes.
func timeEach[T any](call func(i int) T) func() float64 {
	return func() float64 {
		start, calls := time.Now(), 0
		for ; time.Since(start) < 300*time.Millisecond; calls += questionCount {
			for i := range questionCount {
				call(i)
			}
		}
		return float64(time.Since(start)) / float64(calls)
	}
}
