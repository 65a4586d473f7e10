package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"disclosegen/guard"
	"disclosegen/guard/value"
	"disclosegen/internal/database"
)

func adminCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "admin SPEC (show | unlock | settle | erase) CUSTOMER [KEY]",
		Short: "Show, unlock, settle or erase what is stored about a customer",
		Long: `Admin works on the database of a gate, which may be running. CUSTOMER is your
backend's own key for them. It needs the gate's DISCLOSURE_STORE_KEY.

  show    prints their lock, and each request whose outcome is not known
  unlock  clears their wrong answers and unanswered codes
  settle  records what became of the request with this KEY
  erase   removes their lock and their ledger, so recent requests can run again`,
		Example: `  disclosegen admin disclosure.cue show c-0001
  disclosegen admin disclosure.cue settle c-0001 KEY --done NB-1001`,
		Args:              arguments(3, 4),
		ValidArgsFunction: completeSpecs(1),
	}
	source := addDBFlag(cmd)
	reference := cmd.Flags().String("done", "", "settle: it was done, under this `REFERENCE`")
	notDone := cmd.Flags().Bool("not-done", false, "settle: it was not done, so it may be asked for again")
	cmd.MarkFlagsMutuallyExclusive("done", "not-done")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, verb, customer := cmd.Context(), args[1], args[2]
		change, known := map[string]func(*guard.Service, context.Context, string) error{
			"show":   nil,
			"unlock": (*guard.Service).Unlock,
			"erase":  (*guard.Service).Erase,
			"settle": func(s *guard.Service, ctx context.Context, customer string) error {
				return s.Settle(ctx, customer, args[3], *reference)
			},
		}[verb]
		hasKey, hasOutcome := len(args) == 4, *notDone || !value.Blank(*reference)
		if !known {
			return usageError(cmd, fmt.Errorf("%q is not show, unlock, settle or erase", verb))
		} else if settles := verb == "settle"; hasKey != settles || hasOutcome != settles {
			return usageError(cmd, errors.New("settle, and nothing else, takes a KEY and either --done REFERENCE or --not-done"))
		}
		p, err := loadPolicy(cmd, args[0])
		if err != nil {
			return err
		}
		db, err := database.OpenUsed(ctx, source(p), p.Name)
		if err != nil {
			return err
		}
		defer db.Close()
		var unused struct{ guard.Backend } // these four ask no backend
		service, err := newService(ctx, p, unused, guard.Options{Store: db, Logger: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))})
		if err != nil {
			return err
		}
		if change != nil {
			return change(service, ctx, customer)
		}
		report, err := service.Show(ctx, customer)
		if err == nil {
			printReport(cmd.OutOrStdout(), report)
		}
		return err
	}
	return cmd
}

func printReport(w io.Writer, r guard.Report) {
	switch {
	case !r.Locked:
		fmt.Fprintln(w, "not locked")
	case r.LockedUntil.IsZero():
		fmt.Fprintln(w, "locked until an operator unlocks them")
	default:
		fmt.Fprintln(w, "locked until", r.LockedUntil.UTC().Format(time.RFC3339))
	}
	if len(r.Pending) == 0 {
		fmt.Fprintln(w, "nothing pending")
	}
	for _, p := range r.Pending {
		fmt.Fprintf(w, "pending since %s: %s, key %s\n", p.Since.UTC().Format(time.RFC3339), p.Action, p.Key)
	}
}
