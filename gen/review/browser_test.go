package review

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"disclosegen/internal/test/browser"
	"disclosegen/internal/test/testenv"
)

// dropAnnex leaves only what is signed, and returns the words of the approval.
const dropAnnex = `(() => {
  document.querySelectorAll("#annex, #annex ~ *").forEach((element) => element.remove());
  return document.querySelector("#approval + p").innerText;
})()`

func TestPageInABrowser(t *testing.T) {
	tab := browser.Start(t)
	specs := samples(t)
	specs["large"], specs["tall"] = large(t, 200, 15), tall(t)
	var prose []string
	specs["hostile"], prose = hostile(t)

	for name, s := range specs {
		t.Run(name, func(t *testing.T) {
			_, page := generate(t, s)
			tab.Show(t, page)
			tab.CheckLayout(t)
			if name != "hostile" {
				return
			}
			shown := tab.Text(t)
			for _, words := range prose {
				if !strings.Contains(shown, words) {
					t.Errorf("the page does not show %q", words)
				}
			}
		})
	}

	for name, s := range samples(t) {
		t.Run(name+" in print", func(t *testing.T) {
			_, page := generate(t, s)
			tab.Show(t, page)
			_, whole := tab.Print(t, chromedp.PaperA4)
			// The fingerprint in the margin is not in innerText, and only Chromium prints it.
			if signed := browser.Run(t, tab, chromedp.Evaluate[string](dropAnnex)); !strings.Contains(signed, s.Fingerprint) {
				t.Errorf("the words of the approval lack the fingerprint: %s", signed)
			}
			for _, paper := range []chromedp.PaperSize{chromedp.PaperA4, chromedp.PaperLetter} {
				if _, sheets := tab.Print(t, paper); sheets < 1 || sheets > 3 || sheets >= whole {
					t.Errorf("the signed part takes %d of %d sheets of %v", sheets, whole, paper)
				}
			}
		})
	}

	if testenv.Update() {
		_, page := generate(t, specs["bank"])
		tab.Show(t, page)
		browser.Run(t, tab, chromedp.EmulateViewport(1120, 1045))
		picture := browser.Run(t, tab, chromedp.CaptureScreenshot())
		if err := os.WriteFile(filepath.Join(testenv.Root(t), "docs", "review.png"), picture, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
