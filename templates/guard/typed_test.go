package guard_test

import (
	"testing"
	"time"

	"disclosegen/spec/spectest"
	"disclosegen/templates/guard"
)

func TestTierTextInDoubtIsTheWeakest(t *testing.T) {
	for text, tier := range map[string]guard.Tier{"medium": 2, " HIGH\n": 3, "admin": 0, "": 0, "3": 0, "never": 0, "hi gh": 0} {
		equal(t, text, guard.ParseTierOf(bankPolicy(t), text), tier)
	}
}

func TestTypedReadsWaitForTheirStage(t *testing.T) {
	const balanceField, verifiedStage = 2, 3
	l := newRig(t).confirmed("call")
	read := func() []any {
		balance, balanceErr := guard.ReadDecimal(t.Context(), l.service.Call(l.id), balanceField)
		text, textErr := guard.StageLine(l.service.Call(l.id), t.Context(), verifiedStage)
		return []any{balance, balanceErr, text, textErr}
	}
	withheld := []any{guard.Decimal{}, guard.ErrWithheld, "", guard.ErrWithheld}
	equal(t, "early", read(), withheld)
	l.verify("passphrase", passphrase)
	equal(t, "verified", read(), []any{guard.Cents(215000), nil, "You have 2,150.00 this morning.", nil})
	l.answer(guard.AnswerNo)
	equal(t, "closed", read(), withheld)
}

func TestTypedConversions(t *testing.T) {
	equal(t, "a zero that was given", guard.IntPointer(0), new(0))
	equal(t, "an input that was left out", guard.IntPointer(nil), nil)
	equal(t, "a stated part", guard.PartAt(guard.Parts{"a", "b"}, 1), "b")
	equal(t, "a part of the one on file", guard.PartAt(guard.TheOneOnFile{}, 1), "")

	since := time.Unix(1, 0)
	rows, err := guard.Untyped([]guard.OnFile[guard.TypedRecord]{{Record: guard.TypedRecord{Line: "a", City: "b"}, Since: since}}, spectest.ErrInjected)
	equal(t, "records", rows, []guard.OnFile[guard.Parts]{{Record: guard.Parts{"a", "b"}, Since: since}})
	equal(t, "the error", err, spectest.ErrInjected)
}
