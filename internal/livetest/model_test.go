package livetest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

type args = map[string]any

// model is an OpenAI-compatible server whose answers come from the running test.
type model struct {
	mu     sync.Mutex
	answer func(prompt) []move
	calls  int
}

// prompt is one request to the model.
type prompt struct {
	Messages []struct {
		Role, Content string
		Calls         []struct{ ID string } `json:"tool_calls"`
		ResultOf      string                `json:"tool_call_id"`
	}
	Tools []struct{ Function offer }
	raw   string
}

// offer is a tool that the model may call.
type offer struct {
	Name       string
	Parameters struct {
		Properties map[string]struct {
			Type string
			Enum []string
		}
	}
}

func (p prompt) offered(tool string) (offer, bool) {
	i := slices.IndexFunc(p.Tools, func(t struct{ Function offer }) bool { return t.Function.Name == tool })
	if i < 0 {
		return offer{}, false
	}
	return p.Tools[i].Function, true
}

// pairsCallsAndResults checks what a real provider does.
func (p prompt) pairsCallsAndResults() bool {
	var calls, results []string
	for _, m := range p.Messages {
		for _, call := range m.Calls {
			calls = append(calls, call.ID)
		}
		if m.Role == "tool" {
			results = append(results, m.ResultOf)
		}
	}
	return slices.Equal(calls, results)
}

// isFill reports whether this is the extra request on entering a skill, which
// fills its fields from what has been said.
func (p prompt) isFill() bool {
	return strings.Contains(p.Messages[0].Content, "Extract memory field values")
}

// toRephrase returns the text, if this request asks for one to be reworded.
func (p prompt) toRephrase() (string, bool) {
	_, text, ok := strings.Cut(p.Messages[len(p.Messages)-1].Content, "Do not add new information.\n\n")
	return strings.TrimSpace(text), ok
}

// move is text or a tool call of the model's.
type move struct {
	text, tool string
	args       args
	fill       bool
	also       []move // made in the same response
}

func speak(text string) move           { return move{text: text} }
func use(tool string, with args) move  { return move{tool: tool, args: with} }
func activate(skill string) move       { return use("activate", args{"target_id": skill}) }
func set(field string, value any) move { return use("set_fields", args{field: value}) }
func fill(fields args) move            { return move{tool: "set_fields", args: fields, fill: true} }
func cancel() move                     { return use("cancel", args{}) }
func correct(key string, value any) move {
	return use("correct", args{"memory_key": key, "value": value})
}

func (m move) and(more ...move) move {
	m.also = more
	return m
}

// playing lets answer be the model while turn runs.
func (m *model) playing(answer func(prompt) []move, turn func()) {
	m.setAnswer(answer)
	defer m.setAnswer(nil)
	turn()
}

func (m *model) setAnswer(answer func(prompt) []move) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answer = answer
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	p := prompt{raw: string(body)}
	if err := json.Unmarshal(body, &p); err != nil || m.answer == nil {
		http.Error(w, "no turn is being played", http.StatusBadRequest)
		return
	}
	if !p.pairsCallsAndResults() {
		http.Error(w, "a tool call and its result must come together", http.StatusBadRequest)
		return
	}
	message := args{"role": "assistant", "content": ""}
	var calls []args
	for _, move := range m.answer(p) {
		if move.tool == "" {
			message["content"] = move.text
			continue
		}
		m.calls++
		arguments, _ := json.Marshal(move.args)
		calls = append(calls, args{
			"id": fmt.Sprint("call_", strings.Map(asLetter, fmt.Sprint(m.calls))), "type": "function",
			"function": args{"name": move.tool, "arguments": string(arguments)},
		})
	}
	message["tool_calls"] = calls
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(args{
		"id": "scripted", "object": "chat.completion", "model": "scripted",
		"choices": []args{{"index": 0, "finish_reason": "stop", "message": message}},
		"usage":   args{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	})
}

// asLetter keeps digits out of tool call IDs, where they could pass for a year or a code.
func asLetter(digit rune) rune { return digit - '0' + 'a' }
