package manual

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// beforeBackend serves a proxy to the guide's backend, through a handler of the test's, and returns its URL.
func (r *reader) beforeBackend(handle func(w http.ResponseWriter, req *http.Request, backend http.Handler)) string {
	target, err := url.Parse(r.localize("http://127.0.0.1:9000"))
	r.must(err)
	backend := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { handle(w, req, backend) }))
	r.t.Cleanup(server.Close)
	return server.URL
}

// checkBackendExchange requires that the guide's saved call makes this request, and gets this reply.
func (r *reader) checkBackendExchange(b Block) {
	token := r.Run(`printf %s "$DISCLOSURE_BACKEND_TOKEN"`)
	var mu sync.Mutex
	var exchanges []string
	proxy := r.beforeBackend(func(w http.ResponseWriter, req *http.Request, backend http.Handler) {
		body, _ := io.ReadAll(req.Body)
		req.Body = io.NopCloser(bytes.NewReader(body))
		reply := httptest.NewRecorder()
		backend.ServeHTTP(reply, req)
		bearer := strings.Replace(req.Header.Get("Authorization"), token, "<DISCLOSURE_BACKEND_TOKEN>", 1)
		mu.Lock()
		defer mu.Unlock()
		exchanges = append(exchanges, fmt.Sprintf("%s %s\nAuthorization: %s\n\n%s\n\n%s\n\n%s\n",
			req.Method, req.URL.Path, bearer, body, reply.Result().Status, reply.Body))
		_, _ = w.Write(reply.Body.Bytes())
	})
	r.Run("disclosegen play disclosure.cue --script call.txt --backend " + proxy)
	mu.Lock()
	defer mu.Unlock()
	if !slices.ContainsFunc(exchanges, func(exchange string) bool { return Matches(b.Text, exchange) }) {
		r.t.Errorf("line %d: the backend's exchanges were\n%s", b.Line, strings.Join(exchanges, "\n"))
	}
}

// leavePendingRequest has a second gate on the guide's database lose the outcome of a request for the customer c-2.
// The request's key then takes the place of the one that the page shows.
func (r *reader) leavePendingRequest() {
	proxy := r.beforeBackend(func(w http.ResponseWriter, req *http.Request, backend http.Handler) {
		switch req.URL.Path {
		case "/by_identifier":
			_, _ = io.WriteString(w, `{"customer": "c-2"}`)
		case "/actions/resend_order":
			w.WriteHeader(http.StatusInternalServerError)
		default:
			backend.ServeHTTP(w, req)
		}
	})
	addr := "127.0.0.1:" + r.freePort()
	r.Run(fmt.Sprintf(`disclosegen serve disclosure.cue --addr %s --backend %s 2>> gate.log &
		DISCLOSURE_GATE_URL=http://%[1]s/gate
		curl --silent --retry 9 --retry-connrefused $DISCLOSURE_GATE_URL/health
		gate begin '{"call": "lost"}'
		gate identify '{"call": "lost", "identifier": "100300"}'
		gate verify '{"call": "lost", "factor": "pin", "secret": "2468"}'
		for route in read_back action; do
			gate $route '{"call": "lost", "action": "resend_order", "inputs": {"address": {"on_file": true}}}'
		done`, addr, proxy))
	key := regexp.MustCompile(`\b[0-9a-f]{32}\b`)
	shown := key.FindString(Read(r.t, "docs/admin.md"))
	r.local = append(r.local, shown, key.FindString(r.Run("disclosegen admin disclosure.cue show c-2 2> /dev/null")))
}
