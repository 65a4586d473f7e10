package main

import (
	"context"
	"log/slog"
	"time"

	"disclosegen/generated/bank"
)

// idleBank is a backend that does no work, so that all the time is the guard's.
type idleBank struct{}

var (
	card       = bank.Card{Value: "9931"}
	oldAddress = bank.Address{Line1: "14 Wexley Row", City: "Bristol", Postcode: "BS1 4TR"}
	newAddress = bank.Address{Line1: "3 Sample Close", City: "Bath", Postcode: "BA1 1AA"}
	elsewhere  = bank.Address{Line1: "2 Sample Lane", City: "Leeds", Postcode: "LS1 1AA"}

	longAgo, yesterday = time.Now().AddDate(-5, 0, 0), time.Now().AddDate(0, 0, -1)
	silent             = slog.New(slog.DiscardHandler)
)

func (idleBank) Facts(context.Context) (bank.Facts, error) {
	return bank.Facts{TimeOfDay: "morning"}, nil
}

func (idleBank) ByNumber(_ context.Context, number string) (bank.CustomerID, error) {
	return bank.CustomerID(number), nil
}

func (idleBank) ByIdentifier(context.Context, string) (bank.CustomerID, error) { return "", nil }

func (idleBank) Profile(context.Context, bank.CustomerID) (bank.Profile, error) {
	return bank.Profile{CustomerName: "Jordan", CustomerTier: "Premier", MemberSince: new(2019)}, nil
}

func (idleBank) CheckPassphrase(context.Context, bank.CustomerID, bank.Secret) (bool, error) {
	return true, nil
}

func (idleBank) SendOneTimeCode(context.Context, bank.CustomerID) error { return nil }

func (idleBank) CheckOneTimeCode(context.Context, bank.CustomerID, bank.Secret) (bool, error) {
	return true, nil
}

func (idleBank) CardRecords(context.Context, bank.CustomerID) ([]bank.OnFile[bank.Card], error) {
	return []bank.OnFile[bank.Card]{{Record: card, Since: longAgo}}, nil
}

func (idleBank) AddressRecords(context.Context, bank.CustomerID) ([]bank.OnFile[bank.Address], error) {
	return []bank.OnFile[bank.Address]{{Record: oldAddress, Since: longAgo}, {Record: newAddress, Since: yesterday}}, nil
}

func (idleBank) ViewTransactions(context.Context, bank.Permit) (bank.ViewTransactionsOutput, error) {
	return bank.ViewTransactionsOutput{Transactions: []string{"a payroll deposit"}}, nil
}

func (idleBank) ReissueCard(context.Context, bank.Permit, bank.ReissueCardInput) (string, error) {
	return "NB-1001", nil
}
