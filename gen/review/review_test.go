package review

import (
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/gen"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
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
		{"a false yes", "bank", "**A false yes is believed.** Whoever says yes to that question gets all that caller 3 does."},
		{"rewording an address", "bank", "**It must wait**, whatever checks are passed. So does a near miss of it."},
		{"a missing row", "bank", "| The card is not on file | **Refused**"},
		{"redirecting a code", "carrier", "A caller who has not passed the email code can change where it is sent"},
		{"a barred factor", "carrier", "nothing is sent and no answer passes, if “recent SIM change” is yes or has no value."},
		{"a spoofed number", "carrier", "The number counts for nothing if the caller ID attestation is not “A” or “TN-Validation-Passed-A” or “TN-Validation-Passed” or has no value."},
		{"a per-action factor", "bank_de", "Each pass covers one request."},
		{"a secret name", "collector", "May know the identifier. | Nothing | • Stop calls to their number<br>• Be put through to a person |"},
		{"a protective action", "collector", "**A stranger can make a protective request.**"},
		{"its caps", "bank", "a call gets 5 requests, and a number or an identifier 10 record look-ups in 1 hour."},
		{"no cap on look-ups where there are none", "collector", "Without a check, a call gets 5 requests.\n"},
		{"a total", "collector", "| The total of the amount over 24 hours is above 2000 | **Refused**"},
		{"bounds", "collector", "No earlier than the day of the call. No later than 30 days after the call."},
		{"a question set", "collector", "The caller must answer 2 of the 3 questions."},
		{"an identifier with a tier", "retailer", "**The identifier is no secret, yet it counts as a check.**"},
		{"a record's label", "retailer", "Each order on file, as “order {number}"},
		{"a role", "clinic", "### A caller acting as parent"},
		{"a line's field has a condition", "corners", "“Your plan is sample plan.”"},
		{"no retry after one attempt", "corners", "“Try again.”<br>**Never said under these rules.**"},
		{"no duplicate unless irreversible", "corners", "“You already have one.”<br>**Never said under these rules.**"},
		{"no customer, so the field is missing", "corners", "Any caller can ask for “brochure”."},
		{"a refusal tells", "corners", "This affects whether “frozen” is yes in “report fault”"},
		{"a lower limit is stricter", "corners", "| … if the amount is above 200 | Rule `when.large` |"},
		{"a row beyond max", "corners", "| … if the amount is above 500 | Rule `inputs.amount` |"},
		{"undated counts as changed", "corners", "| The address is on file with no date | **Allowed** after the approval for that request."},
	} {
		if markdown, _ := generate(t, specs[c.spec]); !strings.Contains(markdown, c.want) {
			t.Errorf("%s: the review of %s lacks %q", c.name, c.spec, c.want)
		}
	}
}

func TestNamesStayInTheAppendix(t *testing.T) {
	for name, s := range samples(t) {
		markdown, _ := generate(t, s)
		body, _, found := strings.Cut(markdown, "## Appendix")
		if i := strings.IndexAny(body, "_`"); i >= 0 || !found {
			t.Errorf("%s has a name at %q", name, body[max(i-40, 0):i+1])
		}
	}
}

func TestOutputGrowsNoFasterThanTheSpec(t *testing.T) {
	smallMarkdown, smallPage := generate(t, large(t, 400, 20))
	markdown, page := generate(t, large(t, 4000, 200))
	if len(markdown) > 10*len(smallMarkdown) || len(page) > 10*len(smallPage) {
		t.Errorf("ten times the spec took the files from %d and %d bytes to %d and %d", len(smallMarkdown), len(smallPage), len(markdown), len(page))
	}
	for _, name := range []string{"`account_detail_3998`", "### Send item 199"} {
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
	bench("1000_fields", large(b, 1000, 50))
	bench("500_actions", large(b, 10, 500))
}
