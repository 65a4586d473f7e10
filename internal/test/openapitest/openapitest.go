// Package openapitest holds a backend, and whatever calls it, to an OpenAPI document.
package openapitest

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// Server fails its test on a request or a reply that the document does not allow.
type Server struct {
	*httptest.Server
	document *openapi3.T

	mu     sync.Mutex
	bodies map[string][]string
}

// Load fails the test unless a document is valid.
func Load(t testing.TB, content []byte) *openapi3.T {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromData(content)
	if err == nil {
		err = document.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// NewServer serves a backend until the test ends.
func NewServer(t testing.TB, document []byte, backend http.Handler) *Server {
	t.Helper()
	s := &Server{document: Load(t, document), bodies: map[string][]string{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.serve(w, r, backend); err != nil {
			t.Errorf("%s: %v", r.URL.Path, err)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, backend http.Handler) error {
	path := s.document.Paths.Value(r.URL.Path)
	if path == nil {
		return routers.ErrPathNotFound
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	s.mu.Lock()
	s.bodies[r.URL.Path] = append(s.bodies[r.URL.Path], string(body))
	s.mu.Unlock()

	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true}
	request := &openapi3filter.RequestValidationInput{Request: r, Options: options, Route: &routers.Route{Spec: s.document, PathItem: path, Operation: path.Post}}
	if err := openapi3filter.ValidateRequest(r.Context(), request); err != nil {
		return err
	}
	reply := httptest.NewRecorder()
	backend.ServeHTTP(reply, r)
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()) // some tests kill the client
	return openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: request, Status: reply.Code, Header: reply.Header(), Body: io.NopCloser(reply.Body), Options: options,
	})
}

// Requests returns the body of each request to a path so far.
func (s *Server) Requests(path string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies[path])
}

// Unused returns the document's paths that have had no request.
func (s *Server) Unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.document.Paths.Map())), func(path string) bool { return s.Requests(path) != nil })
}
