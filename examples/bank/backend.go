package main

import (
	"context"
	"database/sql"
	"log/slog"
	"strings"
	"time"

	"disclosegen/generated/bank"
)

// customer is a made-up customer. A real backend stores a hash of the passphrase, and
// sends a fresh code each time.
type customer struct {
	number, identifier, passphrase, code string

	profile  bank.Profile
	cards    []bank.Card
	address  bank.Address
	payments []string
}

var customers = map[bank.CustomerID]customer{
	"c-0001": {
		number: "+15550100", identifier: "100200", passphrase: "blue heron", code: "246810",
		profile: bank.Profile{
			CustomerName: "Jordan", CustomerTier: "Premier", MemberSince: new(2019),
			DefaultAccountLabel: "Everyday Checking", DefaultAccountID: "acc_checking", Balance: "$3,418.27",
		},
		cards:    []bank.Card{{Value: "9931"}},
		address:  bank.Address{Line1: "14 Wexley Row", City: "Bristol", Postcode: "BS1 4TR"},
		payments: []string{"a payroll deposit of 2,150 dollars on the 22nd"},
	},
	"c-0002": {
		number: "+15550102", identifier: "100300", passphrase: "green kettle", code: "135791",
		profile: bank.Profile{CustomerName: "Sam", CustomerTier: "Standard", MemberSince: new(2016), Balance: "$212.40"},
		cards:   []bank.Card{{Value: "5208"}, {Value: "7764"}},
		address: bank.Address{Line1: "8 Sample Street", City: "York", Postcode: "YO1 7HH"},
	},
}

// onFileSince is when each sample record was added.
var onFileSince = time.Date(2019, time.March, 4, 0, 0, 0, 0, time.UTC)

// sampleBank is all that a team writes: lookups and actions, with no policy.
type sampleBank struct {
	db  *sql.DB // stands in for the card printer, which every replica shares
	log *slog.Logger
	now func() time.Time
}

func newSampleBank(ctx context.Context, db *sql.DB, log *slog.Logger, now func() time.Time) (*sampleBank, error) {
	const create = `CREATE TABLE IF NOT EXISTS posted_cards (permit_key TEXT PRIMARY KEY, reference TEXT NOT NULL)`
	_, err := db.ExecContext(ctx, create)
	if err != nil { // a replica that started at the same moment may have won the race
		_, err = db.ExecContext(ctx, create)
	}
	return &sampleBank{db, log, now}, err
}

func (b *sampleBank) Facts(context.Context) (bank.Facts, error) {
	switch hour := b.now().Hour(); {
	case hour < 12:
		return bank.Facts{TimeOfDay: "morning"}, nil
	case hour < 18:
		return bank.Facts{TimeOfDay: "afternoon"}, nil
	}
	return bank.Facts{TimeOfDay: "evening"}, nil
}

func find(matches func(customer) bool) (bank.CustomerID, error) {
	for id, c := range customers {
		if matches(c) {
			return id, nil
		}
	}
	return "", bank.ErrNotFound
}

func (*sampleBank) ByNumber(_ context.Context, number string) (bank.CustomerID, error) {
	return find(func(c customer) bool { return c.number == number })
}

func (*sampleBank) ByIdentifier(_ context.Context, identifier string) (bank.CustomerID, error) {
	return find(func(c customer) bool { return c.identifier == strings.ReplaceAll(identifier, " ", "") })
}

func (*sampleBank) Profile(_ context.Context, id bank.CustomerID) (bank.Profile, error) {
	return customers[id].profile, nil
}

func (b *sampleBank) CheckPassphrase(_ context.Context, id bank.CustomerID, answer bank.Secret) (bool, error) {
	b.log.Info("sample bank: checking a passphrase")
	return answer.Matches(customers[id].passphrase), nil
}

func (b *sampleBank) SendOneTimeCode(context.Context, bank.CustomerID) error {
	b.log.Info("sample bank: a code would go to the customer's phone now")
	return nil
}

func (*sampleBank) CheckOneTimeCode(_ context.Context, id bank.CustomerID, answer bank.Secret) (bool, error) {
	return answer.Matches(customers[id].code), nil
}

func (*sampleBank) CardRecords(_ context.Context, id bank.CustomerID) (cards []bank.OnFile[bank.Card], _ error) {
	for _, card := range customers[id].cards {
		cards = append(cards, bank.OnFile[bank.Card]{Record: card, Since: onFileSince})
	}
	return cards, nil
}

func (*sampleBank) AddressRecords(_ context.Context, id bank.CustomerID) ([]bank.OnFile[bank.Address], error) {
	return []bank.OnFile[bank.Address]{{Record: customers[id].address, Since: onFileSince}}, nil
}

func (b *sampleBank) BlockCard(context.Context, bank.Permit, bank.BlockCardInput) error {
	b.log.Info("sample bank: a card would be stopped now")
	return nil
}

func (*sampleBank) ViewTransactions(_ context.Context, permit bank.Permit) (bank.ViewTransactionsOutput, error) {
	return bank.ViewTransactionsOutput{Transactions: customers[permit.Customer()].payments}, nil
}

// ReissueCard posts one card for each permit key, however often it is asked.
func (b *sampleBank) ReissueCard(ctx context.Context, permit bank.Permit, _ bank.ReissueCardInput) (reference string, err error) {
	b.log.Info("sample bank: asked to post a card")
	err = b.db.QueryRowContext(ctx, `
		INSERT INTO posted_cards SELECT $1, 'NB-' || (1001 + count(*)) FROM posted_cards WHERE true
		ON CONFLICT (permit_key) DO UPDATE SET reference = posted_cards.reference
		RETURNING reference`, permit.Key()).Scan(&reference)
	return reference, err
}

func (b *sampleBank) Handoff(_ context.Context, handoff bank.Handoff) error {
	b.log.Info("sample bank: a colleague would be told of the call now", "reason", handoff.Reason, "tier", handoff.Tier)
	return nil
}
