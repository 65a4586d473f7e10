package review

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/gen"
	"disclosegen/internal/testenv"
	"disclosegen/spec"
	"disclosegen/spec/spectest"
)

func generate(t spectest.T, s *spec.Spec) (markdown, page string) {
	t.Helper()
	files, err := Generate(s)
	if err != nil || len(files) != 2 || files[0].Path != "review.md" || files[1].Path != "review.html" {
		t.Fatalf("Generate gave %d files and %v", len(files), err)
	}
	return string(files[0].Content), string(files[1].Content)
}

func TestMarkdownOfEachExample(t *testing.T) {
	for name, s := range samples(t) {
		t.Run(name, func(t *testing.T) {
			markdown, _ := generate(t, s)
			testenv.Golden(t, filepath.Join("testdata", name+".md"), markdown)
		})
	}
}

func TestBothFilesCarryTheNoticeAndTheFingerprint(t *testing.T) {
	s := spectest.Example(t, "bank")
	markdown, page := generate(t, s)
	for _, content := range []string{markdown, page} {
		start := strings.Join(strings.SplitAfterN(content, "\n", 3)[:2], "")
		if !strings.Contains("\n"+start, "\n<!-- "+gen.Notice+" -->\n") {
			t.Errorf("no notice in %q", start)
		}
		if !strings.Contains(content, s.Fingerprint) {
			t.Errorf("no fingerprint in the file that starts %q", start)
		}
	}
}

func TestWhatIsEasyToGetWrong(t *testing.T) {
	specs := samples(t)
	for _, c := range []struct{ name, spec, want string }{
		{"a false yes", "bank", "says yes hears `customer_tier`, `member_since` and `default_account_label`."},
		{"rewording an address", "bank", "A near miss of a recent record waits too."},
		{"redirecting a code", "carrier", "A caller who has not passed `email_code` can change where it is sent"},
		{"a missing row", "bank", "| `card` is not on file | **Refused** at every tier"},
		{"a composed line", "carrier", "“Just to check: change the address. The address is {address}. Shall I go ahead?”"},
		{"a per-action factor", "bank_de", "tier `tan`, for one request at a time"},
		{"a limit that stays", "bank_de", "is above 1000.00, but not if `betrag` is above 10000.00"},
		{"a when row fails closed", "clinic", "| `results_held` is “true” or has no value | **Refused**"},
		{"a refusal tells", "clinic", "This affects whether `results_held` is “true” in [`read_results`]"},
		{"unknown needs a cooling-off", "corners", "| `to` is on file with no date | **This row has no effect.**"},
		{"no retry after one attempt", "corners", "“Try again.”<br>**Never said under these rules.**"},
		{"no duplicate unless irreversible", "corners", "“You already have one.”<br>**Never said under these rules.**"},
		{"no customer, so the field is missing", "corners", "Any caller can use [`brochure`](#action-brochure)."},
		{"a lower limit is stricter", "corners", "| `amount` is above 200 | **Refused** at every tier · logged as `when.large`"},
		{"a row beyond max", "corners", "| `amount` is above 500 | **Refused** at every tier · logged as `inputs.amount`"},
		{"undated counts as changed", "corners", "| `to` is on file with no date | **Allowed** from tier `high` · logged as `when.moved`"},
	} {
		if markdown, _ := generate(t, specs[c.spec]); !strings.Contains(markdown, c.want) {
			t.Errorf("%s: the review of %s lacks %q", c.name, c.spec, c.want)
		}
	}
}

func TestOutputGrowsNoFasterThanTheSpec(t *testing.T) {
	smallMarkdown, smallPage := generate(t, large(t, 400))
	markdown, page := generate(t, large(t, 4000))
	if len(markdown) > 10*len(smallMarkdown) || len(page) > 10*len(smallPage) {
		t.Errorf("ten times the spec took the files from %d and %d bytes to %d and %d", len(smallMarkdown), len(smallPage), len(markdown), len(page))
	}
	for _, name := range []string{"`account_detail_3998`", "### Action send_item_199"} {
		if !strings.Contains(markdown, name) {
			t.Errorf("the review leaves out %s", name)
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	bench := func(name string, s *spec.Spec) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Generate(s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	bench("bank", spectest.Example(b, "bank"))
	for _, fields := range []int{1000, 10000} {
		bench(fmt.Sprint(fields, "_fields"), large(b, fields))
	}
}
