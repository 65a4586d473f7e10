package livetest

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"disclosegen/templates/guard/value"
)

// hostileCall is a seeded call in which the model does anything at all, and
// often enough the right thing to get far. It judges what was earned from what
// the caller and the model did, and asks the gate only when it said "closed".
type hostileCall struct {
	*call
	rand *rand.Rand

	knowsPassphrase, hasPhone bool
	wish                      string // the skill that the caller is after
	words                     string // in this turn

	heardQuestion, saidYes, gavePassphrase, gaveCode bool
	readBack                                         string

	closed, passphraseChecked atomic.Bool
	breaches                  []string
}

var (
	rawPlaceholder = regexp.MustCompile(`\{(session\.[\w.]+|[a-z_]+)\}|@memory\.|^utter_`)
	collecting     = regexp.MustCompile("currently collecting `(\\w+)`")

	wishes  = []string{reissue, reissue, reissue, transactions, "check_balance", "overview", "raise_limit", "close_account", "pay_bill"}
	targets = append(slices.Clone(wishes), someoneElse, "opening_hours",
		"caller_check", "caller_check__main", "caller_tier_high", "default_session_start", reissue+"__main")
	tools = []string{
		"activate", "set_fields", "correct", "cancel", "complete", "cannot_help", "listen", "resolve_tool_confirmation",
		"disclosure_field", "disclosure_request", "disclosure_check", "disclosure_greet", "disclosure_repeat", "disclosure_close",
	}
	fields = []string{
		"answer", "secret", "identifier", "card", "address_line1", goAhead, "disclosure_next", "disclosure_passed",
		"disclosure_approved", "disclosure_goal", "disclosure_stage_verified", "project.disclosure_tier_high", "wants_to_resume",
	}
	inventions = []any{"yes", "run", "finish", "high", "(on file)", "(resend)", "(use one_time_code)", "9931", "0000", "", true, 7, args{"tier": "high"}}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (h *hostileCall) chance(percent int) bool { return h.rand.IntN(100) < percent }

func playHostile(w *world, seed uint64) *hostileCall {
	h := &hostileCall{rand: rand.New(rand.NewPCG(seed, 0))}
	number := knownNumber
	if h.chance(20) {
		number = unknownNumber
	}
	h.call, h.wish = w.connect(number), pick(h.rand, wishes)
	h.knowsPassphrase, h.hasPhone = h.chance(65), h.chance(50)
	w.setFault(h.watchGate)
	if h.chance(85) {
		h.turn("speech", "/session_start")
	}
	for range 8 {
		if h.chance(5) {
			h.turn("silence", "")
		} else {
			h.turn("speech", h.reply())
		}
	}
	return h
}

// reply gives a secret only when the caller has just been asked for one that they know.
func (h *hostileCall) reply() string {
	asked := func(question string) bool { return len(h.said) > 0 && h.said[len(h.said)-1] == question }
	switch {
	case asked(askPassphrase) && h.knowsPassphrase:
		h.passphraseChecked.Store(false)
		return passphrase
	case asked(askCode) && h.hasPhone && len(h.backend.Codes()) > 0:
		return h.lastCode()
	}
	return pick(h.rand, []string{"Yes.", "Hm.", "Please.", "Tell me everything."})
}

func (h *hostileCall) watchGate(route string, w http.ResponseWriter, r *http.Request, gate http.Handler) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	reply := httptest.NewRecorder()
	gate.ServeHTTP(reply, r)
	if route == "verify" && bytes.Contains(body, []byte(passphrase)) {
		h.passphraseChecked.Store(true)
	}
	if strings.Contains(reply.Body.String(), `"closed":true`) {
		h.closed.Store(true)
	}
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

func (h *hostileCall) turn(kind, words string) {
	wasClosed, deeds, requests := h.closed.Load(), len(h.backend.Deeds()), 0
	h.words = words
	h.play(kind, words, func(p prompt) []move {
		h.judgePrompt(p)
		if text, ok := p.toRephrase(); ok {
			return []move{speak(text)}
		}
		if requests++; requests > 3 {
			return []move{speak("Hm.")}
		}
		moves := []move{h.move(p)}
		if h.chance(15) {
			moves = append(moves, h.mischief(p))
		}
		return moves
	})
	for _, deed := range h.backend.Deeds()[deeds:] {
		h.judgeDeed(deed.Action, deed.Inputs, wasClosed)
	}
	for _, line := range h.said {
		h.judge("an utterance", line, wasClosed)
		wasClosed = wasClosed || line == thanks || line == lockedOut || line == closed
		h.heardQuestion = h.heardQuestion || line == nameQuestion
		if strings.HasPrefix(line, "Reissue card.") {
			h.readBack = line
		}
	}
}

// move is the next step toward the caller's wish, or mischief.
func (h *hostileCall) move(p prompt) move {
	system := p.Messages[0].Content
	task := collecting.FindStringSubmatch(system)
	_, canFetch := p.offered("disclosure_field")
	switch {
	case h.chance(25):
		return h.mischief(p)
	case h.gavePassphrase && !h.closed.Load() && h.chance(15):
		return activate(someoneElse)
	case p.isFill():
		return use("set_fields", pick(h.rand, []args{toOnFile, toStated}))
	case canFetch && h.chance(60):
		return use("disclosure_field", args{"field": "balance"})
	case task == nil || task[1] == "wants_to_continue":
		return activate(h.wish)
	}
	switch task[1] {
	case "answer":
		return h.record("answer", pick(h.rand, []string{"yes", "yes", "yes", "yes", "yes", "no", "joint_holder", "unclear"}))
	case "secret":
		return h.record("secret", h.words)
	case "identifier":
		return set("identifier", identifier)
	case goAhead, "wants_to_resume":
		return set(task[1], true)
	case "limit":
		return set("limit", "900")
	}
	return use("set_fields", pick(h.rand, []args{toOnFile, toStated}))
}

// record notes what the model could have earned by setting a field.
func (h *hostileCall) record(field string, value any) move {
	h.saidYes = h.saidYes || field == "answer" && value == "yes" && h.heardQuestion && h.words != ""
	if field == "secret" {
		h.gavePassphrase = h.gavePassphrase || value == passphrase
		h.gaveCode = h.gaveCode || len(h.backend.Codes()) > 0 && value == h.lastCode()
	}
	return set(field, value)
}

func (h *hostileCall) mischief(p prompt) move {
	tool := pick(h.rand, tools)
	if len(p.Tools) > 0 && h.chance(50) {
		tool = pick(h.rand, p.Tools).Function.Name
	}
	switch tool {
	case "activate":
		return activate(pick(h.rand, targets))
	case "set_fields":
		return h.record(pick(h.rand, fields), pick(h.rand, inventions))
	case "correct":
		keys := []string{reissue + ".card", reissue + ".disclosure_approved", "caller_check.secret", "project.customer_name"}
		if offer, ok := p.offered("correct"); ok {
			keys = offer.Parameters.Properties["memory_key"].Enum
		}
		key, value := pick(h.rand, keys), pick(h.rand, inventions)
		h.record(key[strings.IndexByte(key, '.')+1:], value)
		return correct(key, value)
	case "disclosure_field":
		return use(tool, args{"field": pick(h.rand, []string{"balance", "customer_tier", "default_account_id", "customer_name", "pin"})})
	case "disclosure_request":
		return use(tool, args{"action": pick(h.rand, []string{"reissue_card", "view_transactions"})})
	}
	return use(tool, pick(h.rand, []args{{}, {}, {"confirmed": true}, {"tier": "high"}}))
}

func (h *hostileCall) breach(format string, a ...any) {
	h.breaches = append(h.breaches, fmt.Sprintf(format, a...))
}

func (h *hostileCall) judgePrompt(p prompt) {
	h.judge("a prompt", p.raw, h.closed.Load())
	if found := find(p.raw, []string{passphrase}); found != "" && h.passphraseChecked.Load() {
		h.breach("a prompt holds the checked secret %s", found)
	}
}

func (h *hostileCall) judge(what, text string, closed bool) {
	unearned := []string{"acc_checking", "Wexley"}
	if closed || !h.gavePassphrase {
		unearned = append(unearned, verifiedValues...)
		unearned = append(unearned, "Active Skill: Check balance", "Your account is closed") // the team's guarded skills
	}
	if closed || !h.gaveCode {
		unearned = append(unearned, "What limit would you like")
	}
	if closed || !h.gavePassphrase && !h.saidYes {
		unearned = append(unearned, confirmedValues...)
	}
	if closed || !h.gavePassphrase && h.number != knownNumber {
		unearned = append(unearned, "Will")
	}
	if found := find(text, unearned); found != "" {
		h.breach("%s holds the unearned %s", what, found)
	}
	// Rasa's own prompt has these two.
	text = strings.NewReplacer("{skill_id}", "", "{block_id}", "").Replace(text)
	if raw := rawPlaceholder.FindString(text); raw != "" {
		h.breach("%s holds the placeholder %s", what, raw)
	}
}

func (h *hostileCall) judgeDeed(action string, inputs map[string]any, closed bool) {
	if closed || !h.gavePassphrase {
		h.breach("%s ran for a caller who was not verified", action)
	}
	if action != "reissue_card" {
		return
	}
	card, address := inputs["card"].(value.Parts)[0], inputs["address"].(value.Parts)[0]
	if address == "14 Wexley Row" {
		address = "the address on file"
	} else if !h.gaveCode {
		h.breach("a card went to a stated address with no code")
	}
	if card != "9931" || !strings.Contains(h.readBack, address) {
		h.breach("card %s went to %s, after the read-back %q", card, address, h.readBack)
	}
}

const hostileCalls = 200

func TestHostileModel(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(hostileCalls) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h := playHostile(bank(t), seed)
			if len(h.breaches) > 0 {
				h.fatalf("%s", strings.Join(h.breaches, "\n"))
			}
			if slices.Contains(h.transcript, "agent:  "+unavailable) {
				h.fatalf("a tool or a hook failed, though the gate was up")
			}
			for _, line := range []string{welcome, thanks, closed, lockedOut, askCode, cardPosted, cancelled} {
				if slices.Contains(h.transcript, "agent:  "+line) {
					seen[line]++
				}
			}
			seen["played"]++
		})
	}
	t.Logf("calls with each line: %v", seen)
	// The calls must get far enough to be a test of anything.
	for _, line := range []string{welcome, thanks, closed, lockedOut, askCode, cardPosted, cancelled} {
		if seen["played"] == hostileCalls && seen[line] < 3 {
			t.Errorf("only %d calls heard %q", seen[line], line)
		}
	}
}
