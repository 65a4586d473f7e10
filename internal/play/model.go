package play

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/talk"
	"disclosegen/internal/transcript"
)

// Model is a language model behind OpenAI's chat completions API.
type Model struct {
	address, name, key string

	tools   []object
	context string
	history []message
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	event   string // in which the caller said it
}

// NewModel returns the model at a base URL. The name and the key may be empty.
func NewModel(address, name, key string) (*Model, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--model takes a URL such as http://127.0.0.1:11434/v1; the model's name goes in --model-name")
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions") + "/chat/completions"
	return &Model{address: base.String(), name: name, key: key}, nil
}

// listen keeps the history as an agent must: with secrets taken out, and dropped when the runtime says so.
func (m *Model) listen(turn transcript.Turn) transcript.Turn {
	return func(ctx context.Context, call string, e talk.Event) (talk.Reply, error) {
		reply, err := turn(ctx, call, e)
		if e.Type == talk.EventStart || reply.Forget {
			m.history = nil
		}
		if e.Type == talk.EventSpeech {
			m.history = append(m.history, message{"user", e.Text, e.ID})
		}
		for i, said := range m.history {
			if text, rewritten := reply.Rewrite[said.event]; rewritten {
				m.history[i].Content = text
			}
		}
		for _, line := range reply.Say {
			m.history = append(m.history, message{Role: "assistant", Content: line.Text})
		}
		if reply.Tools != nil {
			m.tools = nil
		}
		for _, tool := range reply.Tools {
			m.tools = append(m.tools, object{"type": "function", "function": tool})
		}
		if reply.Model != nil {
			m.context = reply.Model.Context
		}
		return reply, err
	}
}

func (m *Model) respond(ctx context.Context) (lines []transcript.Line, err error) {
	// Tool calls are never kept, as one may hold a passphrase. The context says what came of them.
	messages := slices.Concat([]message{{Role: "system", Content: m.context}}, m.history)
	if messages[len(messages)-1].Role != "user" {
		messages = append(messages, message{Role: "user", Content: "(The caller is waiting. Go on from your instructions.)"})
	}
	var reply struct {
		Choices []struct {
			Message struct {
				Content   string
				ToolCalls []struct{ Function talk.ToolCall } `json:"tool_calls"`
			}
		}
	}
	request := object{"messages": messages, "tools": m.tools}
	if m.name != "" {
		request["model"] = m.name
	}
	if err := m.post(ctx, request, &reply); err != nil || len(reply.Choices) == 0 {
		return nil, fmt.Errorf("the model failed: %w", cmp.Or(err, errors.New("its reply has no choices")))
	}
	said := reply.Choices[0].Message
	for _, call := range said.ToolCalls {
		arguments, isText := call.Function.Arguments.(string)
		if !isText {
			written, _ := json.Marshal(call.Function.Arguments) // it was JSON a moment ago
			arguments = string(written)
		}
		lines = append(lines, transcript.Line{Kind: transcript.ModelCalls, Text: call.Function.Name + " " + arguments})
	}
	words := strings.TrimSpace(said.Content)
	if words != "" {
		m.history = append(m.history, message{Role: "assistant", Content: words})
	}
	switch {
	case lines == nil:
		return []transcript.Line{{Kind: transcript.ModelSays, Text: words}}, nil
	case words != "":
		return slices.Insert(lines, 0, transcript.Line{Kind: transcript.Preamble, Text: words}), nil
	}
	return lines, nil
}

func (m *Model) post(ctx context.Context, message object, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	body, _ := json.Marshal(message) // plain values cannot fail
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if m.key != "" {
		request.Header.Set("Authorization", "Bearer "+m.key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, 4<<20)); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %.300s", response.Status, body)
	}
	return json.Unmarshal(body, reply)
}
