package review

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

// browser is a Chromium tab that shows one review at a time.
type browser struct {
	ctx context.Context
}

func startBrowser(t *testing.T) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Browser(t)), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{ctx}
}

func run[T any](t *testing.T, b browser, action chromedp.Action[T]) T {
	t.Helper()
	result, err := chromedp.Run(b.ctx, action)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// show opens a spec's page, and fails the test if that asks for anything more.
func (b browser) show(t *testing.T, s *spec.Spec) {
	_, page := generate(t, s)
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
	run(t, b, chromedp.Navigate(server.URL))
}

func TestPageInABrowser(t *testing.T) {
	b := startBrowser(t)
	faults, err := os.ReadFile(filepath.Join("testdata", "faults.js"))
	if err != nil {
		t.Fatal(err)
	}
	specs := samples(t)
	specs["large"], specs["tall"] = large(t, 200, 15), tall(t)
	var prose []string
	specs["hostile"], prose = hostile(t)

	for name, s := range specs {
		t.Run(name, func(t *testing.T) {
			b.show(t, s)
			for _, width := range []int64{320, 720, 1280} {
				run(t, b, chromedp.EmulateViewport(width, 800))
				for _, fault := range run(t, b, chromedp.Evaluate[[]string](string(faults))) {
					t.Errorf("%d pixels wide: %s", width, fault)
				}
			}
			if name != "hostile" {
				return
			}
			shown := run(t, b, chromedp.Evaluate[string]("document.body.innerText"))
			for _, words := range prose {
				if !strings.Contains(shown, words) {
					t.Errorf("the page does not show %q", words)
				}
			}
		})
	}

	if testenv.Update() {
		b.show(t, specs["bank"])
		run(t, b, chromedp.EmulateViewport(1120, 1045))
		picture := run(t, b, chromedp.CaptureScreenshot())
		if err := os.WriteFile(filepath.Join(testenv.Root(t), "docs", "review.png"), picture, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
