package guard

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"
)

const maxBodyBytes = 64 << 10

var errNoToken = errors.New("the gate needs a token; a common place for it is DISCLOSURE_GATE_TOKEN")

// Handler returns the gate: the service as JSON over HTTP, for the agent's tools.
// Requests must carry the token as a bearer token. The route is the last segment
// of the path, so it works under any prefix.
func (s *Service) Handler(token string) (http.Handler, error) {
	if token = strings.TrimSpace(token); token == "" {
		return nil, errNoToken
	}
	return &gate{service: s, token: NewSecret(token)}, nil
}

type gate struct {
	service *Service
	token   Secret
}

// gateError is a failure whose words are fixed, and so carry no value.
type gateError struct {
	status  int
	Code    string `json:"error"`
	Message string `json:"message"`
}

func (e *gateError) Error() string { return e.Message }

func badRequest(message string) *gateError {
	return &gateError{http.StatusBadRequest, "bad_request", message}
}

var (
	errUnauthorized = &gateError{http.StatusUnauthorized, "unauthorized", "the bearer token is missing or wrong"}
	errNoRoute      = &gateError{http.StatusNotFound, "not_found", "there is no such route"}
	errNotGet       = &gateError{http.StatusMethodNotAllowed, "method_not_allowed", "this route takes GET"}
	errNotPost      = &gateError{http.StatusMethodNotAllowed, "method_not_allowed", "this route takes POST"}
	errTooLarge     = &gateError{http.StatusRequestEntityTooLarge, "too_large", "the body is over 64 KiB"}
	errUnavailable  = &gateError{http.StatusServiceUnavailable, "unavailable", "the store or the backend failed"}
	errBody         = badRequest("the body must be one JSON object, with only this route's keys, each of its own type")
)

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := g.serve(w, r)
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("Cache-Control", "no-store")
	if err != nil {
		failure := errUnavailable
		errors.As(err, &failure)
		switch failure {
		case errUnauthorized:
			header.Set("WWW-Authenticate", "Bearer")
		case errNotGet:
			header.Set("Allow", "GET, HEAD")
		case errNotPost:
			header.Set("Allow", "POST")
		}
		w.WriteHeader(failure.status)
		body = failure
	}
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}

func (g *gate) serve(w http.ResponseWriter, r *http.Request) (any, error) {
	name := path.Base(r.URL.Path)
	if name == "health" {
		return g.health(r)
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || !sameText(token, g.token.Reveal()) {
		return nil, errUnauthorized
	}
	message := newMessage(name)
	switch {
	case message == nil:
		return nil, errNoRoute
	case r.Method != http.MethodPost:
		return nil, errNotPost
	}
	if err := decodeBody(http.MaxBytesReader(w, r.Body, maxBodyBytes), message); err != nil {
		return nil, err
	}
	id := message.callID()
	if id == "" || len(id) > maxCallIDBytes {
		return nil, badRequest(errCallID.Error())
	}
	// A caller who interrupts must not cancel a "no", an attempt or an action half way.
	ctx, cancel := g.service.detach(r.Context())
	defer cancel()
	return g.dispatch(ctx, message, g.service.Call(id))
}

func (g *gate) dispatch(ctx context.Context, message gateMessage, call *Call) (any, error) {
	reply, err := message.handle(ctx, call)
	if _, fixed := err.(*gateError); err != nil && !fixed { //nolint:errorlint // routes return these unwrapped
		g.service.logFailure(ctx, call.id, err)
	}
	return reply, err
}

func (g *gate) health(r *http.Request) (any, error) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return nil, errNotGet
	}
	_, err := g.service.get(r.Context(), "health")
	return map[string]string{"status": "ok", "policy": g.service.policy.Fingerprint}, err
}

func decodeBody(body io.Reader, message gateMessage) error {
	data, err := io.ReadAll(body)
	if err != nil {
		var tooLarge *http.MaxBytesError
		if errors.As(err, &tooLarge) {
			return errTooLarge
		}
		return errBody
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	d.UseNumber()
	if d.Decode(message) != nil || len(bytes.TrimSpace(data[d.InputOffset():])) > 0 {
		return errBody
	}
	return nil
}
