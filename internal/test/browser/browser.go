// Package browser shows a generated page in Chromium.
package browser

import (
	"context"
	_ "embed" // for faults
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"disclosegen/internal/test/testenv"
)

// Tab shows one page at a time.
type Tab struct{ ctx context.Context }

// Start opens a tab that lasts as long as the test.
func Start(t *testing.T) Tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Browser(t)), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return Tab{ctx}
}

// Run returns the result of an action that must succeed.
func Run[T any](t *testing.T, tab Tab, action chromedp.Action[T]) T {
	t.Helper()
	result, err := chromedp.Run(tab.ctx, action)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Show opens a page, and fails the test if that asks for anything more.
func (tab Tab) Show(t *testing.T, page string) {
	var mu sync.Mutex
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		asked = append(asked, r.URL.Path)
		_, _ = w.Write([]byte(page))
	}))
	t.Cleanup(func() {
		server.Close()
		if !slices.Equal(asked, []string{"/"}) {
			t.Errorf("the browser asked for %q", asked)
		}
	})
	Run(t, tab, chromedp.Navigate(server.URL))
}

//go:embed faults.js
var faults string

// CheckLayout fails the test if the page spills over, runs a script or has a dead link, from a phone's width to a desk's.
func (tab Tab) CheckLayout(t *testing.T) {
	t.Helper()
	for _, width := range []int64{320, 720, 1280} {
		Run(t, tab, chromedp.EmulateViewport(width, 800))
		for _, fault := range Run(t, tab, chromedp.Evaluate[[]string](faults)) {
			t.Errorf("%d pixels wide: %s", width, fault)
		}
	}
}

// Print returns the page as a PDF, and how many sheets that takes.
func (tab Tab) Print(t *testing.T, paper chromedp.PaperSize) (pdf []byte, sheets int) {
	pdf = Run(t, tab, chromedp.PrintToPDF(chromedp.PDFPaper(paper)))
	return pdf, len(pdfPage.FindAll(pdf, -1))
}

var pdfPage = regexp.MustCompile(`/Type\s*/Page\b`)

// Text returns the page's words, as a reader sees them.
func (tab Tab) Text(t *testing.T) string {
	return Run(t, tab, chromedp.Evaluate[string]("document.body.innerText"))
}
