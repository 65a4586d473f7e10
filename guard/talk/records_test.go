package talk_test

import (
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
)

const payees = `
records: payee: {parts: ["name", "nickname", "sort_code", "account"], match: ["sort_code", "account"], speak: "verified", label: "{nickname}"}
actions: recent: {about: "Lists recent payees.", tier: "medium", returns: payees: {record: "payee", many: true}}
actions: send: {
	about: "Sends money.", tier: "medium", irreversible: true
	inputs: payee: {record: "payee", provenance: {on_file: tier: "medium", stated: tier: "high"}}
}`

func rigWithPayees(t *testing.T, additions ...string) *rig {
	r := newRig(t, append(additions, payees)...)
	var held []policy.OnFile
	for i, name := range []string{"Ann Lee", "Bo Chan", "Sam Hill", "Di Roy", "Ed Fox", "Flo Day"} {
		held = append(held, policy.OnFile{Parts: value.Parts{"A Payee", name, "112233", strings.Repeat(string(rune('1'+i)), 8)}})
	}
	r.backend.Customers[0].Records["payee"] = held
	r.backend.Returns["recent"] = map[string]any{"payees": []value.Parts{held[4].Parts, held[3].Parts}}
	return r
}

func TestAPlaceIsInTheListThatWasLastSpoken(t *testing.T) {
	r := rigWithPayees(t)
	r.verifiedAsks(t, "recent", `{}`).hears("Ed Fox and Di Roy").do(says("Pay one of them."), uses("send", `{}`), says("The second one.")).hears("Di Roy")
	if c := r.verifiedAsks(t, "send", `{}`).do(says("The second one.")); c.reply.Model == nil {
		t.Errorf("with no list spoken, the caller hears %q", c.heard())
	}
	r.verifiedAsks(t, "send", `{}`).do(says("Flo Day.")).hears("Flo Day").expects(talk.ExpectsApproval)
}

func TestARecordIsPickedByItsLabelInAnyPart(t *testing.T) {
	rigWithPayees(t).verifiedAsks(t, "send", `{"payee":{"name":"Sam Hill"}}`).hears("Sam Hill").expects(talk.ExpectsApproval)
}

func TestARecordThatIsSavedIsPickedByItsLabelButNeverOffered(t *testing.T) {
	r := rigWithPayees(t, `actions: send: saves: ["payee"]`)
	r.verifiedAsks(t, "send", `{"payee":{"name":"Sam Hill"}}`).hears("Sam Hill").expects(talk.ExpectsApproval)
	r.verifiedAsks(t, "send", `{}`).hides("SamHill").do(answers("Sam Hill")...).hears("Sam Hill").expects(talk.ExpectsApproval)
	r.verifiedAsks(t, "send", `{"payee":{"nickname":"Flo"}}`).hears("Do you mean Flo Day?")
	r.verifiedAsks(t, "send", `{}`).do(answers("Gus New")...).hears("What is the name?")
}

func TestAnotherNameDoesNotKeepTheLastPayeesAccount(t *testing.T) {
	r := rigWithPayees(t)
	toGus := func() *caller {
		return r.verifiedAsks(t, "send", `{"payee":{"name":"Gus New","nickname":"Gus","sort_code":"445566","account":"12345678"}}`).do(presses("246810"))
	}
	toGus().do(says("No."), says("Pay Sam Hill instead."), uses("send", `{"payee":{"name":"Sam Hill"}}`)).hears("Sam Hill").hides("12345678")
	for _, other := range []string{"Ida Other", "Guy New", "Gus New Junior", "O2"} {
		toGus().do(says("No, to someone else."), uses("send", `{"payee":{"name":"`+other+`"}}`)).expects(talk.ExpectsInput)
	}
	toGus().do(says("The sort code is wrong."), uses("send", `{"payee":{"sort_code":"778899"}}`)).hears("Gus New", "1 2 3 4")
}

func TestAnotherNameInALaterPartKeepsNoAccountEither(t *testing.T) {
	for _, holder := range []string{`holder: "name"`, ""} {
		r := newRig(t, `records: account: {parts: ["number", "holder"], match: ["number"], types: {number: digits: 8, `+holder+`}}
actions: send: {about: "Sends money.", tier: "medium", irreversible: true, inputs: to: {record: "account", provenance: stated: tier: "medium"}}`)
		r.verifiedAsks(t, "send", `{"to":{"number":"12345678","holder":"Gus New"}}`).expects(talk.ExpectsApproval).
			do(says("No, to Ida Other."), uses("send", `{"to":{"holder":"Ida Other"}}`)).expects(talk.ExpectsInput)
	}
}

func TestOneBadPartOfARecordIsAskedForAlone(t *testing.T) {
	r := newRig(t, `language: "en-US"`, `records: address: types: postcode: "postcode"`)
	r.backend.Customers[0].Records["address"] = nil
	r.verifiedAsks(t, "reissue_card", `{"address":{"line1":"2 Sample Lane","city":"Salem","postcode":"1120284"}}`).
		hears("I can't use that", "What is the postcode?").
		do(says("1 1 2 0 2 8 4")).hears("didn't get all").do(says("1 1 2 0 2 8 4")).hears("keypad")
}

func TestTwoNumbersOfARecordAreReadBackWithTheirNames(t *testing.T) {
	r := rigWithPayees(t, `records: payee: types: {sort_code: digits: 6, account: digits: 8}`)
	r.verifiedAsks(t, "send", `{"payee":{"name":"Gus New","nickname":"Gus","sort_code":"445566","account":"12345678"}}`).
		do(presses("246810")).hears("sort code 4 4", "account 1 2 3 4")
}

func TestARecordThatNeedNotBeOnFileIsNotSaidToBeMissing(t *testing.T) {
	r := newRig(t, `records: mobile: types: value: "phone"
actions: text: {about: "Sends a text.", tier: "medium", inputs: to: {record: "mobile", provenance: stated: tier: "medium"}}`)
	r.verifiedAsks(t, "text", `{"to":{"value":"my work one"}}`).hears("I can't use that").expects(talk.ExpectsInput)
}

func TestARuleRefusesBeforeAPerActionCodeIsAskedFor(t *testing.T) {
	r := rigWithPayees(t, `actions: wire: {
	about: "Wires money.", tier: "approved", irreversible: true
	inputs: {payee: {record: "payee", provenance: on_file: tier: "approved"}, amount: type: "decimal"}
	when: huge: {input: "amount", above: 900, tier: "never"}
}`)
	c := r.verifiedAsks(t, "wire", `{"payee":{"nickname":"Sam Hill"},"amount":"950"}`).hears("can't do that").expects("")
	if len(r.backend.Codes()) > 0 {
		t.Error("a code was sent")
	}
	c.do(says("Make it less."), uses("wire", `{"payee":{"nickname":"Sam Hill"},"amount":"50"}`)).hears("Sam Hill").expects(talk.ExpectsApproval)
}

func TestRecordsThatShareALabelAreNotOfferedAsAChoice(t *testing.T) {
	r := newRig(t, `records: address: {speak: "verified", label: "your address in {city}"}`)
	held := r.backend.Customers[0].Records["address"]
	r.backend.Customers[0].Records["address"] = append(held, policy.OnFile{Parts: []string{"2 Sample Lane", "Bristol", "BS2 1AA"}, Since: held[0].Since})
	if heard := r.verifiedAsks(t, "reissue_card", `{}`).hears("Which address").heard(); strings.Contains(heard, "Bristol") {
		t.Errorf("the caller hears %q", heard)
	}
}

func TestAKnownAccountUnderAnotherNameIsQueried(t *testing.T) {
	toPat := func() *caller {
		return rigWithPayees(t).verifiedAsks(t, "send", `{"payee":{"nickname":"Pat Jones","sort_code":"112233","account":"11111111"}}`).hears("Do you mean Ann Lee?")
	}
	toPat().do(says("Yes.")).hears("Ann Lee").expects(talk.ExpectsApproval)
	toPat().do(says("No.")).hears("I can't use that").expects(talk.ExpectsInput)
	rigWithPayees(t).verifiedAsks(t, "send", `{"payee":{"nickname":"Ann","sort_code":"112233","account":"11111111"}}`).expects(talk.ExpectsApproval)
}

func TestSomeoneNewIsAskedForByItsFirstPart(t *testing.T) {
	c := rigWithPayees(t).verifiedAsks(t, "send", `{}`).hears("Which payee")
	c.do(says("Someone I haven't paid before."), uses("send", `{"payee":{"on_file":false}}`)).hears("What is the name?")
	c.do(says("Why do you need that?")).hears("What is the name?")
}

func TestACallerIsToldWhenAProtectiveRequestHadOnlyTheirNumberToGoBy(t *testing.T) {
	const onlyNumber = "the number that you're calling from"
	r := newRig(t, handoff, `actions: freeze: {about: "Freezes the account.", tier: "none", protective: true}`)
	asks := []talk.Event{says("Freeze my account."), uses("freeze", `{}`)}
	r.dial(t, jordanRings, says("No.")).do(asks...).hears(onlyNumber)
	c := r.dial(t, talk.Event{Type: talk.EventStart, Number: "+15550177"}).do(asks...).hears(onlyNumber)
	c.do(says("It's for 100200."), talk.Event{Type: talk.EventTools, Calls: slices.Concat(uses(talk.ToolIdentify, `{"identifier":"100200"}`).Calls, asks[1].Calls)})
	if deeds := r.backend.Deeds(); deeds[len(deeds)-1].Customer != r.backend.Customers[0].ID {
		t.Errorf("the account that the caller names is not frozen: %+v", deeds)
	}
	leaving := r.dial(t, jordanRings).do(says("He is not breathing, freeze the account!"), asks[1]).hears("emergency number")
	for _, heard := range []string{c.heard(), r.dial(t, jordanRings, says("Yes.")).do(asks...).heard(), leaving.heard()} {
		if strings.Contains(heard, onlyNumber) {
			t.Errorf("a caller who has said whose account it is, or is being put through, hears %q", heard)
		}
	}
}
