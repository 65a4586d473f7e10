package review

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"disclosegen/gen"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

func generate(t spectest.T, s *spec.Spec) (markdown, page string) {
	t.Helper()
	files, err := Generate(s, nil)
	if err != nil || len(files) != 2 || files[0].Path != "review.md" || files[1].Path != "review.html" {
		t.Fatalf("Generate gave %d files and %v", len(files), err)
	}
	return string(files[0].Content), string(files[1].Content)
}

// The bank's calls are about an invented customer, and the clinic's are about the one in its sample file.
func TestMarkdownOfTwoExamples(t *testing.T) {
	markdown, _ := generate(t, spectest.Example(t, "bank"))
	testenv.Golden(t, filepath.Join("testdata", "bank.md"), markdown)

	clinic := spectest.Example(t, "clinic")
	files, err := Generate(clinic, sampleFileOf(t, "clinic", clinic))
	if err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, filepath.Join("testdata", "clinic.md"), string(files[0].Content))
}

func sampleFileOf(t *testing.T, example string, s *spec.Spec) *sample.Sample {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples", example, "sample.yml"))
	if err != nil {
		t.Fatal(err)
	}
	customers, err := sample.Parse(s.Policy, "sample.yml", data)
	if err != nil {
		t.Fatal(err)
	}
	return customers
}

func TestASampleWithNobodyToActForStillShowsEachRole(t *testing.T) {
	clinic := spectest.Example(t, "clinic")
	customers := sampleFileOf(t, "clinic", clinic)
	customers.Customers[0].ActsFor = nil
	files, _ := Generate(clinic, customers)
	_, acting, _ := strings.Cut(string(files[0].Content), "### A caller acting as parent")
	if !strings.Contains(string(files[0].Content), "Dana") || !strings.Contains(acting, "Alex Sample") {
		t.Errorf("the calls are not about the sample's customer and then an invented one:\n%s", files[0].Content)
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

func TestWaysIntoTheExamples(t *testing.T) {
	specs, phone, identifier := samples(t), stepID(hasPhone), stepID(hasIdentifier)
	for _, c := range []struct {
		spec, role string
		has        means
		gets, not  []string
	}{
		{"bank", "", nil, []string{"person"}, []string{"action block_card", "lock"}},
		{"bank", "", means{identifier}, []string{"action block_card", "lock"}, []string{"field customer_name"}},
		{"bank", "", means{phone}, []string{"field customer_name", "field customer_tier", "action block_card", "lock"}, []string{"field balance"}},
		{"bank", "", means{phone, "factor passphrase"}, []string{"field balance", "field customer_name", "action reissue_card"}, []string{"even-if"}},
		{"bank", "", means{identifier, "factor passphrase", "factor one_time_code"}, []string{"field balance", "even-if"}, nil},
		{"clinic", "", means{identifier, "factor questions", "factor portal_code"}, []string{"field medications"}, nil},
		{"clinic", "parent", means{"factor questions"}, []string{"action cancel_visit"}, []string{"field medications"}},
		{"collector", "", nil, []string{"action stop_calling"}, []string{"service"}},
	} {
		rows := rowsOf(pageOf(newView(specs[c.spec])))
		i := slices.IndexFunc(rows, func(row text) bool {
			return roleOf(row) == c.role && slices.ContainsFunc(waysIn(row), func(has means) bool { return has.covers(c.has) && c.has.covers(has) })
		})
		if i < 0 {
			t.Errorf("%s has no row for a caller with %q", c.spec, c.has)
			continue
		}
		for _, id := range slices.Concat(c.gets, c.not) {
			if want := slices.Contains(c.gets, id); rows[i].has(id) != want {
				t.Errorf("%s: whether a caller with %q gets %q should be %t, in %s", c.spec, c.has, id, want, rows[i])
			}
		}
	}
}

func TestTheWorstRiskIsFirst(t *testing.T) {
	specs := samples(t)
	for name, path := range map[string][]string{
		"airline": {"unchecked-irreversible", "action change_cabin"},
		"bank":    {"avoidable-wait", "finding", "factor one_time_code"},
		"carrier": {"avoidable-wait", "finding", "action ship_sim"},
		"corners": {"code-to-new-record", "factor link"},
	} {
		if first := newView(specs[name]).risks[0]; !first.has(path...) {
			t.Errorf("the first risk of %s is not %q, but: %s", name, path, first)
		}
	}
}

func TestWhatIsEasyToGetWrong(t *testing.T) {
	pages := map[string]text{}
	for name, s := range samples(t) {
		pages[name] = pageOf(newView(s))
	}
	for _, c := range []struct {
		name, spec string
		path       []string // of ids
		want       bool
	}{
		{"a limit on new payees does not cover one that was just saved", "payees", []string{"new-record-trusted", "action pay"}, true},
		{"two inputs with one label keep their rows", "payees", []string{"row input second stated", "refused"}, true},
		{"a rule for new payees is not told twice", "payees", []string{"row caller 2", "action split", "not-if"}, false},
		{"a failed transfer's line is signed", "payees", []string{"required", "exit-fails"}, true},
		{"a missing row", "bank", []string{"row input card stated", "refused"}, true},
		{"no caller can supply a card", "bank", []string{"new-record-trusted"}, false},
		{"no limit to split", "bank", []string{"splittable-limit"}, false},
		{"no notice", "bank", []string{"no-notice"}, true},
		{"redirecting a code", "carrier", []string{"code-redirected", "target email_code"}, true},
		{"a barred factor", "carrier", []string{"row check text_code", "factor-barred"}, true},
		{"no name question", "clinic", []string{"phone-is-enough"}, false},
		{"a per-action factor", "bank_de", []string{"one-request-each"}, true},
		{"no cap on look-ups where there are none", "collector", []string{"tries-run-out"}, false},
		{"a limit on a quote", "airline", []string{"row caller 2", "when costly", "literal 500"}, true},
		{"the words for a refund", "airline", []string{"required", "row signs difference", "negative"}, true},
		{"a notice at the start", "airline", []string{"required", "row notice always"}, true},
		{"a rule's exit", "airline", []string{"row when minor", "exit-on-refusal"}, true},
		{"a total", "collector", []string{"row when daily", "refused"}, true},
		{"a compared name is kept from the model", "energy", []string{"secret-reaches-model"}, false},
		{"digits and phone numbers have one written form", "energy", []string{"reworded-request"}, false},
		{"an address has several", "bank", []string{"reworded-request", "action reissue_card"}, true},
		{"the read-back says a quoted amount", "energy", []string{"callers", "quoted exit_fee"}, true},
		{"no line says a quoted date", "energy", []string{"callers", "quoted starts"}, false},
		{"the annex says so", "energy", []string{"unsaid", "quoted starts"}, true},
		{"row 1 is not repeated", "energy", []string{"row caller 4", "field power_cut"}, false},
		{"a nominee needs no phone of the customer's", "energy", []string{"row caller 6", stepID(hasPhone)}, false},
		{"meter readings do not add up", "energy", []string{"splittable-limit"}, false},
		{"days of supply may add up", "clinic", []string{"repeatable-max", "action request_refill"}, true},
		{"no retry after one attempt", "corners", []string{"row occasion retry", "never-said"}, true},
		{"no duplicate unless irreversible", "corners", []string{"row occasion duplicate", "never-said"}, true},
		{"a request for anyone", "corners", []string{"row caller 1", "action brochure"}, true},
		{"no customer, so the field is missing", "corners", []string{"row caller 1", "action report_fault"}, false},
		{"a refusal tells", "corners", []string{"inferable-field", "when frozen"}, true},
		{"undated counts as changed", "corners", []string{"request-4", "row input address undated", "factor approval"}, true},
	} {
		if pages[c.spec].has(c.path...) != c.want {
			t.Errorf("%s: whether the review of %s has %q should be %t", c.name, c.spec, c.path, c.want)
		}
	}
	for row, rule := range map[string]string{"row pay when larger": "when.large", "row pay when impossible": "inputs.amount"} {
		if found := pages["corners"].find(row); !says(found, "logged-rule", rule) {
			t.Errorf("%s is not decided by %s", found, rule)
		}
	}
	if limit := pages["collector"].find("row when daily", "literal 2000").String(); limit != "2,000 USD" || strings.Count(pages["collector"].find("row when daily").String(), "USD") != 1 {
		t.Errorf("the daily limit is shown as %q", limit)
	}
}

func TestAnInputThatIsNamedToIsCalledByItsRecord(t *testing.T) {
	if markdown, _ := generate(t, large(t, 2, 1)); !strings.Contains(markdown, "Only if the “to” address has been") {
		t.Errorf("the review does not call the input an address:\n%s", markdown)
	}
}

var machinery = regexp.MustCompile(`(?i)[_{}` + "`" + `]|\b(tel|sip)\\?:|\b(factor|identifier|tier|stage|protective|spec|line1)s?\b`)

func TestMachineryStaysInThePartForEngineers(t *testing.T) {
	for name, s := range samples(t) {
		markdown, _ := generate(t, s)
		body, _, found := strings.Cut(markdown, `<a id="`+namesSection.anchor+`">`)
		if at := machinery.FindStringIndex(body); !found {
			t.Errorf("%s has no part for engineers", name)
		} else if at != nil {
			t.Errorf("%s shows machinery at %q", name, body[max(at[0]-60, 0):at[1]])
		}
		for _, a := range s.Actions {
			if strings.Contains(body, a.About) {
				t.Errorf("%s shows the model's instruction %q", name, a.About)
			}
		}
	}
}

func TestTheSignedPagesAndTheAnnexLinkToEachOther(t *testing.T) {
	v := newView(spectest.Example(t, "carrier"))
	page := pageOf(v)
	for _, a := range v.actions {
		if !linksTo(page.find(callersSection.anchor), a.section) || !linksTo(page.find(a.section.anchor), callersSection) {
			t.Errorf("the first table and %s do not link to each other", a.Name)
		}
		if to, back := linksTo(page.find(risksSection.anchor), a.section), linksTo(page.find(a.section.anchor), risksSection); to != back {
			t.Errorf("the risks link to %s (%t), but it links back (%t)", a.Name, to, back)
		}
	}
}

func linksTo(t text, to section) bool {
	return t.style == styleLink && t.words == to.anchor || slices.ContainsFunc(t.parts, func(part text) bool { return linksTo(part, to) })
}

func TestOutputGrowsNoFasterThanTheSpec(t *testing.T) {
	smallMarkdown, smallPage := generate(t, large(t, 400, 10))
	markdown, page := generate(t, large(t, 4000, 100))
	if len(markdown) > 10*len(smallMarkdown) || len(page) > 10*len(smallPage) {
		t.Errorf("ten times the spec took the files from %d and %d bytes to %d and %d", len(smallMarkdown), len(smallPage), len(markdown), len(page))
	}
	for _, name := range []string{"`account_detail_3998`", "D100. Send item 99"} {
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
				if _, err := Generate(s, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	bench("bank", spectest.Example(b, "bank"))
	bench("1000_fields", large(b, 1000, 50))
	bench("100_actions", large(b, 10, 100))
}
