package review

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard/policy"
	"disclosegen/internal/play"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
)

func TestSampleCallsOfAnySpec(t *testing.T) {
	checked := seen{}
	testenv.Check(t, 100, func(rt *rapid.T) {
		v := newView(spectest.FullDrafts().Draw(rt, "spec").Spec(rt))
		for _, call := range v.sampleCalls() {
			played, err := play.Perform(t.Context(), v.excerpt(call.Wishes), nil, call.Part)
			whole, wholeErr := play.Perform(t.Context(), withEveryField(v, call.Wishes), nil, call.Part)
			shown := transcript.Format(played)
			if err != nil || wholeErr != nil || !slices.Equal(played[1:], whole[1:]) {
				rt.Fatalf("%s went (%v):\n%s\nand with every field (%v):\n%s", call.title, err, shown, wholeErr, transcript.Format(whole))
			}
			if strings.Contains(shown, v.Words.NotHeard) || strings.Contains(shown, v.Words.Incomplete) {
				rt.Fatalf("%s was not understood:\n%s", call.title, shown)
			}
			if call.Who == play.Customer && strings.Contains(shown, "Line locked_out") {
				rt.Fatalf("%s was locked out:\n%s", call.title, shown)
			}
			for i, l := range played {
				checked[string(l.Kind)]++
				if l.Kind != transcript.ModelCalls || !strings.Contains(l.Text, `"meaning":"value"`) {
					continue
				}
				for _, f := range v.Factors {
					if asks(f, played[i-2].Text) {
						if checked["secret"]++; !reachesModel(f) {
							rt.Fatalf("the model saw the answer to %s:\n%s", f.Name, shown)
						}
					}
				}
			}
		}
	})
	checked.require(t, "secret", string(transcript.Result), string(transcript.ModelSays), string(transcript.Transfer))
}

// withEveryField puts back the fields that an excerpt drops, less their conditions, which would change the invented values.
func withEveryField(v *view, wishes []play.Wish) *policy.Policy {
	p := v.excerpt(wishes)
	for _, f := range v.Fields {
		if dropped := *f; !slices.Contains(p.Fields, f) {
			dropped.Unless = nil
			p.Fields = append(p.Fields, &dropped)
		}
	}
	return p
}

func asks(f *policy.Factor, line string) bool {
	return slices.ContainsFunc(f.Questions(), func(q *policy.Question) bool { return strings.HasPrefix(line, strings.Split(string(q.Ask), "{")[0]) })
}

func TestSampleCallsShowALabelWhereNoValueIsBelievable(t *testing.T) {
	markdown, _ := generate(t, samples(t)["energy"])
	if strings.Contains(markdown, "sample medical needs") || !strings.Contains(markdown, `I have \[medical needs\].`) {
		t.Errorf("the calls do not show the label:\n%s", markdown)
	}
}

func TestTheSampleCustomerGivesAnswersThatNoRuleRefuses(t *testing.T) {
	markdown, _ := generate(t, spectest.Parse(t, `name: "a", service: "A", tiers: ["none", "checked"]
stages: [{name: "checked", on: "verification", tier: "checked"}]
factors: pin: {grants: "checked", digits: 4, ask: "Your PIN?"}
actions: set_up: {
	about: "Set it up.", tier: "checked", say: ok: "It is set up."
	inputs: {alone: type: "bool", abroad: type: "bool", plan: values: ["old", "new"]}
	when: joint: {input: "alone", is: false, tier: "never"}
	when: away: {input: "abroad", is: true, tier: "never"}
	when: closed: {input: "plan", is: "old", tier: "never"}
}`))
	if call, _, _ := strings.Cut(markdown, "### Someone else"); !strings.Contains(call, "It is set up.") {
		t.Errorf("the customer's request is not done:\n%s", call)
	}
}

func TestTheCustomerOfEachExampleGetsWhatTheyAskFor(t *testing.T) {
	for name, s := range samples(t) {
		for _, call := range newView(s).sampleCalls() {
			played, err := play.Perform(t.Context(), s.Policy, nil, call.Part)
			for _, wish := range call.Wishes {
				if shown := transcript.Format(played); call.Who == play.Customer && wish.Action != nil && !strings.Contains(shown, "result: "+wish.Action.Name+" ok") {
					t.Errorf("%s, %s (%v):\n%s", name, call.title, err, shown)
				}
			}
		}
	}
}
