package main

import (
	"context"
	"log/slog"
	"time"

	"disclosegen/generated/bank"
)

// idleBank is a backend that does no work, so that all the time is the guard's.
// Every number is a customer's.
type idleBank struct {
	// remote, if it is set, is asked once by each method, so that the generated
	// package waits for a backend just as serve does.
	remote *remoteBank
	// moved gives each customer a second address, added yesterday.
	moved bool
}

var (
	card       = bank.Card{Value: "9931"}
	oldAddress = bank.Address{Line1: "14 Wexley Row", City: "Bristol", Postcode: "BS1 4TR"}
	newAddress = bank.Address{Line1: "3 Sample Close", City: "Bath", Postcode: "BA1 1AA"}
	elsewhere  = bank.Address{Line1: "2 Sample Lane", City: "Leeds", Postcode: "LS1 1AA"}

	longAgo, yesterday = time.Now().AddDate(-5, 0, 0), time.Now().AddDate(0, 0, -1)
	silent             = slog.New(slog.DiscardHandler)
)

func (b idleBank) Facts(ctx context.Context) (bank.Facts, error) {
	return bank.Facts{TimeOfDay: "morning"}, b.remote.ask(ctx, "facts")
}

func (b idleBank) ByNumber(ctx context.Context, number string) (bank.CustomerID, error) {
	return bank.CustomerID(number), b.remote.ask(ctx, "by_number")
}

func (idleBank) ByIdentifier(context.Context, string) (bank.CustomerID, error) { return "", nil }

func (b idleBank) Profile(ctx context.Context, _ bank.CustomerID) (bank.Profile, error) {
	return bank.Profile{CustomerName: "Jordan", CustomerTier: "Premier", MemberSince: new(2019)}, b.remote.ask(ctx, "profile")
}

func (b idleBank) CheckPassphrase(ctx context.Context, _ bank.CustomerID, _ bank.Secret) (bool, error) {
	return true, b.remote.ask(ctx, "check/passphrase")
}

func (idleBank) SendOneTimeCode(context.Context, bank.CustomerID) error { return nil }

func (idleBank) CheckOneTimeCode(context.Context, bank.CustomerID, bank.Secret) (bool, error) {
	return false, nil
}

func (b idleBank) CardRecords(ctx context.Context, _ bank.CustomerID) ([]bank.OnFile[bank.Card], error) {
	return []bank.OnFile[bank.Card]{{Record: card, Since: longAgo}}, b.remote.ask(ctx, "records/card")
}

func (b idleBank) AddressRecords(ctx context.Context, _ bank.CustomerID) ([]bank.OnFile[bank.Address], error) {
	held := []bank.OnFile[bank.Address]{{Record: oldAddress, Since: longAgo}}
	if b.moved {
		held = append(held, bank.OnFile[bank.Address]{Record: newAddress, Since: yesterday})
	}
	return held, b.remote.ask(ctx, "records/address")
}

func (idleBank) ViewTransactions(context.Context, bank.Permit) (bank.ViewTransactionsOutput, error) {
	return bank.ViewTransactionsOutput{Transactions: []string{"a payroll deposit"}}, nil
}

func (b idleBank) ReissueCard(ctx context.Context, _ bank.Permit, _ bank.ReissueCardInput) (string, error) {
	return "NB-1001", b.remote.ask(ctx, "actions/reissue_card")
}

func (idleBank) BlockCard(context.Context, bank.Permit, bank.BlockCardInput) error { return nil }

func (idleBank) Handoff(context.Context, bank.Handoff) error { return nil }
