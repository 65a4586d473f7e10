package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"disclosegen/generated/bank"
)

// These tests state the bank's policy by hand, apart from both the spec and the
// generated tests.

var today = time.Date(2027, time.July, 26, 9, 0, 0, 0, time.UTC)

const (
	jordanID         = "c-0001"
	jordanNumber     = "+15550100"
	jordanIdentifier = "100200"
	jordanPassphrase = "blue heron"
	jordanCode       = "246810"
)

var jordanCard, jordanAddress = customers[jordanID].cards[0], customers[jordanID].address

// movedBank is the sample bank with an address of any age, and no database.
type movedBank struct {
	*sampleBank
	addressSince time.Time
	posted       []bank.ReissueCardInput
}

func (b *movedBank) AddressRecords(context.Context, bank.CustomerID) ([]bank.OnFile[bank.Address], error) {
	return []bank.OnFile[bank.Address]{{Record: jordanAddress, Since: b.addressSince}}, nil
}

func (b *movedBank) ReissueCard(_ context.Context, _ bank.Permit, in bank.ReissueCardInput) (string, error) {
	b.posted = append(b.posted, in)
	return fmt.Sprint("NB-", len(b.posted)), nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// callAt takes a call from Jordan's number to a tier, as a caller would.
func callAt(t *testing.T, tier bank.Tier, addressSince time.Time) (*bank.Call, *movedBank) {
	t.Helper()
	ctx, quiet, now := t.Context(), slog.New(slog.DiscardHandler), func() time.Time { return today }
	backend := &movedBank{sampleBank: &sampleBank{log: quiet, now: now}, addressSince: addressSince}
	svc := must(bank.New(ctx, backend, bank.Options{Store: bank.NewMemoryStore(now), Logger: quiet, Now: now}))
	call := must(svc.Begin(ctx, "call", jordanNumber))
	if tier >= bank.TierLow {
		must(call.Answer(ctx, bank.AnswerYes))
	}
	if tier >= bank.TierMedium {
		must(call.Verify(ctx, bank.FactorPassphrase, jordanPassphrase))
	}
	if tier >= bank.TierHigh {
		must(call.StepUp(ctx, bank.Goal{Factor: bank.FactorOneTimeCode}))
		must(call.Verify(ctx, bank.FactorOneTimeCode, jordanCode))
	}
	if got := must(call.Status(ctx)).Tier; got != tier {
		t.Fatalf("the call is at %v, not %v", got, tier)
	}
	return call, backend
}

// readable returns the profile values that the call can read.
func readable(t *testing.T, call *bank.Call) string {
	t.Helper()
	var values []string
	add := func(value any, err error) {
		if err == nil {
			values = append(values, fmt.Sprint(value))
		} else if !errors.Is(err, bank.ErrWithheld) {
			t.Error(err)
		}
	}
	ctx, view := t.Context(), call.Verified()
	add(view.CustomerName(ctx))
	add(view.CustomerTier(ctx))
	add(view.MemberSince(ctx))
	add(view.DefaultAccountLabel(ctx))
	add(view.Balance(ctx))
	return strings.Join(values, "|")
}

func TestAMatchGivesOnlyTheFirstNameAsAQuestion(t *testing.T) {
	call, _ := callAt(t, bank.TierNone, onFileSince)
	status := must(call.Greet(t.Context()))
	const want = "Good morning, this is Northgate Bank. Am I talking to Jordan, or to someone else on Jordan's phone?"
	if status.Ask != want || len(status.Say) > 0 {
		t.Errorf("said %q and asked %q", status.Say, status.Ask)
	}
	if got := readable(t, call); got != "Jordan" {
		t.Errorf("can read %s", got)
	}
	if memory := must(call.Memory(t.Context())); len(memory) != 1 || memory["time_of_day"].Value != "morning" {
		t.Errorf("memory holds %v", memory)
	}
}

func TestAfterNoNothingCanBeRead(t *testing.T) {
	for tier := bank.TierNone; tier <= bank.TierHigh; tier++ {
		call, _ := callAt(t, tier, onFileSince)
		must(call.Answer(t.Context(), bank.AnswerNo))
		must(call.Answer(t.Context(), bank.AnswerYes))
		if got := readable(t, call); got != "" {
			t.Errorf("after no at %v, can read %s", tier, got)
		}
	}
}

func TestYesGivesTierAndTenureButNotTheBalance(t *testing.T) {
	call, _ := callAt(t, bank.TierLow, onFileSince)
	if got := readable(t, call); got != "Jordan|Premier|2019|Everyday Checking" {
		t.Errorf("can read %s", got)
	}
}

func TestReissue(t *testing.T) {
	week := today.AddDate(0, 0, -7)
	stated := bank.Address{Line1: "2 Sample Lane", City: "Leeds", Postcode: "LS1 1AA"}
	for _, tc := range []struct {
		name    string
		tier    bank.Tier
		since   time.Time
		card    string
		address bank.Address
		want    bank.Result
		needs   bank.Tier
	}{
		{"on file, at low", bank.TierLow, week, "9931", jordanAddress, bank.ResultStepUpRequired, bank.TierMedium},
		{"on file for 7 days, at medium", bank.TierMedium, week, "9931", jordanAddress, bank.ResultOK, 0},
		{"on file for a second less", bank.TierMedium, week.Add(time.Second), "9931", jordanAddress, bank.ResultCoolingOff, 0},
		{"on file for a second less, at high", bank.TierHigh, week.Add(time.Second), "9931", jordanAddress, bank.ResultCoolingOff, 0},
		{"on file with no date", bank.TierMedium, time.Time{}, "9931", jordanAddress, bank.ResultStepUpRequired, bank.TierHigh},
		{"stated, at medium", bank.TierMedium, week, "9931", stated, bank.ResultStepUpRequired, bank.TierHigh},
		{"stated, at high", bank.TierHigh, week, "9931", stated, bank.ResultOK, 0},
		{"someone else's card", bank.TierHigh, week, "4410", jordanAddress, bank.ResultRefused, 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			call, backend := callAt(t, tc.tier, tc.since)
			in := bank.ReissueCardInput{Card: bank.Card{Value: tc.card}, Address: tc.address}
			must(call.ReadBack(t.Context(), in))
			got := must(call.ReissueCard(t.Context(), in))
			done := tc.want == bank.ResultOK
			if got.Result != tc.want || got.Needs != tc.needs || (got.Reference != "") != done || (len(backend.posted) == 1) != done {
				t.Errorf("got %+v, and %d cards were posted", got, len(backend.posted))
			}
		})
	}
}

func TestARepeatIsADuplicateWithTheSameReference(t *testing.T) {
	call, backend := callAt(t, bank.TierMedium, onFileSince)
	reworded := bank.Address{Line1: "14 WEXLEY  ROW", City: "Leeds", Postcode: "bs14tr"}
	in := bank.ReissueCardInput{Card: jordanCard, Address: reworded}
	must(call.ReadBack(t.Context(), in))
	first := must(call.ReissueCard(t.Context(), in))
	again := must(call.ReissueCard(t.Context(), bank.ReissueCardInput{UseCardOnFile: true, UseAddressOnFile: true}))
	if first.Result != bank.ResultOK || again.Result != bank.ResultDuplicate || again.Reference != first.Reference {
		t.Errorf("got %+v and then %+v", first, again)
	}
	if len(backend.posted) != 1 || backend.posted[0].Address != jordanAddress {
		t.Errorf("want one card, to the stored address; %d were posted", len(backend.posted))
	}
}

func TestAnInputIsNeverMarshalledAsAPlaceholder(t *testing.T) {
	if written, err := json.Marshal(bank.ReissueCardInput{Card: bank.Card{Value: "9931"}}); err == nil {
		t.Errorf("got %s and no error", written)
	}
}
