package policy

import (
	"strconv"

	"disclosegen/guard/value"
)

// SignWords say an amount in one of three ways, such as a charge, a free change and a refund. The amount is said without its sign.
type SignWords struct {
	Positive Text `spec:"positive" uses:"amount"`
	Zero     Text `spec:"zero"`
	Negative Text `spec:"negative" uses:"amount"`
}

// speakAmount says money in the form's own words for its sign, if it has any.
func (w *Words) speakAmount(d value.Decimal, form Form) string {
	if form.BySign == nil {
		return w.speakMoney(d, form.Currency)
	}
	size := w.speakMoney(d.Abs(), form.Currency)
	switch d.Compare(value.Cents(0)) {
	case +1:
		return form.BySign.Positive.With("amount", size)
	case -1:
		return form.BySign.Negative.With("amount", size)
	}
	return string(form.BySign.Zero)
}

// UsualPlaces returns how many decimal places a number of this form has: those of its currency in ISO 4217, or else two.
func (f Form) UsualPlaces() int {
	switch f.Currency {
	case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "UYI", "VND", "VUV", "XAF", "XOF", "XPF":
		return 0
	case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND":
		return 3
	case "CLF", "UYW":
		return 4
	}
	return 2
}

// HeldPlaces returns how many decimal places a value from the backend may have, which may be AnyPlaces.
func (f Form) HeldPlaces() int {
	if f.Type != TypeMoney {
		return AnyPlaces
	}
	return f.UsualPlaces()
}

// FitHeld is Fit for a value that a backend gives. Money with more places than its currency does not fit,
// since nobody can be charged it. An input is held to its own places instead.
func (f Form) FitHeld(v any) any {
	if amount, isDecimal := v.(value.Decimal); isDecimal && f.Type == TypeMoney && amount.Places() > f.UsualPlaces() {
		return value.Invalid{}
	}
	return f.Fit(v)
}

func (f Form) describeMoney() string {
	if f.UsualPlaces() == 0 {
		return "a whole amount in " + f.Currency + ", as digits, such as 1200"
	}
	return "an amount in " + f.Currency + ", as digits with at most " + strconv.Itoa(f.UsualPlaces()) + " after the point, such as 1200.50"
}
