package guard_test

import (
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

const flyerNumber = "+12025550143"

// newAirline serves testdata/airline.cue, and has Pat as its one customer.
func newAirline(t *testing.T, edits ...string) *clinic {
	t.Helper()
	c := &clinic{t: t, policy: editedPolicy(t, "testdata/airline.cue", edits...)}
	c.pat = &spectest.Customer{
		ID: "pat", Number: flyerNumber, Secrets: map[string]string{"pin": "7351"},
		Profile: map[string]any{"first_name": "Pat", "credit": value.Cents(21240), "home_zip": "94110", "booking_code": "2ab"},
		Records: map[string][]policy.OnFile{"trip": {heldLong("4471", "false", "Flex", "11:00:00")}},
	}
	world := spectest.World{Customers: []*spectest.Customer{c.pat}, Returns: map[string]map[string]any{"find_gate": {"gate": "12"}}}
	c.Player = spectest.NewPlayer(t, c.policy, world, spectest.ViaGate)
	return c
}

func (c *clinic) flyerSteps() *steps {
	c.t.Helper()
	s := c.begin(flyerNumber, nil)
	s.answer(policy.AnswerYes)
	want(c.t, s.post(op{Kind: spectest.OpVerify, Factor: "pin", Secret: "7351"}), reply{Tier: "known"})
	return s
}

func (c *clinic) flyerPhone() *phone {
	c.t.Helper()
	p := c.ring(flyerNumber, nil).says("Yes.").asks(tool(talk.ToolNeed, "tier", "known")).says("7 3 5 1")
	equal(c.t, "the tier", p.Tier, "known")
	return p.send(talk.Event{Type: talk.EventResume})
}

func TestAPartThatDoesNotFitItsTypeNeverTurnsARuleOff(t *testing.T) {
	for _, tc := range []struct {
		flown, fare string
		expected    reply
	}{
		{"true", "flex", reply{Result: guard.ResultRefused}},
		{"false", "BASIC", reply{Result: guard.ResultRefused}},
		{"", "flex", reply{Result: guard.ResultRefused}},
		{"yes", "flex", reply{Error: "unavailable"}},
		{"false", "basic economy", reply{Error: "unavailable"}},
		{"false", "flex", done},
	} {
		c := newAirline(t)
		c.pat.Records["trip"][0] = heldLong("4471", tc.flown, tc.fare, "11:00")
		want(t, c.flyerSteps().act("refund_trip", "trip", spectest.Stated{"number": "4471"}), tc.expected)
		equal(t, "whether it was refunded", len(c.done()) > 0, tc.expected.Result == guard.ResultOK)
		if tc.expected.Error != "" {
			has(t, c.Log.String(), "the part trip.")
			lacks(t, c.Log.String(), "economy")
		}
	}
}

func TestAFieldOrAReturnThatDoesNotFitIsAnError(t *testing.T) {
	c := newAirline(t)
	s := c.flyerSteps()
	for name, misfit := range map[string]any{"home_zip": "BS1 4TR", "credit": "212.40"} {
		want(t, s.field(name), done)
		c.pat.Profile[name] = misfit
		want(t, s.field(name), reply{Error: "unavailable"})
	}
	want(t, s.act("find_gate"), done)
	c.Backend.Returns["find_gate"]["gate"] = "B12"
	want(t, s.act("find_gate"), reply{Error: "unavailable"})
}

func TestMoneyWithMorePlacesThanItsCurrencyDoesNotFit(t *testing.T) {
	for _, tc := range []struct {
		currency, amount string
		fits             bool
	}{
		{"USD", "180.0500", true}, {"USD", "180.005", false},
		{"JPY", "180.00", true}, {"JPY", "180.50", false},
		{"KWD", "180.005", true}, {"KWD", "180.0005", false},
	} {
		c := newAirline(t, `name:      "airline"`, `name: "airline", currency: "`+tc.currency+`", words: money: many: "{n} units"`,
			`returns: gate: digits: 2`, `returns: gate: type: "money"`,
			`leaves: "time"`, `leaves: "money"`,
			`inputs: seat: type: "code"`, `inputs: seat: type: "code", quote: fee: type: "money"`, "{seat} now", "{seat} for {fee}",
			`inputs: day: {type: "date", min: today: 0, max: today: 30}`, `inputs: tip: type: "money"`)
		amount := value.MustDecimal(tc.amount)
		c.pat.Profile["credit"], c.Backend.Returns["find_gate"]["gate"] = amount, amount
		c.pat.Records["trip"][0] = heldLong("4471", "false", "flex", tc.amount)
		c.Backend.Quotes = map[string]map[string]any{"change_seat": {"fee": amount}}
		held, stated := done, done
		if !tc.fits {
			held, stated = reply{Error: "unavailable"}, reply{Result: guard.ResultRefused}
		}
		s := c.flyerSteps()
		want(t, s.field("credit"), held)
		want(t, s.act("find_gate"), held)
		want(t, s.post(readBack(op{Action: "change_seat", Inputs: map[string]any{"seat": "1A"}})), held)
		want(t, s.act("refund_trip", "trip", spectest.Stated{"number": "4471"}), held)
		want(t, s.act("book_seat", "tip", amount), stated)
	}
}

func TestAPartWithTheWrongNumberOfDigitsIsAskedForAgain(t *testing.T) {
	bank := &clinic{t: t, policy: spectest.Example(t, "bank").Policy}
	bank.pat = &spectest.Customer{
		ID: "pat", Number: patNumber, Profile: map[string]any{"customer_name": "Pat"},
		Records: map[string][]policy.OnFile{"card": {heldLong("9931")}},
	}
	world := spectest.World{Customers: []*spectest.Customer{bank.pat}, Facts: map[string]any{"time_of_day": "morning"}}
	bank.Player = spectest.NewPlayer(t, bank.policy, world, spectest.ViaGate)
	p := bank.ring(patNumber, nil).says("Yes.").asks(tool("block_card")).says("Nine nine nine three one")
	lacks(t, p.all, "9 9 9 3 1")
	bank.hasDone()
	p.hears("last four digits").says("nine nine three one")
	bank.hasDone("block_card for pat 9931")
}

func TestANationalNumberIsReadByTheSpecsRegion(t *testing.T) {
	c := newAirline(t)
	has(t, c.begin("202 555 0143", nil).opening.Body, "Pat")

	s := c.flyerSteps()
	want(t, s.act("send_text", "contact", "202 555"), reply{Result: guard.ResultRefused, Invalid: "contact"})
	want(t, s.act("send_text", "contact", "202 555 0188"), done)
	want(t, s.act("send_text", "contact", "+44 (0) 20 7946 0000"), done)
	c.hasDone("send_text for pat +12025550188", "send_text for pat +442079460000")
}

// With no type, a part keeps the text that it is given, and so stands in for what an earlier release stored.
func TestARequestStoredUnderANumbersFormerFormIsStillFound(t *testing.T) {
	for language, number := range map[string]struct{ former, said string }{
		`"en-US"`: {"+2025550188", "202 555 0188"},
		`"en-GB"`: {"02079460000", "020 7946 0000"},
	} {
		before := newAirline(t, `"en-US"`, language, `types: value: "phone"`, `about: "A number."`)
		want(t, before.flyerSteps().act("send_text", "contact", number.former), done)

		after := newAirline(t, `"en-US"`, language)
		after.Store.Store, after.calls = before.Store.Store, before.calls
		after.Serve(after.Backend)
		want(t, after.flyerSteps().act("send_text", "contact", number.said), reply{Result: guard.ResultDuplicate})
		after.hasDone()
	}
}

func TestTodayIsTheDayInTheSpecsTimeZone(t *testing.T) {
	inCalifornia := func() *clinic {
		c := newAirline(t)
		c.Clock.Advance(time.Date(2030, time.January, 8, 2, 0, 0, 0, time.UTC).Sub(c.Clock.Now())) // 6 PM on the 7th
		return c
	}
	for said, meant := range map[string]string{"tomorrow": "Tuesday, January 8.", "January 7th": "Monday, January 7."} {
		inCalifornia().flyerPhone().asks(tool("book_seat")).says(said).hears(meant)
	}
	s := inCalifornia().flyerSteps()
	want(t, s.act("book_seat", "day", "2030-01-07"), done)
	want(t, s.act("book_seat", "day", "2030-02-06"), done)
	want(t, s.act("book_seat", "day", "2030-02-07"), reply{Result: guard.ResultRefused})
}

func TestTheClocksOwnZoneNeverMatters(t *testing.T) {
	p := editedPolicy(t, "testdata/airline.cue", `time_zone: "America/Los_Angeles"`, "")
	inAuckland := time.Date(2030, time.January, 8, 1, 0, 0, 0, time.FixedZone("NZDT", 13*60*60))
	service := spectest.Service(t, p, &spectest.Backend{}, guard.Options{Key: sampleKey, Now: func() time.Time { return inAuckland }})
	equal(t, "today", value.DateOf(service.Call("call").Now()), value.MustDate("2030-01-07"))
}

func TestLinesAreForTheEar(t *testing.T) {
	c := newAirline(t)
	c.ring("", nil).hears("dial 9 1 1.")
	has(t, c.flyerPhone().asks(fieldTool("credit")).told(), "212 dollars and 40 cents")
	has(t, c.flyerPhone().asks(fieldTool("booking_code")).told(), "2 A, B")
	c.flyerPhone().asks(tool("change_seat", "seat", "12a")).hears("to 1 2 A, now.")
	c.flyerPhone().asks(tool("send_text", "contact", "2025550188")).hears("2 0 2, 5 5 5, 0 1 8 8")
	c.flyerPhone().asks(tool("refund_trip", "trip", spectest.Stated{"number": "4471"})).hears("the flight at 11 AM").
		says("Yes.").hears("That's done: refund the trip.")
}
