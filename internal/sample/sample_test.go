package sample_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"disclosegen/guard/policy"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

func TestAnInventedCustomerHasEverything(t *testing.T) {
	specs, _ := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	for _, path := range specs {
		p := spectest.Example(t, strings.TrimSuffix(filepath.Base(path), ".cue")).Policy
		s, err := sample.Parse(p, path, sample.Invent(p))
		if err != nil {
			t.Fatalf("%v in\n%s", err, sample.Invent(p))
		}
		c, backend := s.Customers[0], s.Backend(time.Now)
		profile, _ := backend.Profile(t.Context(), c.ID)
		for _, f := range p.Fields {
			if f.InProfile() && profile(f.Name) == nil {
				t.Errorf("%s: there is no %s", path, f.Name)
			}
		}
		if found, _ := backend.ByIdentifier(t.Context(), c.Identifier); found != c.ID || len(c.Answers) != len(p.Factors) || len(c.Records) != len(p.Records) {
			t.Errorf("%s: got %+v", path, c)
		}
	}
}

func bankSample(t *testing.T) (*policy.Policy, string) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples", "bank", "sample.yml"))
	if err != nil {
		t.Fatal(err)
	}
	return spectest.Example(t, "bank").Policy, string(text)
}

func TestScalarsAreReadAsWritten(t *testing.T) {
	p, text := bankSample(t)
	text = strings.NewReplacer("[9931]", "0042", "246810", "000123", "+15550100", "+1 555 0100", "\n", "\r\n").Replace(text)
	s, err := sample.Parse(p, "s.yml", []byte("\ufeff"+text))
	if err != nil {
		t.Fatal(err)
	}
	if c := s.Customers[0]; c.Records["card"][0].Parts[0] != "0042" || c.Answers["one_time_code"][""] != "000123" || c.Number != "+15550100" {
		t.Errorf("got %+v", c)
	}
}

func TestAMistakeIsNamedWithItsPlace(t *testing.T) {
	p, text := bankSample(t)
	for _, tc := range [][3]string{
		{"member_since: 2019", "member_since: soon", `s.yml:15:21: member_since is "soon", but must be a whole number`},
		{"balance:", "overdraft:", `s.yml:18:7: fields cannot have "overdraft"; it takes customer_name,`},
		{"facts:", "context: {attestation: A}\nfacts:", `context cannot have "attestation": the spec has nothing to put here`},
		{"customer_tier:", "customer_name:", `fields has "customer_name" twice`},
		{"customer_tier: Premier", "time_of_day: morning", "time_of_day belongs under facts, not fields"},
		{"day: morning", "day: night", "must be morning, afternoon or evening"},
		{"246810", "2468", "must have 6 digits"},
		{"+15550100", "Jordan's", "must be a phone number"},
		{"city: Bristol, ", "", "this address has no city"},
		{"2019-03-04", "04/03/2019", "must be a date, such as"},
		{"Everyday Checking", "[a, b]", "default_account_label must be one text"},
		{"customers:\n", "customers:\n  twin: {identifier: 100 200}\n", "c-0001 has the same identifier as twin"},
		{"customers:\n", "---\ncustomers:\n", "one YAML document"},
		{"    number", "\tnumber", "s.yml:7:1: this line is indented with a tab"},
		{text, "```yaml\n" + text + "```\n", "s.yml:1:1: this line is Markdown"},
		{"customers:\n", "customers:\n  first: {identifier: 1/2/1980}\n  second: {identifier: 01-02-1980}\n", "second has the same identifier as first"},
		{text, "", "s.yml has no customers"},
	} {
		if _, err := sample.Parse(p, "s.yml", []byte(strings.Replace(text, tc[0], tc[1], 1))); err == nil || !strings.Contains(err.Error(), tc[2]) {
			t.Errorf("%q gave %v, want %s", tc[1], err, tc[2])
		}
	}
}

func TestASharedNumberFindsNobody(t *testing.T) {
	p, text := bankSample(t)
	s, err := sample.Parse(p, "s.yml", []byte(strings.Replace(text, "customers:\n", "customers:\n  partner: {number: +15550100}\n", 1)))
	if err != nil {
		t.Fatal(err)
	}
	if found, _ := s.Backend(time.Now).ByNumber(t.Context(), "+15550100"); found != "" {
		t.Errorf("found %s", found)
	}
}

func TestAPastedOrResavedSampleIsReadLikeTheOriginal(t *testing.T) {
	p, text := bankSample(t)
	want, err := sample.Parse(p, "s.yml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, variant := range map[string]string{
		"non-breaking spaces after keys": strings.ReplaceAll(text, ": ", ":\u00a0"),
		"non-breaking spaces everywhere": strings.ReplaceAll(text, " ", "\u00a0"),
		"UTF-16":                         utf16,
	} {
		if got, err := sample.Parse(p, "s.yml", []byte(variant)); err != nil || !reflect.DeepEqual(got.Customers, want.Customers) {
			t.Errorf("with %s, it is read differently: %v", name, err)
		}
	}
}

func manyCustomers(n int) []byte {
	text := []byte("customers:\n")
	for i := range n {
		text = fmt.Appendf(text, "  c-%d: {number: +1202555%04[1]d, identifier: ID-%d, fields: {customer_name: Sam}}\n", i, 100_000+i)
	}
	return text
}

// Allocations stand in for time, which a test cannot measure steadily.
func TestTheWorkGrowsNoFasterThanTheCustomers(t *testing.T) {
	p, _ := bankSample(t)
	work := func(n int) float64 {
		return testing.AllocsPerRun(1, func() {
			if s, err := sample.Parse(p, "s.yml", manyCustomers(n)); err != nil || len(s.Customers) != n {
				t.Fatal(err)
			}
		})
	}
	if growth := work(1_000) / work(100); growth > 15 {
		t.Errorf("ten times the customers take %.0f times the allocations", growth)
	}
}

func BenchmarkParse(b *testing.B) {
	p := spectest.Example(b, "bank").Policy
	for _, n := range []int{400, 4_000} {
		b.Run(fmt.Sprint(n, " customers"), func(b *testing.B) {
			text := manyCustomers(n)
			for b.Loop() {
				if _, err := sample.Parse(p, "s.yml", text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
