package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"
	"time"
)

const testToken = "a-token-for-tests-that-is-long-enough"

type object = map[string]any

var (
	finished = object{"on_file": true}
	pending  = object{"line1": "7 Große Mühle", "city": "Köln", "postcode": "50667"}
)

// The bank gives a third card the reference NB-1003, so NB-1002 shows that the pending request kept its key.
func TestTheReleasesDatabase(t *testing.T) {
	for _, dump := range []string{"format1.sql", "format2.sql"} {
		t.Run(dump, func(t *testing.T) {
			serveOldDatabase(t, dump, 5*time.Minute, func(t *testing.T, url string) {
				live := call{t, url, "verified"}
				live.expect("the finished request", live.reissue(finished), "duplicate", "NB-1001")
				live.expect("the pending request", live.reissue(pending), "ok", "NB-1002")
				live.expect("the pending request, once settled", live.reissue(pending), "duplicate", "NB-1002")
				locked := call{t, url, "new"}
				locked.expect("the right passphrase, while locked", locked.sayPassphrase(), "wrong", "")
			})
			serveOldDatabase(t, dump, time.Hour, func(t *testing.T, url string) {
				later := call{t, url, "new"}
				later.expect("the right passphrase, after the lock", later.sayPassphrase(), "ok", "")
				later.post("step_up", object{"tier": "high"})
				later.post("verify", object{"factor": "one_time_code", "secret": "246810"})
				later.expect("the finished request", later.reissue(finished), "duplicate", "NB-1001")
				later.expect("the pending request", later.reissue(pending), "ok", "NB-1002")
			})
		})
	}
}

type call struct {
	t       *testing.T
	url, id string
}

type reply struct{ Result, Reference, Message string }

func (c call) post(route string, body object) (r reply) {
	body["call"] = c.id
	request := must(http.NewRequest(http.MethodPost, c.url+"/"+route, bytes.NewReader(must(json.Marshal(body)))))
	request.Header.Set("Authorization", "Bearer "+testToken)
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&r); err != nil {
		c.t.Fatal(err)
	}
	return r
}

func (c call) sayPassphrase() reply {
	c.post("begin", object{"number": "+15550100"})
	c.post("answer", object{"answer": "yes"})
	return c.post("verify", object{"factor": "passphrase", "secret": "blue heron"})
}

func (c call) reissue(address object) reply {
	request := object{"action": "reissue_card", "inputs": object{"card": "9931", "address": address}}
	c.post("read_back", request)
	return c.post("action", request)
}

func (c call) expect(what string, got reply, result, reference string) {
	c.t.Helper()
	if got.Result != result || got.Reference != reference {
		c.t.Errorf("%s: got %+v, want %s %s", what, got, result, reference)
	}
}
