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
