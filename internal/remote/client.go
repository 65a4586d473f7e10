// Package remote is a guard.Backend that asks a team's own server, in JSON over HTTP.
// Package openapi describes the same requests to that team.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/strictjson"
	"disclosegen/internal/prose"
)

const (
	maxReplyBytes     = 4 << 20
	maxReferenceBytes = 256
)

// Backend is safe for concurrent use. Its errors name the path and the cause, and never a value.
type Backend struct {
	// Observe is told of each request, if it is set.
	Observe func(path string, took time.Duration, ok bool)

	policy *policy.Policy
	loose  map[string]*policy.Field // by looseName
	base   *url.URL
	token  string
	client *http.Client
}

// New returns the backend at an address, which gets the token as a bearer token.
func New(p *policy.Policy, address, token string) (*Backend, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--backend takes a URL such as http://127.0.0.1:9000")
	}
	loose := make(map[string]*policy.Field, len(p.Fields))
	for _, f := range p.Fields {
		loose[looseName(f.Name)] = f
	}
	return &Backend{policy: p, loose: loose, base: base, token: token, client: &http.Client{
		// Callers' answers go to this address alone: through no proxy, and after no redirect.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			MaxIdleConnsPerHost: 256,
			IdleConnTimeout:     time.Second, // a POST is lost if the server closes first, as some do after two
		},
	}}, nil
}

type object = map[string]any

// post sends a request, and has read check the reply and take from it.
func post[Reply, T any](ctx context.Context, b *Backend, path string, request object, read func(Reply) (T, error)) (result T, err error) {
	start := time.Now()
	var reply Reply
	body, err := b.exchange(ctx, path, request)
	if err == nil {
		err = decode(body, &reply)
	}
	if err == nil {
		result, err = read(reply)
	}
	if b.Observe != nil {
		b.Observe(path, time.Since(start), err == nil)
	}
	if err != nil {
		err = guard.SafeError("POST " + path + ": " + err.Error())
	}
	return result, err
}

func (b *Backend) exchange(ctx context.Context, path string, message object) ([]byte, error) {
	message["call"] = writeCall(guard.CallFrom(ctx))
	body, err := json.Marshal(message)
	if err != nil {
		return nil, errors.New("the request cannot be written as JSON")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, networkError(err)
	}
	request.Header.Set("Authorization", "Bearer "+b.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Request-Id", guard.RequestID(ctx))
	response, err := b.client.Do(request)
	if err != nil {
		return nil, networkError(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the status is %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1)); err != nil {
		return nil, networkError(err)
	}
	if len(body) > maxReplyBytes {
		return nil, fmt.Errorf("the reply is over %d MiB", maxReplyBytes>>20)
	}
	return body, nil
}

// networkError keeps only words that cannot quote a reply, as net/http's own may.
func networkError(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("no reply came in time")
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return cause
	}
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return cause
	}
	return errors.New("the connection closed early, or the reply is not HTTP")
}

// decode refuses unknown keys, since a misspelt "decline" would be taken for success.
func decode(body []byte, reply any) error {
	if isNull(body) { // as Go writes a nil map
		body = []byte("{}")
	}
	err := strictjson.Decode(body, reply)
	// The log does not name the key, because a backend's keys may be its data.
	key, isKeyError := errors.AsType[*strictjson.KeyError](err)
	switch {
	case errors.Is(err, strictjson.ErrNotObject):
		return errors.New("the reply is not a JSON object")
	case isKeyError && key.Twice:
		return errors.New("the reply has a key twice")
	case isKeyError:
		return fmt.Errorf("the reply has a key that this path does not take; in that place it takes %s", cmp.Or(prose.Or(key.Known), "none"))
	}
	return err
}

func isNull(data []byte) bool { return string(bytes.TrimSpace(data)) == "null" }

// list is a list that a reply must have. Null is an empty one, as Go writes a nil slice.
type list[T any] []T

// UnmarshalJSON leaves the list nil only if the reply lacks its key.
func (l *list[T]) UnmarshalJSON(data []byte) error {
	*l = list[T]{}
	if isNull(data) {
		return nil
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	return d.Decode((*[]T)(l))
}
