package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// One call moves between the generated package and serve, and an auditor who has only the audit key reads both logs.
func TestAnAuditorChecksTheLogsOfTwoKindsOfGate(t *testing.T) {
	db := filepath.Join(t.TempDir(), "bank.db")
	generated := startGate(t, db)
	served := startServe(t, db, "--sample", "sample.yml")
	generated.verify("call")
	served.reissue("call", object{"line1": "2 Sample Lane", "city": "Leeds", "postcode": "LS1 1AA"})
	generated.reissue("call", object{"on_file": true})

	printKey := exec.Command(disclosegen(), "audit", "--print-key")
	printKey.Env = environment()
	key := string(must(printKey.Output()))
	audit := func(wantStatus int, args ...string) string {
		t.Helper()
		cmd := with(exec.Command(disclosegen(), append([]string{"audit", "../bank.cue"}, args...)...), "DISCLOSURE_AUDIT_KEY="+key)
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != wantStatus {
			t.Errorf("audit %v exits with %d, want %d:\n%s", args, cmd.ProcessState.ExitCode(), wantStatus, out)
		}
		return string(out)
	}
	says := func(out string, wants ...string) {
		t.Helper()
		for _, want := range wants {
			if !strings.Contains(out, want) {
				t.Errorf("it does not say %q:\n%s", want, out)
			}
		}
	}

	page := filepath.Join(t.TempDir(), "audit.html")
	says(audit(0, served.LogPath, generated.LogPath, "--html", page), "1 call of Northgate Bank", "reissue_card: ok", "every release and action was allowed")
	says(audit(2, "--html", served.LogPath, generated.LogPath), "would replace")
	says(string(must(os.ReadFile(page))), "How far callers got")
	says(audit(0, served.LogPath, generated.LogPath, "--customer", jordanID),
		"answer to the passphrase was right", "needed a further check: the address was not on file", `"order a new card" was done`)
	says(audit(0, served.LogPath, generated.LogPath, "--customer", "nobody"), "no such call")
	says(audit(0, served.LogPath, generated.LogPath, "--pending", "--unheard"), "0 requests whose outcome", "0 calls with a notice")
	says(audit(1, generated.LogPath), "[missing-line]")
	says(audit(2, "no-such.log"), "no-such.log")

	altered := filepath.Join(t.TempDir(), "altered.log")
	if err := os.WriteFile(altered, bytes.Replace(served.Log(), []byte("step_up_required"), []byte("ok"), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	var report struct{ Findings []struct{ Rule, File string } }
	if err := json.Unmarshal([]byte(audit(1, altered, generated.LogPath, "--format", "json")), &report); err != nil {
		t.Fatal(err)
	}
	if first := report.Findings[0]; first.Rule != "changed-line" || first.File != altered {
		t.Errorf("the findings are %v", report.Findings)
	}
}
