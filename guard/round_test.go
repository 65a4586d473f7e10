package guard_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

// The questions of testdata/rounds.cue, and three people's answers as they might say them.
var (
	roundQuestions = []string{"postcode", "name", "born"}
	philippa       = policy.Answers{"postcode": "and f 5 to said m", "name": "Filippa Night", "born": "15th of June 1984"}
	bruno          = policy.Answers{"postcode": "y o 8 7 h w", "name": "Bruno Castellan", "born": "2 March 1961"}
	nobody         = policy.Answers{"postcode": "k w 1 4 l l", "name": "Esther Dunwoody", "born": "9 January 1950"}
)

const philippaID, brunoID, nobodyID = "100100", "200200", "300300"

func roundCustomer(id, postcode, name, born string) *spectest.Customer {
	return &spectest.Customer{ID: "c" + id, Identifier: id, Profile: map[string]any{
		"postcode": postcode, "full_name": name, "born": value.MustDate(born), "flagged": false,
	}}
}

// desk plays calls about Philippa and Bruno.
type desk struct {
	*spectest.Player
	t        spectest.T
	philippa *spectest.Customer
	calls    int
}

func newDesk(t spectest.T, p *policy.Policy) *desk {
	first := roundCustomer(philippaID, "NF5 2ZM", "Philippa Knight", "1984-06-15")
	world := spectest.World{Customers: []*spectest.Customer{first, roundCustomer(brunoID, "YO8 7HW", "Bruno Castellan", "1961-03-02")}}
	return &desk{Player: spectest.NewPlayer(t, p, world, spectest.ViaGate), t: t, philippa: first}
}

func roundsPolicy(t testing.TB, edits ...string) *policy.Policy {
	return editedPolicy(t, "testdata/rounds.cue", edits...)
}

// deskCall is one call, whose answers come one at a time.
type deskCall struct {
	*desk
	id string
}

func (d *desk) call(identifier string) deskCall {
	d.calls++
	c := deskCall{d, fmt.Sprint("call-", d.calls)}
	d.Do(op{Kind: spectest.OpBegin, Call: c.id})
	if identifier != "" {
		c.identify(identifier)
	}
	return c
}

func (c deskCall) identify(identifier string) reply {
	return c.Do(op{Kind: spectest.OpIdentify, Call: c.id, Identifier: identifier}).Reply
}

func (c deskCall) deliver(attempt, question string, heard guard.Heard) guard.Status {
	call := c.Open(c.id)
	defer call.Record(context.Background())
	status, err := call.VerifyOne(context.Background(), attempt, "questions", question, heard)
	if err != nil {
		c.t.Fatalf("%v", err)
	}
	return status
}

func (c deskCall) one(question, text string, alternatives ...string) guard.Result {
	return c.deliver("", question, guard.Heard{Text: text, Alternatives: alternatives}).Result
}

// round answers each question in turn until there is a verdict, from the answers of one person each.
func (c deskCall) round(people ...policy.Answers) (result guard.Result) {
	for i, who := range people {
		if result = c.one(roundQuestions[i], who[roundQuestions[i]]); result != guard.ResultStepUpRequired {
			break
		}
	}
	return result
}

func (c deskCall) whole(answers policy.Answers) reply {
	return c.Do(op{Kind: spectest.OpVerify, Call: c.id, Factor: "questions", Answers: answers}).Reply
}

func TestALaterRoundKeepsWhatHasMatched(t *testing.T) {
	d := newDesk(t, roundsPolicy(t))
	equal(t, "three right answers", d.call(philippaID).round(philippa, philippa, philippa), guard.ResultOK)

	c := d.call(philippaID)
	equal(t, "a wrong postcode", c.round(nobody, philippa, philippa), guard.ResultWrong)
	equal(t, "the postcode alone", c.round(philippa), guard.ResultOK)

	c = d.call(philippaID)
	c.round(philippa, nobody, nobody)
	equal(t, "the second round", c.round(nobody, philippa, nobody), guard.ResultWrong)
	equal(t, "the third", c.round(nobody, nobody, philippa), guard.ResultOK)
	equal(t, "checks by the backend", slices.Contains(d.Backend.Asked(), "Check"), false)
}

func TestARoundTakesOneAnswerToEachQuestion(t *testing.T) {
	c := newDesk(t, roundsPolicy(t)).call(philippaID)
	equal(t, "a fragment", c.one("postcode", "n f 5"), guard.ResultIncomplete)
	status := c.deliver("first", "postcode", guard.Heard{Text: nobody["postcode"]})
	equal(t, "the round", status.Round, 1)
	equal(t, "what is left", len(status.Questions), 2)
	equal(t, "a second postcode", c.one("postcode", philippa["postcode"]), guard.ResultStepUpRequired)
	equal(t, "the first again", c.deliver("first", "postcode", guard.Heard{Text: philippa["postcode"]}).Result, guard.ResultStepUpRequired)
	c.one("name", philippa["name"])
	for range 4 {
		status = c.deliver("last", "born", guard.Heard{Text: philippa["born"]})
		equal(t, "each delivery of the last answer", status.Result, guard.ResultWrong)
		equal(t, "the next round", status.Round, 2)
	}
	equal(t, "the postcode in its own round", c.round(philippa), guard.ResultOK)
}

func TestNothingMatchesWhileLockedOrBarred(t *testing.T) {
	d := newDesk(t, roundsPolicy(t))
	open := d.call(philippaID)
	open.round(philippa, philippa)
	for range 2 {
		d.call(philippaID).round(nobody) // and hangs up
	}
	equal(t, "a round that others have locked", open.one("born", philippa["born"]), guard.ResultWrong)
	during := d.call(philippaID)
	equal(t, "a new call", during.round(philippa, philippa, philippa), guard.ResultWrong)
	for range 3 {
		d.Clock.Advance(11 * time.Minute)
		during.Do(op{Kind: spectest.OpStatus, Call: during.id})
	}
	equal(t, "what was said during the lock", during.round(philippa, nobody, nobody), guard.ResultWrong)

	d = newDesk(t, roundsPolicy(t))
	d.philippa.Profile["flagged"] = true
	c := d.call(philippaID)
	equal(t, "while the unless holds", c.round(philippa, philippa, philippa), guard.ResultWrong)
	d.philippa.Profile["flagged"] = false
	equal(t, "what was said meanwhile", c.round(philippa, nobody, nobody), guard.ResultWrong)
	equal(t, "once it does not", c.round(nobody, philippa, philippa), guard.ResultOK)
}

func TestAnOutageLocksNobody(t *testing.T) {
	d := newDesk(t, roundsPolicy(t))
	usual := d.Backend.Before
	d.Backend.Before = func(name string) error {
		return map[string]error{"Profile": spectest.ErrInjected}[name]
	}
	for range 4 {
		equal(t, "during the outage", d.call(philippaID).round(philippa, philippa, philippa), guard.ResultWrong)
	}
	d.Backend.Before = usual
	equal(t, "after it", d.call(philippaID).round(philippa, philippa, philippa), guard.ResultOK)
}

func TestTheStepRouteTakesAWholeRound(t *testing.T) {
	d := newDesk(t, roundsPolicy(t, `grants: "known"`, `grants: "known", any: 2`))
	c := d.call(philippaID)
	want(t, c.whole(policy.Answers{"name": philippa["name"]}), reply{Result: guard.ResultIncomplete})
	want(t, c.whole(policy.Answers{"postcode": nobody["postcode"], "name": philippa["name"], "born": philippa["born"]}), reply{Result: guard.ResultWrong})
	want(t, c.whole(policy.Answers{"postcode": nobody["postcode"], "name": philippa["name"]}), reply{Result: guard.ResultWrong})
	want(t, c.whole(policy.Answers{"postcode": nobody["postcode"], "born": "1984-06-15"}), reply{Result: guard.ResultOK, Tier: "known"})

	near := op{Kind: spectest.OpVerify, Factor: "questions", Answers: policy.Answers{"name": "full upper night", "born": "15061984"}}
	near.Call, near.Keyed = d.call(philippaID).id, []string{"born"}
	want(t, d.Do(near).Reply, reply{Result: guard.ResultWrong})
	near.Alternatives = map[string][]string{"name": {"Philippa Knight"}}
	want(t, d.Do(near).Reply, reply{Result: guard.ResultOK})
}

// Two dates race, with the rival getting in at each use of the store. Only one of them may count.
func TestRacingAnswersGetOneComparison(t *testing.T) {
	p := roundsPolicy(t)
	passes := func(at int, first, rival policy.Answers) bool {
		d := newDesk(t, p)
		c := d.call(philippaID)
		c.one("postcode", philippa["postcode"])
		uses := 0
		d.Store.Before = func(string) error {
			if uses++; uses == at {
				c.one("born", rival["born"])
			}
			return nil
		}
		equal(t, "the date", c.one("born", first["born"]), guard.ResultStepUpRequired)
		d.Store.Before = nil
		return c.one("name", philippa["name"]) == guard.ResultOK
	}
	for at := 1; at <= 12; at++ {
		if passes(at, philippa, nobody) == passes(at, nobody, philippa) {
			t.Errorf("with a rival at use %d, both dates count or neither does", at)
		}
	}
}

// A move is a caller's identifier, answer or hang-up.
type move struct {
	identifier string
	question   string
	who        int // whose answer it is
	hangsUp    bool
}

var roundPeople = []policy.Answers{philippa, bruno, nobody}

func drawMoves(t *rapid.T) []move {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) move {
		switch rapid.IntRange(0, 11).Draw(t, "kind") {
		case 0, 1:
			return move{identifier: rapid.SampledFrom([]string{philippaID, brunoID, nobodyID}).Draw(t, "identifier")}
		case 2:
			return move{hangsUp: true}
		}
		return move{question: rapid.SampledFrom(roundQuestions).Draw(t, "question"), who: rapid.SampledFrom([]int{0, 0, 0, 1, 1, 2}).Draw(t, "who")}
	}), 5, 40).Draw(t, "moves")
}

func TestMatchesNeverMoveBetweenCustomers(t *testing.T) {
	p, passes := roundsPolicy(t, `identifier: digits: 6`, "identifier: digits: 6\nlockout: attempts: 10"), 0
	testenv.Check(t, 150, func(t *rapid.T) {
		d := newDesk(t, p)
		c, claimed, known := d.call(philippaID), philippaID, map[string]bool{}
		for _, m := range drawMoves(t) {
			switch {
			case m.hangsUp:
				c, known = d.call(claimed), map[string]bool{}
			case m.identifier != "" && m.identifier != claimed:
				c.identify(m.identifier)
				claimed, known = m.identifier, map[string]bool{}
			case m.question != "":
				if []string{philippaID, brunoID, ""}[m.who] == claimed {
					known[m.question] = true
				}
				if c.one(m.question, roundPeople[m.who][m.question]) != guard.ResultOK {
					continue
				}
				if passes++; len(known) < len(roundQuestions) {
					t.Fatalf("passed as %s, having given only their %v", claimed, slices.Collect(maps.Keys(known)))
				}
				return
			}
		}
	})
	equal(t, "some calls passed", passes > 0, true)
}

// The caller knows Philippa's name and birthday, and searches for her postcode.
func TestAlternativesAndHangUpsGiveNoExtraGuesses(t *testing.T) {
	p := roundsPolicy(t)
	var guesses []string
	for i := range 16 {
		a, b := "ABCDEFGHJKLMNPRS"[i], "HWLQ"[i%4]
		guesses = append(guesses, fmt.Sprintf("%c%d%d %d%c%c", a, i%9+1, (i+3)%10, i/2, b, b))
	}
	most := 0
	testenv.Check(t, 25, func(t *rapid.T) {
		var script [][]string // nil is a hang-up
		for next := 0; next < len(guesses); {
			n := min(rapid.IntRange(0, 5).Draw(t, "alternatives"), len(guesses)-next)
			script, next = append(script, guesses[next:next+n]), next+n
		}
		postcodeLast := rapid.Bool().Draw(t, "postcode last")
		found := 0
		for _, right := range guesses {
			d := newDesk(t, p)
			d.philippa.Profile["postcode"] = right
			c, passed := d.call(philippaID), false
			for _, list := range script {
				if len(list) == 0 {
					c = d.call(philippaID)
					continue
				}
				steps := []func() guard.Result{
					func() guard.Result { return c.one("postcode", list[0], list[1:]...) },
					func() guard.Result { return c.one("name", philippa["name"]) },
					func() guard.Result { return c.one("born", philippa["born"]) },
				}
				if postcodeLast {
					slices.Reverse(steps)
				}
				for _, step := range steps {
					passed = step() == guard.ResultOK || passed
				}
			}
			if passed {
				found++
			}
		}
		if most = max(most, found); found > 3*p.Lockout.Attempts {
			t.Fatalf("%v tries %d postcodes", script, found)
		}
	})
	equal(t, "the most postcodes that were tried", most, 3*p.Lockout.Attempts)
}

// accountKnowing returns Philippa's account with other answers to all but some questions.
func accountKnowing(right []string) map[string]any {
	profile := roundCustomer("", "TR9 9QX", "Gwen Ashworth", "1970-11-30").Profile
	own := roundCustomer("", "NF5 2ZM", "Philippa Knight", "1984-06-15").Profile
	for _, field := range right {
		profile[field] = own[field]
	}
	return profile
}

// unpassable lists what a caller can have right about an account without passing.
var unpassable = [][]string{{}, {"postcode"}, {"full_name"}, {"born"}, {"postcode", "full_name"}, {"postcode", "born"}, {"full_name", "born"}}

func TestNoStatusOrLogShowsWhichAnswerWasRight(t *testing.T) {
	p := roundsPolicy(t)
	testenv.Check(t, 40, func(t *rapid.T) {
		moves := drawMoves(t)
		play := func(right []string) (statuses, log string, storeUses int) {
			d := newDesk(t, p)
			d.philippa.Profile, d.Backend.Customers = accountKnowing(right), d.Backend.Customers[:1]
			usual := d.Store.Before
			d.Store.Before = func(use string) error { storeUses++; return usual(use) }
			c := d.call(philippaID)
			for _, m := range moves {
				switch {
				case m.hangsUp:
					c = d.call(philippaID)
				case m.identifier != "":
					statuses += c.identify(m.identifier).Body
				default:
					status, _ := json.Marshal(c.deliver("", m.question, guard.Heard{Text: roundPeople[m.who][m.question]}))
					statuses += string(status)
				}
			}
			return statuses, loggedSteps(d.Log.String()) + strings.Join(d.Backend.Asked(), " "), storeUses
		}
		statuses, log, uses := play(nil)
		for _, right := range unpassable[1:] {
			if s, l, u := play(right); s != statuses || l != log || u != uses {
				t.Fatalf("with the right %v:\n%s\n%s\n%d uses of the store\nwith none:\n%s\n%s\n%d", right, s, l, u, statuses, log, uses)
			}
		}
	})
}

// loggedSteps returns the steps of each log entry. Metrics are counted from these alone.
func loggedSteps(log string) (steps string) {
	for line := range strings.Lines(log) {
		var record struct {
			Evidence struct{ Steps json.RawMessage }
		}
		_ = json.Unmarshal([]byte(line), &record) // a line that is not an entry has no steps
		steps += string(record.Evidence.Steps) + "\n"
	}
	return steps
}

func namesPolicy(t testing.TB) *policy.Policy {
	return roundsPolicy(t, `identifier: digits: 6`, `identifier: parts: {
		born: {type: "date", ask: "What is your date of birth?"}
		name: {field: "full_name", ask: "What is your full name?"}
	}`, `name: {field: "full_name", ask: "What is your full name?"}
		born: {field: "born", ask: "What is your date of birth?"}`, "")
}

func TestACustomerIsFoundAmongTheCandidates(t *testing.T) {
	finds := func(others int, twin string, identifiers ...string) bool {
		d := newDesk(t, namesPolicy(t))
		d.philippa.Identifier = "1984-06-15|Philippa Knight"
		for i := range others {
			other := roundCustomer(fmt.Sprint(i), "TR9 9QX", twin, "1984-06-15")
			other.Identifier = "1984-06-15|" + twin
			d.Backend.Customers = append(d.Backend.Customers, other)
		}
		c := d.call("")
		for _, identifier := range identifiers {
			equal(t, "the reply to "+identifier, c.identify(identifier).Body, d.call("").identify("1900-01-01|Esther Dunwoody").Body)
		}
		return c.round(philippa) == guard.ResultOK
	}
	equal(t, "a name that sounds the same", finds(1, "Robert Knight", "1984-06-15|Filippa Night"), true)
	equal(t, "another name", finds(0, "", "1984-06-15|Robert Knight"), false)
	equal(t, "another date", finds(0, "", "1984-06-16|Philippa Knight"), false)
	equal(t, "two who match", finds(1, "Phillipa Night", "1984-06-15|Philippa Knight"), false)
	equal(t, "half a name", finds(0, "", "1984-06-15|Knight"), false)
	equal(t, "its halves in two rounds", finds(0, "", "1984-06-16|Knight", "1984-06-15|p h i l i p p a"), true)
	equal(t, "a name from an earlier round", finds(0, "", "1984-06-15|Philippa Knight", "1984-06-15|Ann Oakes", "1984-06-15|Beth Oakes"), true)
	equal(t, "the most candidates", finds(policy.MaxCandidates-1, "Robert Knight", "1984-06-15|Philippa Knight"), true)
	equal(t, "too many", finds(policy.MaxCandidates, "Robert Knight", "1984-06-15|Philippa Knight"), false)
}

// Only a call that was signed in with no tier is about one customer, and can still gain a tier as another.
func TestMatchesDoNotMoveWithAnIdentifierThatGrantsATier(t *testing.T) {
	d := newDesk(t, roundsPolicy(t, `identifier: digits: 6`, `identifier: {digits: 6, grants: "found"}`, `tiers: ["none",`, `tiers: ["none", "found",`))
	c := deskCall{d, "signed in"}
	_, err := d.Open(c.id).BeginSignedIn(t.Context(), c.id, "c"+brunoID, 0)
	must(t, err)
	equal(t, "two of Bruno's own answers", c.round(nobody, bruno, bruno), guard.ResultWrong)
	equal(t, "Philippa's identifier", c.identify(philippaID).Result, guard.ResultOK)
	equal(t, "her postcode alone", c.round(philippa, nobody, nobody), guard.ResultWrong)
}
