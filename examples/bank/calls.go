package main

import (
	"context"
	"database/sql"
	"io"
	"log/slog"
	"time"

	"disclosegen/generated/bank"
)

// playCalls plays three calls. The caller's side is scripted; every word of the
// agent's, but for the balance, comes from the generated package.
func playCalls(ctx context.Context, out io.Writer) error {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	quiet := slog.New(slog.DiscardHandler)
	nineOClock := func() time.Time { return time.Date(2027, time.July, 26, 9, 0, 0, 0, time.UTC) }
	backend, err := newSampleBank(ctx, db, quiet, nineOClock)
	if err != nil {
		return err
	}
	svc, err := bank.New(ctx, backend, bank.Options{Store: bank.NewMemoryStore(nineOClock), Logger: quiet, Now: nineOClock})
	if err != nil {
		return err
	}
	p := &phone{ctx: ctx, svc: svc, out: out}
	teenager(p)
	customer(p)
	thief(p)
	p.endTurn()
	return p.err
}

func teenager(p *phone) {
	p.dial("The teenager, on Jordan's phone", jordanNumber)
	p.answer("No, that's my dad.", bank.AnswerNo)
	p.askBalance("What's his balance?")
}

func customer(p *phone) {
	p.dial("Jordan", jordanNumber)
	p.answer("Yes, it's me.", bank.AnswerYes)
	p.askBalance("What's my balance?", jordanPassphrase)
	request := bank.ReissueCardInput{Card: jordanCard, UseAddressOnFile: true}
	p.reissue("I've lost card 9931. Send a new one to my usual address.", request)
	p.reissue("Did that work? Send it again.", request)
}

func thief(p *phone) {
	p.dial("A thief, who has the card and has phished the passphrase", "+15550199")
	elsewhere := bank.Address{Line1: "2 Sample Lane", City: "Leeds", Postcode: "LS1 1AA"}
	p.reissue("Card 9931 is damaged. Send a new one to 2 Sample Lane, Leeds, LS1 1AA.",
		bank.ReissueCardInput{Card: jordanCard, Address: elsewhere},
		jordanIdentifier, jordanPassphrase, "111111", "123456")
}
