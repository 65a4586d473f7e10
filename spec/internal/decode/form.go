package decode

import (
	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"disclosegen/guard/policy"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
)

// formKeys are the keys of a [policy.Form], which [decoder.read] leaves to [decoder.form].
var formKeys = Keys(&policy.Form{})

// form reads the type of a value that a caller may give.
func (d *decoder) form(b block) policy.Form {
	b.forbid("only a field, a value of a quote or a return has its own words; remove it", "by_sign")
	return d.plainForm(b)
}

// heldForm reads the type of a value that only the backend gives.
func (d *decoder) heldForm(b block) policy.Form {
	f := d.plainForm(b)
	if f.Type == policy.TypeMoney && b.has("by_sign") {
		f.BySign = d.signWords(b.Member("by_sign"))
	} else if f.Type != "" && !b.unsure {
		b.forbid(`only money is worded by its sign; write type: "money", or remove it`, "by_sign")
	}
	return f
}

func (d *decoder) signWords(v *value) *policy.SignWords {
	words := &policy.SignWords{}
	b := d.read(v, words, "zero")
	b.need("positive", `the words for an amount above zero, such as positive: "for {amount} more"`)
	words.Zero = policy.Text(d.plain(b.need("zero", `the words for no amount, such as zero: "at no charge"`)))
	b.need("negative", `the words for an amount below zero, such as negative: "with {amount} back"`)
	return words
}

// plainForm reads the type of whatever a block declares. The Type is empty only if it cannot be read.
func (d *decoder) plainForm(b block) policy.Form {
	typ := policy.TypeText
	if b.has("type") {
		typ = oneOf(&d.reader, b.Member("type"), policy.Types...)
	} else if b.has("digits") {
		typ = policy.TypeDigits
	}
	f := d.formOf(typ, b.Member("type"))
	if typ == policy.TypeDigits || typ == "" {
		f.Digits = d.count(b.Member("digits"), maxKeypadDigits)
	} else {
		b.forbid(`it is the length of a value of type "digits"; remove it or the type`, "digits")
	}
	if typ != policy.TypeText && typ != "" {
		b.forbid(`only a text can be limited to values; remove it, or write type: "text"`, "values")
		return f
	}
	for _, item := range d.distinct(b.Member("values"), maxItems, `["open", "frozen"]`) {
		f.Values = append(f.Values, item.Text)
	}
	if f.Values != nil && len(f.Values) < len(b.Member("values").Items) {
		f.Values = nil // a rule may name the one that could not be read
	}
	return f
}

// formOf gives a type the region or the currency that it needs. v is where the type is written.
func (d *decoder) formOf(typ policy.Type, v *value) policy.Form {
	switch typ {
	case policy.TypePhone, policy.TypePostcode:
		return policy.Form{Type: typ, Region: d.Region()}
	case policy.TypeMoney:
		return policy.Form{Type: typ, Currency: d.needCurrency(v)}
	}
	return policy.Form{Type: typ}
}

// singleForm reads the type of an answer or of a record's part, which cannot be a list. There the policy leaves "text" out.
func (d *decoder) singleForm(v *value, what string) policy.Form {
	var f policy.Form
	if v.Kind == cueload.Block {
		f = d.form(block{value: v, reader: &d.reader})
		v = v.Member("type")
	} else {
		f = d.formOf(oneOf(&d.reader, v, policy.Types...), v)
	}
	switch f.Type {
	case policy.TypeList:
		d.report(spec.RuleSchema, v.Pos, "%s is a list, but %s is a single value; write another type", v.Path(), what)
	case policy.TypeText:
		f.Type = ""
	}
	return f
}

// answerForm reads the type of an answer.
func (d *decoder) answerForm(b block) policy.Form {
	if len(b.among(formKeys)) == 0 {
		return policy.Form{}
	}
	f := d.singleForm(b.value, "an answer")
	if f.Type == policy.TypeBool {
		d.report(spec.RuleSchema, b.Member("type").Pos, "%s is answered by yes or no, which anyone can guess; ask something else", b.Path())
	} else if len(f.Values) == 1 {
		d.report(spec.RuleSchema, b.Member("values").Pos, "%s has one possible answer, so anyone would give it; list them all, or remove values", b.Path())
	}
	return f
}

// partForm reads a part's type, which is a type's name or a block.
func (d *decoder) partForm(v *value) policy.Form {
	if v.Kind == cueload.Block {
		d.block(v, formKeys)
	}
	return d.singleForm(v, "a part")
}

// readCurrency reads the currency that the spec names, if it does.
func (d *decoder) readCurrency(v *value) {
	code := d.str(v)
	if unit, err := currency.ParseISO(code); err == nil && unit.String() == code && unit != currency.XXX {
		d.Currency = code
	} else if code != "" {
		d.mismatch(v, `a currency's code in capitals, such as "USD" or "EUR"`)
	}
	d.currencySettled = v != nil || d.root.unsure || d.Language == ""
}

// needCurrency returns the spec's currency, which is by default that of its region. v is the type that needs one.
func (d *decoder) needCurrency(v *value) string {
	if d.currencySettled {
		return d.Currency
	}
	d.currencySettled = true
	region, _ := language.ParseRegion(d.Region())
	if unit, known := currency.FromRegion(region); known && d.Region() != "" {
		d.Currency = unit.String()
	} else {
		d.report(spec.RuleSchema, v.Pos, `%s is money, but the spec has no currency; add one such as currency: "USD", or a region, as in language: "en-US"`, v.Path())
	}
	return d.Currency
}
