package main

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"disclosegen/guard/evidence"
	"disclosegen/guard/store"
	"disclosegen/internal/audit"
	"disclosegen/internal/prose"
	"disclosegen/internal/report"
)

// auditFlags say what an audit shows.
type auditFlags struct {
	customer, call, since, html pathFlag
	unheard, pending, printKey  bool
}

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit SPEC LOG...",
		Short: "Check decision logs against the spec, and sum up their calls",
		Long: `Audit checks that each release and action in the logs was allowed by SPEC, and
that no entry was changed or removed. It exits 1 if not. It needs no database.
Logs may come from several replicas, in any order; "-" is standard input.

  DISCLOSURE_AUDIT_KEY  the key that signs the log; several go between commas
  DISCLOSURE_STORE_KEY  will do in its place; --print-key derives the one from the other`,
		Example: `  disclosegen audit disclosure.cue gate-*.log
  disclosegen audit disclosure.cue gate-*.log --customer c-0001
  disclosegen audit disclosure.cue gate-*.log --html march.html`,
		ValidArgsFunction: completeSpecs(1),
	}
	var f auditFlags
	cmd.Flags().Var(&f.customer, "customer", "tell the calls about the customer with this backend `KEY`")
	cmd.Flags().Var(&f.call, "call", "tell the call with this `ID`")
	cmd.Flags().BoolVar(&f.unheard, "unheard", false, "list the calls in which a notice was due and not heard")
	cmd.Flags().BoolVar(&f.pending, "pending", false, "list the requests whose outcome is still unknown")
	cmd.Flags().Var(&f.since, "since", "leave out the calls that began before this `DATE`, in UTC, such as 2030-03-01")
	cmd.Flags().Var(&f.html, "html", "also write the audit as one page, in `FILE`")
	cmd.Flags().BoolVar(&f.printKey, "print-key", false, "print the audit key of DISCLOSURE_STORE_KEY, and do nothing else")
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if f.printKey {
			return printAuditKey(cmd.OutOrStdout())
		}
		if err := arguments(2, max(2, len(args)))(cmd, args); err != nil {
			return err
		}
		if err := checkPagePath(string(f.html)); err != nil {
			return usageError(cmd, err)
		}
		r, err := runAudit(cmd, args[0], args[1:], f)
		if err != nil {
			return err
		}
		if f.html != "" {
			if err := writeAuditPage(string(f.html), r); err != nil {
				return err
			}
		}
		return printAudit(cmd.OutOrStdout(), format.Format, r, f)
	}
	return cmd
}

func runAudit(cmd *cobra.Command, specPath string, paths []string, f auditFlags) (_ *audit.Report, err error) {
	opts := audit.Options{Customer: string(f.customer), Call: string(f.call), AllUnheard: f.unheard, Progress: progress(cmd.ErrOrStderr())}
	if f.since != "" {
		if opts.Since, err = time.Parse(time.DateOnly, string(f.since)); err != nil {
			return nil, usageError(cmd, errors.New("--since takes a date, such as 2030-03-01"))
		}
	}
	if opts.Keys, err = auditKeys(); err != nil {
		return nil, err
	}
	p, err := loadPolicy(cmd, specPath)
	if err != nil {
		return nil, err
	}
	logs := make([]audit.Log, len(paths))
	for i, path := range paths {
		logs[i] = audit.Log{Name: path, Reader: cmd.InOrStdin()}
		if path == "-" {
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		logs[i].Reader = file
	}
	return audit.Run(p, logs, opts)
}

// progress tells of a long audit every few seconds, and says nothing of a short one.
func progress(w io.Writer) func(lines, calls int) {
	last := time.Now()
	return func(lines, calls int) {
		if time.Since(last) >= 3*time.Second {
			last = time.Now()
			fmt.Fprintf(w, "read %s, and checked %s so far\n", prose.Count(lines, "line"), prose.Count(calls, "call"))
		}
	}
}

func printAuditKey(w io.Writer) error {
	key, err := keyIn(storeKeyVariable)
	if err == nil {
		_, err = fmt.Fprintln(w, hex.EncodeToString(store.AuditKey(key)))
	}
	return err
}

func auditKeys() (keys []*evidence.Key, _ error) {
	for text := range strings.FieldsSeq(strings.ReplaceAll(os.Getenv("DISCLOSURE_AUDIT_KEY"), ",", " ")) {
		secret, err := hex.DecodeString(text)
		if err != nil {
			return nil, errors.New("DISCLOSURE_AUDIT_KEY is not an audit key; 'disclosegen audit --print-key' prints one")
		}
		keys = append(keys, evidence.NewKey(secret))
	}
	if key, err := keyIn(storeKeyVariable); err == nil {
		keys = append(keys, evidence.NewKey(store.AuditKey(key)))
	}
	if keys == nil {
		return nil, errors.New("set DISCLOSURE_AUDIT_KEY; whoever holds the gate's DISCLOSURE_STORE_KEY gets it from 'disclosegen audit --print-key'")
	}
	return keys, nil
}

// checkPagePath keeps the page from replacing a log, as it would after "--html gate-*.log".
func checkPagePath(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Size() > 0 && !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("--html would replace %s; give it a name that is new, or ends in .html", path)
	}
	return nil
}

func writeAuditPage(path string, r *audit.Report) error {
	page, err := r.Page()
	if err != nil {
		return err
	}
	return os.WriteFile(path, page, 0o644)
}

func printAudit(w io.Writer, format report.Format, r *audit.Report, f auditFlags) error {
	if format == report.JSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(r); err != nil {
			return err
		}
		return conclude(io.Discard, report.Text, r.Findings)
	}
	var blocks []string
	for _, story := range r.Stories {
		blocks = append(blocks, story.Text())
	}
	if len(r.Stories) == 0 && f.customer+f.call != "" {
		blocks = append(blocks, "These logs have no such call.\n")
	}
	if f.unheard {
		blocks = append(blocks, r.UnheardList().Text())
	}
	if f.pending {
		blocks = append(blocks, r.PendingList().Text())
	}
	if blocks == nil {
		for _, section := range r.Summary() {
			blocks = append(blocks, section.Text())
		}
	}
	blocks = append(blocks, report.OneLine(r.Heading())+"\n"+r.Verdict()+"\n")
	if _, err := io.WriteString(w, strings.Join(blocks, "\n")); err != nil {
		return err
	}
	return conclude(w, format, r.Findings)
}
