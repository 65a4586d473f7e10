package main

import (
	"context"
	"database/sql"
	"log/slog"
	"strings"
	"time"

	"disclosegen/generated/bank"
)

// The one sample customer. A real backend stores a hash of the passphrase, and
// sends a fresh code each time.
const (
	jordanID         = "c-0001"
	jordanNumber     = "+15550100"
	jordanIdentifier = "100200"
	jordanPassphrase = "blue heron"
	jordanCode       = "246810"
)

var (
	jordanCard    = bank.Card{Value: "9931"}
	jordanAddress = bank.Address{Line1: "14 Wexley Row", City: "Bristol", Postcode: "BS1 4TR"}
	jordanJoined  = time.Date(2019, time.March, 4, 0, 0, 0, 0, time.UTC)
)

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

func (*sampleBank) ByNumber(_ context.Context, number string) (bank.CustomerID, error) {
	if number != jordanNumber {
		return "", bank.ErrNotFound
	}
	return jordanID, nil
}

func (*sampleBank) ByIdentifier(_ context.Context, identifier string) (bank.CustomerID, error) {
	if strings.ReplaceAll(identifier, " ", "") != jordanIdentifier {
		return "", bank.ErrNotFound
	}
	return jordanID, nil
}

func (*sampleBank) Profile(context.Context, bank.CustomerID) (bank.Profile, error) {
	return bank.Profile{
		CustomerName:        "Jordan",
		CustomerTier:        "Premier",
		MemberSince:         new(jordanJoined.Year()),
		DefaultAccountLabel: "Everyday Checking",
		DefaultAccountID:    "acc_checking",
		Balance:             "$3,418.27",
	}, nil
}

func (b *sampleBank) CheckPassphrase(_ context.Context, _ bank.CustomerID, answer bank.Secret) (bool, error) {
	b.log.Info("sample bank: checking a passphrase")
	return answer.Matches(jordanPassphrase), nil
}

func (b *sampleBank) SendOneTimeCode(context.Context, bank.CustomerID) error {
	b.log.Info("sample bank: a code would go to the customer's phone now")
	return nil
}

func (*sampleBank) CheckOneTimeCode(_ context.Context, _ bank.CustomerID, answer bank.Secret) (bool, error) {
	return answer.Matches(jordanCode), nil
}

func (*sampleBank) CardRecords(context.Context, bank.CustomerID) ([]bank.OnFile[bank.Card], error) {
	return []bank.OnFile[bank.Card]{{Record: jordanCard, Since: jordanJoined}}, nil
}

func (*sampleBank) AddressRecords(context.Context, bank.CustomerID) ([]bank.OnFile[bank.Address], error) {
	return []bank.OnFile[bank.Address]{{Record: jordanAddress, Since: jordanJoined}}, nil
}

func (*sampleBank) ViewTransactions(context.Context, bank.Permit) (bank.ViewTransactionsOutput, error) {
	return bank.ViewTransactionsOutput{Transactions: []string{"a payroll deposit of $2,150.00 on 22 July"}}, nil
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
