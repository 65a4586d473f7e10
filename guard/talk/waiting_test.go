package talk_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
)

// slowBank plays calls on the example bank, over a backend that takes a second for each request.
// Events go to two replicas in turn. It runs on synctest's clock, so nothing really waits.
type slowBank struct {
	guard.Backend
	transcript.Phone
	t *testing.T

	mu        sync.Mutex
	requests  []string
	profile   map[string]any // These values replace the sample's.
	factsHang bool
	longest   time.Duration // The longest that any event has taken.
}

func onSlowBank(t *testing.T, more string, test func(*slowBank)) {
	examples := filepath.Join(testenv.Root(t), "examples")
	source, specErr := os.ReadFile(filepath.Join(examples, "bank.cue"))
	customers, sampleErr := os.ReadFile(filepath.Join(examples, "bank", "sample.yml"))
	p := spectest.Parse(t, string(source)+more).Policy
	s, err := sample.Parse(p, "sample.yml", customers)
	if err := errors.Join(specErr, sampleErr, err); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		b := &slowBank{Backend: s.Backend(time.Now), t: t, profile: map[string]any{}}
		opts := guard.Options{Store: store.NewMemory(time.Now), Timeout: 10 * time.Second}
		replicas := []*talk.Talk{talk.New(spectest.Service(t, p, b, opts)), talk.New(spectest.Service(t, p, b, opts))}
		b.Turn = func(ctx context.Context, call string, e talk.Event) (talk.Reply, error) {
			defer func(start time.Time) { b.longest = max(b.longest, time.Since(start)) }(time.Now())
			slices.Reverse(replicas)
			return replicas[0].Turn(ctx, call, e)
		}
		time.Sleep(time.Until(time.Date(2030, time.January, 7, 9, 0, 0, 0, time.UTC)))
		test(b)
	})
}

func (b *slowBank) wait(method string) {
	b.mu.Lock()
	b.requests = append(b.requests, method)
	b.mu.Unlock()
	time.Sleep(time.Second)
}

func (b *slowBank) Facts(ctx context.Context) (guard.Fields, error) {
	if b.wait("Facts"); b.factsHang {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return b.Backend.Facts(ctx)
}

func (b *slowBank) ByNumber(ctx context.Context, number string) (string, error) {
	b.wait("ByNumber")
	return b.Backend.ByNumber(ctx, number)
}

func (b *slowBank) Profile(ctx context.Context, customer string) (guard.Fields, error) {
	b.wait("Profile")
	fields, err := b.Backend.Profile(ctx, customer)
	return func(name string) any {
		if v, changed := b.profile[name]; changed {
			return v
		}
		return fields(name)
	}, err
}

func (b *slowBank) Records(ctx context.Context, customer, record string) ([]policy.OnFile, error) {
	b.wait("Records " + record)
	return b.Backend.Records(ctx, customer, record)
}

func (b *slowBank) Send(ctx context.Context, c guard.Challenge) error {
	b.wait("Send")
	return b.Backend.Send(ctx, c)
}

func (b *slowBank) Check(ctx context.Context, c guard.Challenge, answer value.Secret) (bool, error) {
	b.wait("Check")
	return b.Backend.Check(ctx, c, answer)
}

func (b *slowBank) Act(ctx context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	b.wait("Act")
	return b.Backend.Act(ctx, permit, r)
}

// play takes lines of a saved call, and returns the backend requests that they made.
func (b *slowBank) play(text string) []string {
	b.t.Helper()
	lines, err := transcript.Parse("dial\n" + text) // The parser wants a call to have begun.
	if b.requests = nil; err == nil {
		_, err = b.Replay(b.t.Context(), lines[1:])
	}
	if err != nil {
		b.t.Fatal(err)
	}
	return b.requests
}

func (b *slowBank) requireSaid(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		if all := transcript.Format(b.Lines); !strings.Contains(all, text) {
			b.t.Errorf("%q is not in\n%s", text, all)
		}
	}
}

const (
	reportsLostCard = `dial: +15550100
caller: Yes, it's me. I've lost my card and I need a new one.
model calls: disclosure_answer {"meaning":"yes"}
model calls: block_card {}
model calls: reissue_card {}
`
	givesPassphrase = `caller: Blue heron.
model calls: disclosure_answer {"meaning":"value","value":"Blue heron"}
`
	approves = "caller: Yes, please.\n"
)

func TestALostCardWaitsLittleOnTheBackend(t *testing.T) {
	onSlowBank(t, "", func(b *slowBank) {
		requests := b.play(reportsLostCard + givesPassphrase + approves + "caller: No, that's all.\ncaller hangs up\n")
		b.requireSaid("block_card ok", "reissue_card ok")
		if len(requests) > 12 || b.longest > 3*time.Second {
			t.Errorf("the longest turn took %v, and there were %d requests: %v", b.longest, len(requests), requests)
		}
	})
}

func TestATurnThatNeedsNothingNewAsksTheBackendNothing(t *testing.T) {
	onSlowBank(t, "", func(b *slowBank) {
		quiet := func(turns string) {
			t.Helper()
			if requests := b.play(turns); requests != nil {
				t.Errorf("%q made the requests %v", turns, requests)
			}
		}
		b.play("dial: +15550100\n")
		quiet("caller: Pardon?\nsilence\ncaller: Who is this calling?\nmodel says: This is the bank.\n")
		b.play("caller: Yes, it's me.\n")
		quiet("caller: I need a new card.\n" + `model calls: reissue_card {"address":{"line1":"2 Sample Lane","city":"Leeds","postcode":"LS1 1AA"}}` + "\n")
		b.play(givesPassphrase)
		quiet("keys: 2\nkeys: 4\nkeys: 6\ncaller: Hang on.\nkeys: 8\nkeys: 1\n")
		b.play("keys: 0\n")
		b.requireSaid("I'll post a replacement")
		quiet("caller: Pardon?\ncaller interrupts: Mm-hm.\n")
	})
}

func TestKeptValuesAreReadAgainAfterAnAction(t *testing.T) {
	onSlowBank(t, "", func(b *slowBank) {
		b.play(reportsLostCard + givesPassphrase)
		b.profile["customer_tier"] = "Gold"
		b.play(approves + "caller: What kind of member am I?\n")
		if told := b.Reply.Model.Context; !strings.Contains(told, "Gold") || b.Reply.Memory["customer_tier"].Spoken != "Gold" {
			t.Errorf("the memory is %v, and the model is told\n%s", b.Reply.Memory, told)
		}
	})
}

func TestAConditionOnAKeptValueIsTestedAfresh(t *testing.T) {
	const more = `fields: disputed: {type: "bool", speak: "never"}
fields: customer_tier: unless: dispute: {field: "disputed", is: true}`
	onSlowBank(t, more, func(b *slowBank) {
		b.profile["disputed"] = false
		b.play("dial: +15550100\ncaller: Yes, it's me.\n")
		b.requireSaid("Premier")
		b.profile["disputed"] = true
		b.play("caller: What kind of member am I?\n")
		if _, held := b.Reply.Memory["customer_tier"]; held || strings.Contains(b.Reply.Model.Context, "Premier") {
			t.Errorf("the model still has the withheld field: %v", b.Reply.Memory)
		}
	})
}

func TestKeptValuesGoWhenTheCallerIsSomeoneElse(t *testing.T) {
	onSlowBank(t, "", func(b *slowBank) {
		b.play("dial: +15550100\ncaller: Yes, it's me.\ncaller: Actually, this is his wife.\n")
		if len(b.Reply.Memory) != 1 || b.Reply.Memory["time_of_day"].Spoken == "" {
			t.Errorf("the memory is %v", b.Reply.Memory)
		}
	})
}

func TestACallFinishesWhenOnlyTheFactsHang(t *testing.T) {
	onSlowBank(t, "", func(b *slowBank) {
		b.factsHang = true
		requests := b.play(reportsLostCard + givesPassphrase + approves)
		b.requireSaid("Jordan", "block_card ok", "reissue_card ok")
		if n := strings.Count(strings.Join(requests, " "), "Facts"); n != 1 {
			t.Errorf("the call waited for the facts %d times", n)
		}
	})
}

func TestANoticeThatNeedsAFactIsGivenOnceTheFactsAreBack(t *testing.T) {
	onSlowBank(t, `script: notice: "Calls this {time_of_day} are recorded."`, func(b *slowBank) {
		b.factsHang = true
		b.play("dial: +15550100\n")
		b.factsHang = false
		b.play("caller: Hello?\nsilence\nsilence\n")
		b.requireSaid("Calls this morning are recorded.")
	})
}
