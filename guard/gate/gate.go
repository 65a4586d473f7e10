// Package gate serves a guard.Service as JSON over HTTP, for an agent's tools.
package gate

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path"

	"disclosegen/guard"
	"disclosegen/guard/store"
	"disclosegen/guard/strictjson"
	"disclosegen/guard/talk"
)

const maxBodyBytes = 64 << 10

// New returns the gate. Requests must carry a bearer token from the list, which [ParseTokens]
// reads. The route is the last segment of the path, so it works under any prefix.
func New(s *guard.Service, tokenList string) (http.Handler, error) {
	tokens, err := ParseTokens(tokenList)
	if err != nil {
		return nil, err
	}
	return &gate{service: s, talk: talk.New(s), tokens: tokens}, nil
}

type gate struct {
	service *guard.Service
	talk    *talk.Talk
	tokens  Tokens
}

// failure is an error for the client. Its words carry no value.
type failure struct {
	status  int
	Code    string `json:"error"`
	Message string `json:"message"`
}

func (e *failure) Error() string { return e.Message }

func badRequest(message string) *failure {
	return &failure{http.StatusBadRequest, "bad_request", message}
}

var (
	errUnauthorized = &failure{http.StatusUnauthorized, "unauthorized", "the bearer token is missing or wrong"}
	errNoRoute      = &failure{http.StatusNotFound, "not_found", "there is no such route"}
	errNotGet       = &failure{http.StatusMethodNotAllowed, "method_not_allowed", "this route takes GET"}
	errNotPost      = &failure{http.StatusMethodNotAllowed, "method_not_allowed", "this route takes POST"}
	errTooLarge     = &failure{http.StatusRequestEntityTooLarge, "too_large", "the body is over 64 KiB"}
	errUnavailable  = &failure{http.StatusServiceUnavailable, "unavailable", "the store or the backend failed"}
	errCutShort     = badRequest("the body was cut short")
)

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := store.RandomID()
	body, err := g.serve(guard.WithRequestID(r.Context(), id), w, r)
	header := w.Header()
	header.Set("X-Request-Id", id)
	header.Set("Content-Type", "application/json")
	header.Set("Cache-Control", "no-store")
	if err != nil {
		f := errUnavailable
		errors.As(err, &f)
		switch f {
		case errUnauthorized:
			header.Set("WWW-Authenticate", "Bearer")
		case errNotGet:
			header.Set("Allow", "GET, HEAD")
		case errNotPost:
			header.Set("Allow", "POST")
		}
		w.WriteHeader(f.status)
		body = f
	}
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}

func (g *gate) serve(ctx context.Context, w http.ResponseWriter, r *http.Request) (any, error) {
	name := path.Base(r.URL.Path)
	if name == "health" {
		return g.health(ctx, r)
	}
	if !g.tokens.Admit(r) {
		return nil, errUnauthorized
	}
	switch {
	case routes[name] == nil:
		return nil, errNoRoute
	case r.Method != http.MethodPost:
		return nil, errNotPost
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	}
	if err != nil {
		return nil, errCutShort
	}
	id, handle, err := routes[name](body)
	if err != nil {
		return nil, err
	}
	if !guard.ValidCallID(id) {
		return nil, badRequest(guard.ErrCallID.Error())
	}
	// A caller who interrupts must not cancel a "no", an attempt or an action half way.
	ctx, cancel := g.service.Detach(ctx)
	defer cancel()
	reply, err := handle(ctx, g)
	return reply, g.explain(ctx, id, err)
}

// explain returns the client's own mistakes to it, and logs any other error.
func (g *gate) explain(ctx context.Context, callID string, err error) error {
	switch err := err.(type) { //nolint:errorlint // a backend's error may wrap one of these, and is not the client's
	case nil, *failure:
	case guard.UnknownError, talk.EventError:
		return badRequest(err.Error())
	default:
		g.service.LogFailure(ctx, callID, err)
		return errUnavailable
	}
	return err
}

func (g *gate) health(ctx context.Context, r *http.Request) (any, error) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return nil, errNotGet
	}
	if err := g.service.Health(ctx); err != nil {
		return nil, g.explain(ctx, "", err)
	}
	return map[string]string{"status": "ok", "policy": g.service.Policy().Fingerprint}, nil
}

func decode(data []byte, m any) error {
	if err := strictjson.Decode(data, m); err != nil {
		return badRequest("the body cannot be read: " + err.Error())
	}
	return nil
}
