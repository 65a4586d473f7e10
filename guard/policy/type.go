package policy

import "disclosegen/guard/value"

// Type is the type of a value, wherever one is declared. The empty Type is text.
type Type string

// The types.
const (
	TypeText     Type = "text"
	TypeName     Type = "name" // of a person
	TypeDigits   Type = "digits"
	TypeCode     Type = "code" // letters and digits
	TypePostcode Type = "postcode"
	TypeEmail    Type = "email"
	TypePhone    Type = "phone"
	TypeInt      Type = "int"
	TypeDecimal  Type = "decimal"
	TypeMoney    Type = "money"
	TypeDate     Type = "date"
	TypeTime     Type = "time" // of day
	TypeBool     Type = "bool"
	TypeList     Type = "list" // of texts
)

// Types lists every type.
var Types = []Type{
	TypeText, TypeName, TypeDigits, TypeCode, TypePostcode, TypeEmail, TypePhone,
	TypeInt, TypeDecimal, TypeMoney, TypeDate, TypeTime, TypeBool, TypeList,
}

// Base returns the type that a value of t is held as: money is a decimal, and a postcode is a text.
func (t Type) Base() Type {
	switch t {
	case TypeMoney:
		return TypeDecimal
	case TypeInt, TypeDecimal, TypeDate, TypeTime, TypeBool, TypeList:
		return t
	}
	return TypeText
}

// Numeric reports whether values of t can be added up.
func (t Type) Numeric() bool { return t == TypeInt || t.Base() == TypeDecimal }

// Chronological reports whether one value of t is before or after another.
func (t Type) Chronological() bool { return t == TypeDate || t == TypeTime }

// Ordered reports whether t can have bounds, and be tested with above and below.
func (t Type) Ordered() bool { return t.Numeric() || t.Chronological() }

// BaseOf returns the base type that v is held as, or "" if v is no plain value.
func BaseOf(v any) Type {
	switch v.(type) {
	case string:
		return TypeText
	case int:
		return TypeInt
	case value.Decimal:
		return TypeDecimal
	case value.Date:
		return TypeDate
	case value.TimeOfDay:
		return TypeTime
	case bool:
		return TypeBool
	case []string:
		return TypeList
	}
	return ""
}
