package transcript

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/talk"
)

// Turn takes one event of a call, as [talk.Talk.Turn] does.
type Turn func(ctx context.Context, call string, event talk.Event) (talk.Reply, error)

// Phone relays calls to a runtime, one at a time, and writes down what happens.
type Phone struct {
	Turn       Turn
	SetClock   func(time.Time) // if it is nil, a Time line does nothing
	WithMemory bool            // write Holds lines

	Call  string // the ID of the latest call
	Lines []Line
	Reply talk.Reply // the latest; the model is due if its Model is set

	held   string
	events int
	said   []string // the IDs of the lines since the last event
	// cutAt is set if the caller is going to talk over the agent, once it has said these saved lines. A relay then does
	// nothing that waits for the end of the reply.
	cutAt []Line
}

// Do plays one thing that the caller or the model does. Several lines must be one response: any Preamble, then ModelCalls.
func (p *Phone) Do(ctx context.Context, lines ...Line) error {
	var e talk.Event
	switch l := lines[0]; l.Kind {
	case Time:
		p.Lines = append(p.Lines, l)
		now, err := time.Parse(TimeLayout, l.Text)
		if err == nil && p.SetClock != nil {
			p.SetClock(now)
		}
		return err
	case Preamble:
		p.Lines = append(p.Lines, l)
		if len(lines) == 1 {
			return nil
		}
		return p.Do(ctx, lines[1:]...)
	case Dial:
		p.Call, p.events, p.said, p.held = rand.Text(), 0, nil, ""
		e = Start(l.Text)
	case Interrupts, InterruptsLast, Caller:
		p.said = p.heardBefore(l.Kind)
		e = talk.Event{Type: talk.EventSpeech, Text: l.Text}
	case TransferFails:
		e.Type = talk.EventTransferFailed
	case Keys:
		e = talk.Event{Type: talk.EventKeys, Keys: l.Text}
	case Silence:
		e.Type = talk.EventSilence
	case HangsUp:
		e.Type = talk.EventEnd
	case ModelSays:
		e = talk.Event{Type: talk.EventResume, Said: l.Text}
	case ModelCalls:
		e.Type = talk.EventTools
		if p.Reply.Model != nil {
			e.Text = p.Reply.Model.Text
		}
		for _, l := range lines {
			name, arguments, _ := strings.Cut(l.Text, " ")
			e.Calls = append(e.Calls, talk.ToolCall{Name: name, Arguments: arguments})
		}
	}
	p.Lines = append(p.Lines, lines...)
	from := len(p.Lines)
	err := p.send(ctx, e)
	for err == nil && p.Reply.AwaitsPlayed && (p.cutAt == nil || count(p.Lines[from:], Agent) < count(p.cutAt, Agent)) {
		err = p.send(ctx, talk.Event{Type: talk.EventPlayed})
	}
	return err
}

// reaches reports whether the reply gets as far as a line of a kind, before the caller talks over it.
func (p *Phone) reaches(kind Kind) bool { return p.cutAt == nil || count(p.cutAt, kind) > 0 }

func count(lines []Line, kind Kind) (n int) {
	for _, l := range lines {
		if l.Kind == kind {
			n++
		}
	}
	return n
}

// heardBefore returns those of the agent's lines that are played before a turn of the caller's.
// A closing question that may be overlapped counts once it has begun.
func (p *Phone) heardBefore(turn Kind) []string {
	switch lines := p.Reply.Say; {
	case turn == Interrupts:
		return nil
	case turn == InterruptsLast && len(lines) > 0 && !lines[len(lines)-1].MayOverlap:
		return p.said[:len(p.said)-1]
	}
	return p.said
}

// dialWord matches name=value, or a piece of the number. Within quotes, a quotation mark is written twice.
var dialWord = regexp.MustCompile(`[^\s=]+=(("[^"]*")+|\S*)|\S+`)

// FormatContext writes a call's context for a [Dial] line, with a space after each value.
func FormatContext(context map[string]string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(context)) {
		text += name + `="` + strings.ReplaceAll(context[name], `"`, `""`) + `" `
	}
	return text
}

// Start returns the event for the text of a [Dial] line.
func Start(text string) talk.Event {
	e := talk.Event{Type: talk.EventStart, ReportsPlayed: true, Context: map[string]string{}}
	for _, word := range dialWord.FindAllString(text, -1) {
		if name, value, ok := strings.Cut(word, "="); ok {
			value = strings.TrimSuffix(strings.TrimPrefix(value, `"`), `"`)
			e.Context[name] = strings.ReplaceAll(value, `""`, `"`)
		} else {
			e.Number += word
		}
	}
	return e
}

func (p *Phone) send(ctx context.Context, e talk.Event) (err error) {
	p.events++
	e.ID, e.Seq = "e"+strconv.Itoa(p.events), p.events
	if e.Type != talk.EventTools && e.Type != talk.EventResume {
		e.Played, p.said = p.said, nil
	}
	if p.Reply, err = p.Turn(ctx, p.Call, e); err != nil {
		return err
	}
	for _, line := range p.Reply.Say {
		p.Lines = append(p.Lines, Line{Agent, line.Text})
		p.said = append(p.said, line.ID)
	}
	for _, r := range p.Reply.Results {
		p.Lines = append(p.Lines, Line{Result, r.Action + " " + r.Result + " " + r.Reference})
	}
	if t := p.Reply.Transfer; t != nil && p.reaches(Transfer) {
		p.Lines = append(p.Lines, Line{Transfer, t.To + " " + t.Reason})
	}
	if p.Reply.HangUp && p.reaches(Ends) {
		p.Lines = append(p.Lines, Line{Kind: Ends})
	}
	if held := describe(p.Reply.Memory); p.WithMemory && held != p.held {
		p.Lines = append(p.Lines, Line{Holds, held})
		p.held = held
	}
	return nil
}

func describe(memory map[string]guard.Value) string {
	var held []string
	for _, name := range slices.Sorted(maps.Keys(memory)) {
		if v := memory[name]; v.Masked {
			held = append(held, name+"=(masked)")
		} else {
			held = append(held, name+"="+v.Spoken)
		}
	}
	return cmp.Or(strings.Join(held, ", "), "nothing")
}

// Replay plays the caller's and the model's side of saved calls, and returns the calls as they go now.
func Replay(ctx context.Context, turn Turn, saved []Line) ([]Line, error) {
	return (&Phone{Turn: turn}).Replay(ctx, saved)
}

// Replay is [Replay] on this phone. The model speaks only when the runtime asks for it,
// and what it holds is written down only if the saved calls have that too.
func (p *Phone) Replay(ctx context.Context, saved []Line) ([]Line, error) {
	p.WithMemory = slices.ContainsFunc(saved, func(l Line) bool { return l.Kind == Holds })
	for len(saved) > 0 {
		n, kind := 1, saved[0].Kind
		for kind == ModelCalls && n < len(saved) && saved[n].Kind == ModelCalls {
			n++
		}
		byModel := kind == Preamble || kind == ModelCalls || kind == ModelSays
		if p.Reply.Model != nil && !byModel && slices.Contains(causes, kind) {
			p.Lines = append(p.Lines, Line{Kind: Missing})
		}
		if kind == "" {
			p.Lines = append(p.Lines, saved[0])
		} else if kind == Time || slices.Contains(causes, kind) && (!byModel || p.Reply.Model != nil) {
			p.cutAt = beforeInterruption(saved[n:])
			if err := p.Do(ctx, saved[:n]...); err != nil {
				return p.Lines, err
			}
		}
		saved = saved[n:]
	}
	if p.Reply.Model != nil {
		p.Lines = append(p.Lines, Line{Kind: Missing})
	}
	return p.Lines, nil
}

// beforeInterruption returns the lines up to the next thing that anyone does, if that is to talk over the agent. Otherwise it returns nil.
func beforeInterruption(lines []Line) []Line {
	i := slices.IndexFunc(lines, func(l Line) bool { return slices.Contains(causes, l.Kind) })
	if i < 0 || lines[i].Kind != Interrupts && lines[i].Kind != InterruptsLast {
		return nil
	}
	return lines[:i]
}
