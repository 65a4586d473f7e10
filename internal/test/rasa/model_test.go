package rasa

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
	answer func(prompt) move
	calls  int
}

// prompt is one request to the model.
type prompt struct {
	Messages []struct {
		Role, Content string
		Calls         []struct{ ID string } `json:"tool_calls"`
		ResultOf      string                `json:"tool_call_id"`
	}
	Tools []struct {
		Function struct{ Name, Description string }
	}
	Stream bool
	raw    string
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

// move is one response of the model's.
type move struct {
	text  string
	calls []toolCall
	first func() // what the caller does while the model thinks
	spare bool   // the gate may understand the caller without it
}

type toolCall struct {
	name string
	args args
}

func speak(text string) move           { return move{text: text} }
func use(tool string, with args) move  { return move{calls: []toolCall{{tool, with}}} }
func activate(skill string) move       { return use("activate", args{"target_id": skill}) }
func set(field string, value any) move { return use("set_fields", args{field: value}) }
func complete() move                   { return use("complete", args{}) }
func means(meaning string) move        { return use("disclosure_answer", args{"meaning": meaning}) }
func fetch(field string) move          { return use("disclosure_field", args{"field": field}) }
func gives(value string) move {
	return use("disclosure_answer", args{"meaning": "value", "value": value})
}

// and puts two moves into one response.
func (m move) and(other move) move {
	return move{text: m.text + other.text, calls: slices.Concat(m.calls, other.calls)}
}

func ifAsked(m move) move {
	m.spare = true
	return m
}

func (m move) after(first func()) move {
	m.first = first
	return m
}

// playing lets answer be the model while turn runs.
func (m *model) playing(answer func(prompt) move, turn func()) {
	m.setAnswer(answer)
	defer m.setAnswer(nil)
	turn()
}

func (m *model) setAnswer(answer func(prompt) move) {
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
	move := m.answer(p)
	if move.first != nil {
		move.first()
	}
	var calls []args
	for i, call := range move.calls {
		m.calls++
		arguments, _ := json.Marshal(call.args)
		calls = append(calls, args{
			"index": i, "id": "call_" + strings.Map(asLetter, fmt.Sprint(m.calls)), "type": "function",
			"function": args{"name": call.name, "arguments": string(arguments)},
		})
	}
	message := args{"role": "assistant", "content": move.text, "tool_calls": calls}
	if !p.Stream {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(completion("chat.completion", args{"message": message, "finish_reason": "stop"}))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, choice := range []args{{"delta": message}, {"delta": args{}, "finish_reason": "stop"}} {
		fmt.Fprintf(w, "data: %s\n\n", completion("chat.completion.chunk", choice))
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func completion(kind string, choice args) []byte {
	choice["index"] = 0
	body, _ := json.Marshal(args{
		"id": "scripted", "object": kind, "model": "scripted", "choices": []args{choice},
		"usage": args{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	})
	return body
}

// asLetter keeps digits out of tool call IDs, where they could pass for a year or a code.
func asLetter(digit rune) rune { return digit - '0' + 'a' }
