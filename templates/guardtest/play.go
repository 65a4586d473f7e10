package guardtest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// Play runs each row as a subtest, on a Service of its own that start makes.
func Play(t *testing.T, table Table, start func(*World) (service any, err error)) {
	p := &player{Table: table, start: start, samples: Values{}}
	for _, f := range table.Fields {
		p.samples[f.Member] = f.Sample
	}
	for _, row := range table.Calls {
		t.Run("calls/"+row.Name, func(t *testing.T) { p.playCall(t, row) })
	}
	for _, row := range table.Fields {
		if row.Values != nil && row.Speak != nil {
			t.Run("values/"+row.Name, func(t *testing.T) { p.playValues(t, row) })
		}
	}
	for _, row := range table.Factors {
		t.Run("factors/"+row.Factor.String(), func(t *testing.T) { p.playFactor(t, row) })
	}
	for _, action := range table.Actions {
		for _, row := range action.Cases {
			t.Run("actions/"+action.Name+"/"+row.Name, func(t *testing.T) { p.playCase(t, action, row) })
		}
	}
}

type player struct {
	Table
	start   func(*World) (any, error)
	samples Values
}

// scene is a fresh Service, and the World behind it.
type scene struct {
	*World
	service object
	calls   int
}

func (p *player) newScene(t *testing.T, given Case) *scene {
	t.Helper()
	world := p.newWorld(given)
	service, err := p.start(world)
	if err != nil {
		t.Fatal(err)
	}
	return &scene{World: world, service: object{t, reflect.ValueOf(service)}}
}

func (s *scene) begin(method string, args ...any) object {
	s.calls++
	return object{s.service.t, s.service.must(method, append([]any{fmt.Sprint("call-", s.calls)}, args...)...)}
}

// signIn starts a call of the sample customer's at a tier. At the first, they have only said who they are.
func (s *scene) signIn(tier Constant) object {
	if rank(tier) > 0 {
		return s.begin("BeginSignedIn", sampleCustomer, tier)
	}
	call := s.begin("Begin", UnknownNumber)
	call.step("Identify", KnownIdentifier)
	return call
}

func (p *player) topTier() Constant { return p.Tiers[len(p.Tiers)-1] }

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectWords(t *testing.T, said, line string) {
	t.Helper()
	if !strings.Contains(said, line) {
		t.Errorf("the caller heard %q, without %q", said, line)
	}
}
