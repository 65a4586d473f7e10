package talk_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/talk"
)

func (c *caller) hides(secrets ...string) *caller {
	c.t.Helper()
	exposed := c.exposed() + c.heard()
	if c.reply.Model != nil {
		exposed += c.reply.Model.Context
	}
	for _, secret := range secrets {
		if strings.Contains(strings.ReplaceAll(exposed, " ", ""), secret) {
			c.t.Fatalf("%s is in %q", secret, exposed)
		}
	}
	return c
}

func TestASecretThatIsSaidUnaskedIsMaskedAndStillAskedFor(t *testing.T) {
	r := newRig(t)
	r.dial(t, jordanRings, says("Yes."), says("My passphrase is blue heron. I need my recent payments.")).hides("heron").
		do(uses("view_transactions", `{}`)).hears("What is your passphrase?")
	r.dial(t, talk.Event{Type: talk.EventStart}, says("My payments?"), uses("view_transactions", `{}`)).
		do(says("100200, born June 15 1979, last four of my social 4821")).hides("1979", "4821")
}

func TestAPaymentCardsNumberIsMaskedWhereverItIsSaid(t *testing.T) {
	r := newRig(t, `actions: note: {about: "Leaves a note.", tier: "medium", irreversible: true, inputs: number: type: "digits"}`)
	const card = "4111 1111 1111 1111, security code 737"
	for _, c := range []*caller{
		r.dial(t, jordanRings), r.dial(t, jordanRings, says("Yes.")), r.asks(t, "pay", `{}`),
		r.verifiedAsks(t, "pay", `{}`), r.verifiedAsks(t, "reissue_card", `{}`), r.verifiedAsks(t, "note", `{}`),
	} {
		c.do(says("Use my card "+card)).hides("41111111", "737")
	}
	for _, given := range [][]talk.Event{{presses("4111111111111111#")}, {says("4111 1111 1111 1111")}} {
		r.verifiedAsks(t, "note", `{}`).do(given...).hides("41111111").expects(talk.ExpectsInput).do(says("What else can you do for me?")).hides("41111111")
	}
}

func TestASecretDoesNotBecomeAnInput(t *testing.T) {
	r := newRig(t, `actions: note: {about: "Leaves a note.", tier: "medium", irreversible: true, inputs: {text: {}, number: type: "digits"}}`)
	for _, words := range []string{"PIN 7351", "passphrase blue heron", "4111 1111 1111 1111 737"} {
		r.verifiedAsks(t, "note", `{"number":"12345"}`).do(says(words)).hides("7351", "heron", "41111111").expects(talk.ExpectsInput)
	}
	r.verifiedAsks(t, "note", `{"text":"hello"}`).do(says("4111 1111 1111 1111, 737")).hides("41111111").expects(talk.ExpectsInput)
}

func TestABirthDateWithAShortYearIsMaskedThoughNotCalledOne(t *testing.T) {
	r := newRig(t)
	for _, words := range []string{"Jordan, fourth of September seventy nine", "Jordan, 4/9/79, and I need my payments", "Jordan, September 4th '79"} {
		r.dial(t, talk.Event{Type: talk.EventStart}, says("My payments?"), uses("view_transactions", `{}`)).do(says(words)).hides("September", "79")
	}
	for _, words := range []string{"Pay on September 4th, 50", "Pay on the 4th of September 50 dollars", "Pay it on 4 September 31"} {
		if got := r.dial(t, jordanRings, says("Yes."), says(words)).reply.Model.Text; got != words {
			t.Errorf("for %q, the model got %q", words, got)
		}
	}
}

func TestARelayIsToldWhichWordsMayHoldAPassphrase(t *testing.T) {
	c := newRig(t).dial(t, jordanRings, says("Yes."), says("My payments?"))
	if c.reply.Model.Secret {
		t.Error("a request is marked as secret")
	}
	if !c.do(uses("view_transactions", `{}`), says("Blue heron.")).reply.Model.Secret {
		t.Error("the answer to the passphrase question is not marked as secret")
	}
}

func TestAPINThatFollowsTheIdentifierLeavesTheHistory(t *testing.T) {
	newRig(t, `identifier: digits: 6`).dial(t, talk.Event{Type: talk.EventStart}, says("My payments?"), uses("view_transactions", `{}`)).
		do(says("100200, 7351")).hides("7351").expects(talk.ExpectsIdentifier)
}

func TestATaxFileNumberIsMaskedLikeASocialSecurityNumber(t *testing.T) {
	newRig(t).dial(t, jordanRings, says("Yes."), says("My tax file number is 123 456 782.")).hides("456")
}

func TestAModelThatPassesOnTheMaskLeavesOneMaskInTheHistory(t *testing.T) {
	c := newRig(t).asks(t, "view_transactions", `{}`).do(says("It's blue heron, born 4 May 1980."))
	c.do(talk.Event{Type: talk.EventTools, Calls: []talk.ToolCall{{Name: talk.ToolAnswer, Arguments: []byte(`{"meaning":"value","value":"[secret]"}`)}}})
	if got := slices.Collect(maps.Values(c.reply.Rewrite)); !slices.Equal(got, []string{"[secret]"}) {
		t.Errorf("the turn is rewritten as %q", got)
	}
}
