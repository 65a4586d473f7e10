package main

import (
	"context"
	"database/sql"
	"log/slog"
	"net/http"
	"time"

	"disclosegen/generated/bank"
)

// documented uses each name in the first release's docs/go.md, at its documented type. It is never run.
func documented(ctx context.Context, backend bank.Backend, db *sql.DB) (err error) {
	var (
		store    bank.Store
		svc      *bank.Service
		gate     http.Handler
		call     *bank.Call
		status   bank.Status
		outcome  bank.Outcome
		text     string
		yes      bool
		customer bank.CustomerID
		facts    bank.Facts
		profile  bank.Profile
		cards    []bank.OnFile[bank.Card]
		secret   bank.Secret
		permit   bank.Permit
		decline  bank.Decline = bank.ErrRefused
	)
	store, err = bank.NewSQLiteStore(ctx, db)
	store, err = bank.NewPostgresStore(ctx, db)
	store = ownStore{}
	svc, err = bank.New(ctx, backend, bank.Options{})
	svc, err = bank.New(ctx, backend, bank.Options{Store: store, Key: []byte(text), Logger: slog.Default(), Timeout: time.Second})
	gate, err = svc.Handler(text)

	facts, err = backend.Facts(ctx)
	profile, err = backend.Profile(ctx, customer)
	customer, err = backend.ByNumber(ctx, text)
	customer, err = backend.ByIdentifier(ctx, text)
	yes, err = backend.CheckPassphrase(ctx, customer, secret)
	err = backend.SendOneTimeCode(ctx, customer)
	cards, err = backend.CardRecords(ctx, customer)
	cards = append(cards, bank.OnFile[bank.Card]{Since: time.Now()})
	text, err = backend.ReissueCard(ctx, permit, bank.ReissueCardInput{})
	yes, customer, text = secret.Matches(text), permit.Customer(), permit.Key()

	call = svc.Call(text)
	call, err = svc.BeginSignedIn(ctx, text, customer, bank.ParseTier(text))
	call, err = svc.Begin(ctx, text, text)
	status, err = call.Greet(ctx)
	text, err = call.Matched().CustomerName(ctx)
	status, err = call.Answer(ctx, bank.AnswerYes)
	status, err = call.Verify(ctx, bank.FactorPassphrase, text)
	status, err = call.VerifyOnce(ctx, text, bank.FactorPassphrase, text)
	text, err = call.Verified().Balance(ctx)

	in := bank.ReissueCardInput{Card: bank.Card{Value: "9931"}, UseAddressOnFile: true}
	outcome, err = call.ReadBack(ctx, in)
	outcome, err = call.ReissueCard(ctx, in)
	if outcome.Result == bank.ResultStepUpRequired {
		status, err = call.StepUp(ctx, bank.Goal{Tier: outcome.Needs, Request: in})
	}

	_ = append(status.Say, status.Ask, outcome.Say, bank.Fingerprint)
	_ = []error{bank.ErrNotFound, bank.ErrWithheld, decline}
	_ = []any{gate, yes, facts, profile, cards, bank.Decimal{}, bank.Date{}}
	return err
}

// ownStore has the two methods that any other database needs.
type ownStore struct{}

func (ownStore) Get(context.Context, string) ([]byte, error) { return nil, nil }

func (ownStore) CompareAndSwap(context.Context, string, []byte, []byte, time.Duration) (bool, error) {
	return false, nil
}
