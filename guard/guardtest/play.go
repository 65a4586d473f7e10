package guardtest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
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
	t.Run("identifier", p.playIdentifier)
	for _, row := range table.Lookup {
		t.Run("lookup/"+row.Name, func(t *testing.T) { p.playLookup(t, row) })
	}
	for _, field := range table.Fields {
		if field.Values != nil && field.Speak != nil {
			t.Run("values/"+field.Name, func(t *testing.T) { p.playValues(t, field) })
		}
		for _, row := range field.Unless {
			t.Run("fields/"+field.Name+"/"+row.Name, func(t *testing.T) { p.playWithheld(t, field, row) })
		}
	}
	for _, row := range table.Roles {
		t.Run("roles/"+row.Name, func(t *testing.T) { p.playRole(t, row) })
	}
	if table.Handoff != nil {
		t.Run("handoff", p.playHandoff)
	}
	for _, row := range table.Exits {
		t.Run("exits/"+row.Name, func(t *testing.T) { p.playExit(t, row) })
	}
	for _, row := range table.Factors {
		t.Run("factors/"+row.Factor.String(), func(t *testing.T) { p.playFactor(t, row) })
	}
	for _, action := range table.Actions {
		for _, row := range action.Cases {
			t.Run("actions/"+action.Name+"/"+row.Name, func(t *testing.T) { p.playCase(t, action, row) })
		}
		if action.Protective {
			t.Run("actions/"+action.Name+"/on a closed call", func(t *testing.T) { p.playClosed(t, action) })
		}
		if action.Arguments != "" {
			t.Run("actions/"+action.Name+"/in a conversation", func(t *testing.T) { p.playConversation(t, action) })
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
	s := &scene{World: world, service: object{t, reflect.ValueOf(service)}}
	if with := s.service.MethodByName("WithCallContext"); with.IsValid() {
		s.service.Value = with.Call([]reflect.Value{reflect.ValueOf(build(with.Type().In(0), p.samples, given.Fields))})[0]
	}
	return s
}

func (s *scene) begin(method string, args ...any) object {
	s.calls++
	return object{s.service.t, s.service.must(method, append([]any{fmt.Sprint("call-", s.calls)}, args...)...)}
}

// signIn starts a call of the sample customer's at a tier. At the first, they have only said who they are.
func (s *scene) signIn(tier Constant) object {
	call := s.begin("BeginSignedIn", sampleCustomer, tier)
	if s.player.Notices { // with the usual fields, since one that lacks a value cannot be heard
		given, structs := s.given, s.structs
		s.given, s.structs = Case{}, new(sync.Map)
		call.step("Status")
		s.given, s.structs = given, structs
	}
	if role := s.roleAt(tier); role != "" {
		people := call.must("People")
		who := texts(people, "Who")
		i := slices.Index(texts(people, "Role"), role)
		if i < 0 {
			call.t.Fatalf("there is nobody to act for as %s", role)
		}
		expect(call.t, "acting for someone", outcomeOf(call.must("ActFor", who[i])).result, "ok")
	}
	return call
}

// roleAt returns the role that the row's call takes at a tier, or "" for self.
func (s *scene) roleAt(tier Constant) string {
	if slices.ContainsFunc(s.player.Roles, func(r Role) bool { return r.Name == s.given.Role && rank(r.From) <= rank(tier) }) {
		return s.given.Role
	}
	return ""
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
