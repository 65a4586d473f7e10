package play_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"disclosegen/internal/play"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/transcript"
)

func calls(tool, arguments string) string {
	return `{"tool_calls": [{"function": {"name": "` + tool + `", "arguments": ` + strconv.Quote(arguments) + `}}]}`
}

// withModel plays the bank with a model that gives these messages in turn, and the last for good.
func withModel(t *testing.T, typed string, messages ...string) (requests []string, shown string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer key" {
			t.Errorf("the model got %s with %v", r.URL, r.Header)
		}
		body, _ := io.ReadAll(r.Body)
		requests = append(requests, string(body))
		_, _ = io.WriteString(w, `{"choices": [{"message": `+messages[min(len(requests), len(messages))-1]+`}]}`)
	}))
	defer server.Close()
	p := spectest.Example(t, "bank").Policy
	s, err := sample.Parse(p, "sample", sample.Invent(p))
	if err != nil {
		t.Fatal(err)
	}
	var out, saved strings.Builder
	terminal := play.Terminal{Setup: play.Setup{Policy: p, Backend: s.Backend, Failures: &out}, Sample: s, In: strings.NewReader(typed), Out: &out, Save: &saved}
	if terminal.Model, err = play.NewModel(server.URL+"/v1/", "a-model", "key"); err == nil {
		err = terminal.Run(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	lines, err := transcript.Parse(saved.String())
	if err == nil {
		lines, err = terminal.Replay(t.Context(), lines)
	}
	if replayed := transcript.Format(lines); err != nil || replayed != saved.String() {
		t.Errorf("it was saved as\n%s\nbut goes again as\n%s%v", &saved, replayed, err)
	}
	return requests, out.String()
}

func TestTheModelSeesOnlyWhatAnAgentWouldGiveIt(t *testing.T) {
	requests, shown := withModel(t, "Yes\nMy balance?\nIt's blue heron\nMy code is 246810, when do you open?\nI'm not Sam\nWhen do you close?\n",
		calls("disclosure_field", `{"field":"balance"}`),
		calls("disclosure_answer", `{"meaning":"value","value":"blue heron"}`),
		`{"content": "You have 1,234.50."}`,
		`{"content": "At nine."}`,
		`{"content": "At five."}`)
	if len(requests) != 5 || !strings.Contains(shown, "model says: You have 1,234.50.") || !strings.Contains(requests[0], `"name":"reissue_card"`) {
		t.Fatalf("after %d requests:\n%s", len(requests), shown)
	}
	for text, want := range map[string]string{"heron": ".x...", "246810": ".....", "1,234.50": "..xx.", "Sam": "xxxx."} {
		got := ""
		for _, request := range requests {
			request = strings.ReplaceAll(request, "not Sam", "") // the caller's own words
			got += map[bool]string{true: "x", false: "."}[strings.Contains(request, text)]
		}
		if got != want {
			t.Errorf("%q is in the requests %s, want %s", text, got, want)
		}
	}
}

func TestWordsThatComeWithToolCallsAreSaidAndRemembered(t *testing.T) {
	withWords := strings.Replace(calls("disclosure_field", `{"field":"customer_tier"}`), "{", `{"content": "Let me look.", `, 1)
	requests, shown := withModel(t, "Yes\nMy tier?\n", withWords, `{"content": "It is gold."}`)
	if !strings.Contains(shown, "model says first: Let me look.\nmodel calls: disclosure_field") || !strings.Contains(shown, "model says: It is gold.") {
		t.Errorf("the call went\n%s", shown)
	}
	if len(requests) != 2 || !strings.Contains(requests[1], `{"role":"assistant","content":"Let me look."}`) {
		t.Errorf("the model got %s", requests)
	}
}

func TestAModelThatNeverStopsCallingToolsIsStopped(t *testing.T) {
	if requests, _ := withModel(t, "Yes\nMy tier?\n", calls("disclosure_field", `{"field":"customer_tier"}`)); len(requests) != 4 {
		t.Errorf("it was asked %d times", len(requests))
	}
}
