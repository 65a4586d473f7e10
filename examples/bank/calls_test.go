package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"disclosegen/generated/bank"
	"disclosegen/guard/talk"
	"disclosegen/internal/transcript"
)

func turnAt(gate string) transcript.Turn {
	return func(_ context.Context, call string, e talk.Event) (r talk.Reply, _ error) {
		body := must(json.Marshal(struct {
			Call string `json:"call"`
			talk.Event
		}{call, e}))
		request := must(http.NewRequest(http.MethodPost, gate+"/turn", bytes.NewReader(body)))
		request.Header.Set("Authorization", "Bearer "+testToken)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return r, err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return r, errors.New(response.Status)
		}
		return r, json.NewDecoder(response.Body).Decode(&r)
	}
}

func generatedGate(t *testing.T) string {
	quiet, now := slog.New(slog.DiscardHandler), func() time.Time { return today }
	backend := must(newSampleBank(t.Context(), openDatabase(t, filepath.Join(t.TempDir(), "bank.db")), quiet, now))
	service := must(bank.New(t.Context(), backend, bank.Options{Store: bank.NewMemoryStore(now), Logger: quiet, Now: now}))
	server := httptest.NewServer(must(service.Handler(testToken)))
	t.Cleanup(server.Close)
	return server.URL
}

func TestSavedCallsGoTheSameEverywhere(t *testing.T) {
	files := must(filepath.Glob("calls/*.txt"))
	play := exec.Command(disclosegen(), append([]string{"play", "../bank.cue", "--sample", "sample.yml", "--script"}, files...)...)
	if out, err := play.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", play, err, out)
	}

	var pythons []*pythonBank
	for name, gate := range map[string]func(*testing.T) string{
		"the generated package": generatedGate,
		"serve with the sample": func(t *testing.T) string { return startServe(t, sqliteFile(t), "--sample", "sample.yml").url },
		"serve with Python": func(t *testing.T) string {
			pythons = append(pythons, startPython(t))
			return startServe(t, sqliteFile(t), "--backend", pythons[len(pythons)-1].URL).url
		},
	} {
		for _, file := range files {
			t.Run(name+"/"+filepath.Base(file), func(t *testing.T) {
				saved := must(transcript.Parse(string(must(os.ReadFile(file)))))
				played, err := transcript.Replay(t.Context(), turnAt(gate(t)), saved)
				if diff := udiff.Unified("saved", "played", transcript.Format(saved), transcript.Format(played)); diff != "" || err != nil {
					t.Errorf("%v\n%s", err, diff)
				}
			})
		}
	}
	for _, b := range pythons[:min(1, len(pythons))] {
		for _, path := range b.Unused() {
			if !slices.ContainsFunc(pythons, func(b *pythonBank) bool { return b.Requests(path) != nil }) {
				t.Errorf("no saved call holds %s of backend.py to the document", path)
			}
		}
	}
}

func TestTheOpenAPIDocumentIsUpToDate(t *testing.T) {
	if out, err := exec.Command(disclosegen(), "check", "../bank.cue", "--openapi", "backend.yaml").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
