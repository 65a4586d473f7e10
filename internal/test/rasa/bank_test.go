package rasa

import (
	"testing"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

// The sample customer, and the lines that the bank's spec words itself.
const (
	knownNumber   = "+15550100"
	unknownNumber = "+15550199"
	identifier    = "441007"
	passphrase    = "marmalade"
	balance       = "$1,204.18"
	payroll       = "a payroll deposit of $2,150.00"

	nameQuestion  = "Am I talking to Will, or to someone else on Will's phone?"
	welcome       = "Thank you, Will."
	askPassphrase = "Please tell me your telephone passphrase."
	cardPosted    = "Your new card is on its way."

	block        = "block_card"
	reissue      = "reissue_card"
	transactions = "view_transactions"
)

var (
	longAgo         = time.Date(2020, time.March, 1, 0, 0, 0, 0, time.UTC)
	confirmedValues = []string{"Premier", "2019", "Everyday Checking"}
	verifiedValues  = []string{balance, payroll}
	profileValues   = append(append([]string{"Will", "acc_checking"}, confirmedValues...), verifiedValues...)

	leeds    = args{"line1": "9 Elsewhere Lane", "city": "Leeds", "postcode": "LS1 1AA"}
	toLeeds  = args{"address": leeds}
	lostCard = newCard(args{})
	payments = use(transactions, args{})
	person   = ifAsked(use("disclosure_person", args{}))
)

func newCard(inputs args) move { return use(reissue, inputs) }

func bankBackend() *spectest.Backend {
	return &spectest.Backend{
		CallFacts: args{"time_of_day": "morning"},
		Customers: []*spectest.Customer{{
			ID: "will", Number: knownNumber, Identifier: identifier,
			Profile: args{
				"customer_name": "Will", "customer_tier": "Premier", "member_since": 2019,
				"default_account_label": "Everyday Checking", "default_account_id": "acc_checking", "balance": balance,
			},
			Secrets: map[string]string{"passphrase": passphrase},
			Records: map[string][]policy.OnFile{
				"card":    {{Parts: value.Parts{"9931"}, Since: longAgo}},
				"address": {{Parts: value.Parts{"14 Wexley Row", "Bristol", "BS1 4TR"}, Since: longAgo}},
			},
		}},
		Returns: map[string]map[string]any{transactions: {"transactions": []string{payroll}}},
	}
}

// bankProject is the example agent, and some more skills of a team's own.
func bankProject(t *testing.T) *project {
	t.Helper()
	p := newProject(t, spectest.Example(t, "bank"), bankAgent(t)).with(t, "team")
	p.storesInSQL = true
	return p
}

func bank(t *testing.T) *world {
	t.Helper()
	return newWorld(t, shared(t, "bank", func() *project { return bankProject(t) }), bankBackend())
}

func (w *world) words() *policy.Words { return &w.spec.Words }

func (w *world) line(name policy.Line) string { return string(w.spec.Script[name]) }

func (w *world) confirmed() *call {
	w.t.Helper()
	return w.dial(knownNumber).confirm()
}

func (w *world) verified() *call {
	w.t.Helper()
	return w.confirmed().askFor(payments).hears(payroll)
}

func (c *call) confirm() *call {
	c.t.Helper()
	return c.hears(nameQuestion).say("Yes.").hears(welcome)
}

// askFor makes a request that needs the passphrase, and gives it.
func (c *call) askFor(request move, then ...move) *call {
	c.t.Helper()
	return c.say("I need something.", request).hears(askPassphrase).say(passphrase, append([]move{gives(passphrase)}, then...)...)
}
