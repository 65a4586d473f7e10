package policy_test

import (
	"testing"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

func TestEachTypeHasOneWrittenForm(t *testing.T) {
	for _, tc := range []struct {
		form    policy.Form
		written map[string]string // "" if the text does not fit
	}{
		{policy.Form{Type: policy.TypeDigits, Digits: 4}, map[string]string{"99 31": "9931", "99931": "", "993": "", "99a1": ""}},
		{policy.Form{Values: []string{"with the hospital"}}, map[string]string{"With the hospital.": "with the hospital", "booked": ""}},
		{policy.Form{Type: policy.TypePostcode, Region: "GB"}, map[string]string{"tq6r 4fl": "TQ6R4FL", "M1 1AE": "M11AE", "TQ6R": "", "94110": ""}},
		{policy.Form{Type: policy.TypePostcode, Region: "US"}, map[string]string{"94110": "94110", "94110-1234": "941101234", "9411": ""}},
		{policy.Form{Type: policy.TypePostcode, Region: "IE"}, map[string]string{"D6W XY00": "D6WXY00", "A65 F4E2": "A65F4E2", "A65": ""}},
		{policy.Form{Type: policy.TypePostcode}, map[string]string{"ab-1": "AB1"}},
		{policy.Form{Type: policy.TypePhone, Region: "US"}, map[string]string{"(202) 555-0143": "+12025550143", "555 0143": ""}},
		{policy.Form{Type: policy.TypeMoney}, map[string]string{"12.5": "12.50", "1.200": "", "$5": ""}},
		{policy.Form{Type: policy.TypeTime}, map[string]string{"9:05": "09:05", "00:00": "00:00", "14:30:00": "14:30", "14:30:15": "", "24:00": "", "2 PM": ""}},
		{policy.Form{Type: policy.TypeBool}, map[string]string{"false": "false", "yes": "", "1": ""}},
		{policy.Form{Type: policy.TypeInt}, map[string]string{"007": "7", "0": "0", "7.5": ""}},
		{policy.Form{Type: policy.TypeName}, map[string]string{"Zoë O'Neil": "Zoë O'Neil", "?": ""}},
	} {
		for text, want := range tc.written {
			if got, whole := tc.form.Written(text); got != want || whole != (want != "") {
				t.Errorf("as %s, %q is written %q, want %q", tc.form.Describe(), text, got, want)
			}
		}
	}
}

func TestExamplesFitTheirFormsAndDiffer(t *testing.T) {
	forms := []policy.Form{{Digits: 1}, {Digits: 32}, {Values: []string{"a", "b"}}}
	for _, typ := range policy.Types {
		if typ != policy.TypeList {
			forms = append(forms, policy.Form{Type: typ}, policy.Form{Type: typ, Region: "GB"}, policy.Form{Type: typ, Region: "IE"})
		}
	}
	for _, form := range forms {
		for _, n := range []int{0, 1, 9, 7_654_321} {
			example := form.Example(n)
			if written, _ := form.Written(example); written != example || example == form.Example(n+1) {
				t.Errorf("example %d of %+v is %q, and is written %q", n, form, example, written)
			}
		}
	}
}

func TestABackendMeansItsNumbersAsTheyAreWritten(t *testing.T) {
	if got := (policy.Form{Type: policy.TypeDecimal}).Value("1.125"); got != value.MustDecimal("1.125") {
		t.Errorf("a decimal with three places is read as %v", got)
	}
	if got := (policy.Form{Type: policy.TypePhone, Region: "US"}).Fit("2041"); got != "2041" {
		t.Errorf("an extension is read as %v", got)
	}
}

func TestEveryOrderedTypeKeepsToItsBounds(t *testing.T) {
	for _, typ := range policy.Types {
		if form := (policy.Form{Type: typ}); typ.Ordered() {
			in := &policy.Input{Form: form, Places: 2, Min: form.Example(1), Max: form.Example(2)}
			for n, want := range []bool{false, true, true, false} {
				if got := new(policy.Policy).Accepts(in, form.Value(form.Example(n))); got != want {
					t.Errorf("from %s to %s, %s is accepted: %t", in.Min, in.Max, form.Example(n), got)
				}
			}
		}
	}
}
