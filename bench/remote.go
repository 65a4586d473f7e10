package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
)

// serveBank gives idleBank's answers over HTTP, on loopback. It calls before at the start of each request.
func serveBank(before func()) *httptest.Server {
	const since = `"since":"2019-03-04T00:00:00Z"`
	replies := map[string]string{
		"/facts":                `{"fields":{"time_of_day":"morning"}}`,
		"/profile":              `{"fields":{"customer_name":"Jordan","customer_tier":"Premier","member_since":2019}}`,
		"/check/passphrase":     `{"right":true}`,
		"/records/card":         `{"records":[{"parts":{"value":"9931"},` + since + `}]}`,
		"/records/address":      `{"records":[{"parts":{"line1":"14 Wexley Row","city":"Bristol","postcode":"BS1 4TR"},` + since + `}]}`,
		"/actions/block_card":   `{}`,
		"/actions/reissue_card": `{"reference":"NB-1001"}`,
	}
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		before()
		if reply, fixed := replies[r.URL.Path]; fixed {
			_, _ = io.WriteString(w, reply)
			return
		}
		var asked struct{ Number string }
		check(json.NewDecoder(r.Body).Decode(&asked))
		_, _ = fmt.Fprintf(w, `{"customer":%q}`, asked.Number)
	}))
}

// remoteBank makes the trip to serveBank, and does nothing with the answer.
type remoteBank struct {
	url    string
	client http.Client
}

func (b *remoteBank) ask(ctx context.Context, path string) error {
	if b == nil {
		return nil
	}
	reply, err := b.client.Do(must(http.NewRequestWithContext(ctx, http.MethodPost, b.url+"/"+path, strings.NewReader("{}"))))
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	_, err = io.Copy(io.Discard, reply.Body)
	return err
}
