package guard_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/gate"
	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
)

const bearer = "Bearer " + spectest.Token

func (r *rig) gate() http.Handler {
	handler, err := gate.New(r.service, spectest.Token+"\n") // as read from a file
	must(r.t, err)
	return handler
}

func (r *rig) send(method, route, authorization, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "/any/prefix/"+route, strings.NewReader(body))
	request.Header.Set("Authorization", authorization)
	response := httptest.NewRecorder()
	r.gate().ServeHTTP(response, request)
	return response
}

func TestTheGateAcceptsEachOfSeveralTokens(t *testing.T) {
	next := strings.Repeat("0123456789abcdef", 2)
	list := spectest.Token + ", " + next + ",\n"
	handler, err := gate.New(newRig(t).service, list)
	must(t, err)
	for token, status := range map[string]int{spectest.Token: 200, next: 200, "": 401, spectest.Token + "," + next: 401} {
		request, response := httptest.NewRequest("POST", "/begin", strings.NewReader(`{"call": "a"}`)), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+token)
		handler.ServeHTTP(response, request)
		equal(t, "the status with "+token, response.Code, status)
	}
}

func TestTheGateNeedsAToken(t *testing.T) {
	r := newRig(t)
	for _, token := range []string{"", " \n", ",", "x", spectest.Token[:31], spectest.Token + ",short"} {
		if _, err := gate.New(r.service, token); err == nil || !strings.Contains(err.Error(), "openssl rand") {
			t.Errorf("the token %q gave %v", token, err)
		}
	}
	for _, authorization := range []string{"", "Bearer", "Bearer ", spectest.Token, "Basic " + spectest.Token, bearer[:len(bearer)-1], bearer + "s", strings.ToUpper(bearer)} {
		for _, route := range []string{"begin", "no_such_route"} {
			response := r.send("POST", route, authorization, `{"call": "a"}`)
			equal(t, authorization, response.Code, http.StatusUnauthorized)
			equal(t, "the challenge", response.Header().Get("WWW-Authenticate"), "Bearer")
		}
	}
	equal(t, "lookups", r.backend.Asked(), nil)
	response := r.send("POST", "begin", "bearer "+spectest.Token, `{"call": "a"}`)
	equal(t, "the status", response.Code, http.StatusOK)
	equal(t, "the length of the ID", len(response.Header().Get("X-Request-Id")), 32)
	response.Header().Del("X-Request-Id")
	equal(t, "the headers", response.Header(), http.Header{"Content-Type": {"application/json"}, "Cache-Control": {"no-store"}})
}

func TestTheGateRefusesBadRequestsWithoutRepeatingThem(t *testing.T) {
	r := newRig(t)
	r.verified("a")
	asked := len(r.backend.Asked())
	for route, bodies := range map[string][]string{
		"status": {
			``, `null`, `[]`, `"MARK"`, `{}`, `{"call": 7}`, `{"call": "a"`, `{"call": "a"} MARK`, `{"call": "a"}{}`, `{"call": "a"}]`,
			`{"call": "a", "MARK": 1}`, `{"call": "a", "answer": "yes"}`, `{"call": "` + strings.Repeat("MARK", 65) + `"}`,
		},
		"begin":    {`{"call": "b", "tier": "high"}`, `{"call": "b", "customer": "c1"}`},
		"answer":   {`{"call": "a"}`, `{"call": "a", "answer": "MARK"}`, `{"call": "a", "answer": true}`},
		"verify":   {`{"call": "a", "secret": "MARK"}`, `{"call": "a", "factor": "MARK"}`, `{"call": "a", "factor": "pin", "secret": ["MARK"]}`},
		"field":    {`{"call": "a", "field": "MARK"}`},
		"response": {`{"call": "a", "response": "MARK"}`},
		"step_up": {
			`{"call": "a"}`, `{"call": "a", "tier": "MARK"}`, `{"call": "a", "stage": "never"}`, `{"call": "a", "factor": "MARK"}`,
			`{"call": "a", "tier": "high", "inputs": {"amount": 5}}`,
		},
		"read_back": {`{"call": "a", "action": "MARK"}`},
		"action": {
			`{"call": "a", "action": "pay", "tier": "high"}`, `{"call": "a", "action": "pay", "inputs": {"MARK": 1}}`,
			`{"call": "a", "action": "reissue", "inputs": {"card": {"value": "MARK", "provenance": "on_file"}}}`,
		},
	} {
		for _, body := range bodies {
			response := r.send("POST", route, bearer, body)
			equal(t, route+" "+body, response.Code, http.StatusBadRequest)
			lacks(t, response.Body.String(), "MARK")
		}
	}
	equal(t, "lookups", len(r.backend.Asked()), asked)
	lacks(t, r.log.text.String(), "MARK")
}

func TestTheGateNamesWhatIsWrongWithABody(t *testing.T) {
	r := newRig(t)
	for body, cause := range map[string]string{
		`{"call": "a", "anwser": "yes"}`:                 `the key \"anwser\" is unknown; the keys here are answer, call`,
		`{"call": "a", "answer": "no", "Answer": "yes"}`: `the key \"Answer\" is unknown`,
		`{"call": "a", "answer": "no", "answer": "yes"}`: `the key \"answer\" is given twice`,
		`{"call": 7, "answer": "yes"}`:                   "call has the wrong type: it needs a string",
		`call=a&answer=yes`:                              "it is not a JSON object",
	} {
		if response := r.send("POST", "answer", bearer, body); response.Code != http.StatusBadRequest || !strings.Contains(response.Body.String(), cause) {
			t.Errorf("%s gave %d %s", body, response.Code, response.Body)
		}
	}
}

func TestTheGatesRoutesAndLimit(t *testing.T) {
	r := newRig(t)
	padded := func(size int) string { return `{"call": "a"}` + strings.Repeat(" ", size-len(`{"call": "a"}`)) }
	for _, tc := range []struct {
		method, route, body string
		status              int
		code, allow         string
	}{
		{"POST", "status", padded(64 << 10), 200, "", ""},
		{"POST", "status", padded(64<<10 + 1), 413, "too_large", ""},
		{"POST", "sign_in", `{"call": "a"}`, 404, "not_found", ""},
		{"GET", "status", "", 405, "method_not_allowed", "POST"},
		{"POST", "health", "", 405, "method_not_allowed", "GET, HEAD"},
	} {
		response := r.send(tc.method, tc.route, bearer, tc.body)
		var got reply
		must(t, json.Unmarshal(response.Body.Bytes(), &got))
		equal(t, tc.route, []any{response.Code, got.Error, response.Header().Get("Allow")}, []any{tc.status, tc.code, tc.allow})
	}
}

func TestHealth(t *testing.T) {
	r := newRig(t)
	equal(t, "the body", r.send("GET", "health", "", "").Body.String(), `{"policy":"`+r.policy.Fingerprint+`","status":"ok"}`+"\n")
	r.store.Before = func(string) error { return spectest.ErrInjected }
	response := r.send("GET", "health", "", "")
	equal(t, "with the store down", response.Code, http.StatusServiceUnavailable)
	lacks(t, response.Body.String(), "private")

	r.store.Before = nil
	r.store.Store = hookedStore{r.store.Store, func(context.Context) error { return spectest.ErrInjected }}
	equal(t, "with a store that can only be read", r.send("GET", "health", "", "").Code, http.StatusServiceUnavailable)
}

func TestNumbersAreNeverReadAsFloats(t *testing.T) {
	r := newRig(t)
	r.verified("a")
	response := r.send("POST", "action", bearer, `{"call": "a", "action": "pay", "inputs": {"amount": 100.000000000000000001}}`)
	equal(t, "the reply", strings.Contains(response.Body.String(), `"invalid":"amount"`), true)
}

func TestHangingUpDoesNotCancelAnAction(t *testing.T) {
	l := newRig(t).verified("call")
	l.do(readBack(pay(5)))
	handler, noticed, finished := l.gate(), make(chan struct{}), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(finished)
		context.AfterFunc(r.Context(), func() { close(noticed) })
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	ctx, hangUp := context.WithCancel(t.Context())
	l.backend.After = func(string) error {
		hangUp()
		<-noticed
		return nil
	}
	request, err := http.NewRequestWithContext(ctx, "POST", server.URL+"/action", strings.NewReader(`{"call": "call", "action": "pay", "inputs": {"amount": 5}}`))
	must(t, err)
	request.Header.Set("Authorization", bearer)
	if response, err := server.Client().Do(request); err == nil {
		response.Body.Close()
		t.Fatal("the client did not hang up")
	}
	<-finished
	want(t, l.do(pay(5)), duplicate)
}

func TestHangingUpDoesNotCancelANo(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		l := db.rig(t).verified("call")
		gone, hangUp := context.WithCancel(t.Context())
		hangUp()
		request := httptest.NewRequestWithContext(gone, "POST", "/answer", strings.NewReader(`{"call": "call", "answer": "no"}`))
		request.Header.Set("Authorization", bearer)
		l.gate().ServeHTTP(httptest.NewRecorder(), request)
		want(t, l.status(), reply{Closed: true})
	})
}

func TestCancellingDoesNotStopAnActionInGo(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		l := db.rig(t).verified("call")
		l.do(readBack(reissue(card, home)))
		ctx, cancel := context.WithCancel(t.Context())
		l.backend.After = func(string) error {
			cancel()
			return nil
		}
		outcome, err := l.open().Do(ctx, spectest.Request(l.policy, reissue(card, home)))
		must(t, err)
		equal(t, "the result", outcome.Result, guard.ResultOK)
		want(t, l.do(reissue(card, home)), duplicate)
	})
}

// FuzzGate sends any body about two calls: "yes" has only said yes, and "ok" is verified.
func FuzzGate(f *testing.F) {
	routes := []string{"begin", "status", "answer", "identify", "step_up", "verify", "field", "response", "read_back", "action"}
	for _, call := range []string{"yes", "ok"} {
		for _, seed := range []op{
			{Kind: spectest.OpBegin, Number: jordanNumber}, {Kind: spectest.OpAnswer, Answer: policy.AnswerNo},
			{Kind: spectest.OpIdentify, Identifier: samID}, {Kind: spectest.OpVerify, Factor: "pin", Secret: "0", Attempt: "1"},
			{Kind: spectest.OpField, Field: "balance"}, welcome, resend, statement,
			stepUpFor(pay("200.50")), pay(5), reissue("9931", home), readBack(reissue(onFile, onFile)),
		} {
			seed.Call = call
			body, err := json.Marshal(seed)
			must(f, err)
			f.Add(uint8(slices.Index(routes, string(seed.Kind))), string(body))
		}
	}
	f.Fuzz(func(t *testing.T, route uint8, body string) {
		r := newRig(t)
		r.confirmed("yes")
		r.verified("ok")
		response := r.send("POST", routes[int(route)%len(routes)], bearer, body)
		var got reply
		must(t, json.Unmarshal(response.Body.Bytes(), &got))
		if !slices.Contains([]int{200, 400, 413}, response.Code) {
			t.Errorf("status %d: %s", response.Code, response.Body)
		}
		if got.Tier != "medium" && !strings.Contains(body, "2,150") {
			lacks(t, response.Body.String(), "2,150")
		}
		for _, deed := range r.backend.Deeds() {
			if got.Tier != "medium" && deed.Action != "order_leaflet" {
				t.Errorf("%s was done at tier %q", deed.Action, got.Tier)
			}
		}
	})
}

// A client that is generated from the OpenAPI file may send null for each key that it has not set.
func TestNullAnswersDoNotHideASecret(t *testing.T) {
	r := newRig(t)
	r.confirmed("a")
	body := r.send("POST", "verify", bearer, `{"call": "a", "factor": "pin", "secret": "`+r.lastCode("pin")+`", "answers": null}`).Body.String()
	if !strings.Contains(body, `"result":"ok"`) {
		t.Errorf("the right PIN got %s", body)
	}
}
