package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
	"disclosegen/internal/database"
	"disclosegen/internal/prose"
)

// adminOperands says what follows each of admin's verbs.
var adminOperands = map[string][]string{
	"show":   {"CUSTOMER"},
	"unlock": {"CUSTOMER"},
	"settle": {"CUSTOMER", "KEY"},
	"erase":  {"CUSTOMER"},
	"rekey":  {},
}

func adminCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "admin SPEC (show | unlock | settle | erase | rekey) [CUSTOMER] [KEY]",
		Short: "Show or change what is stored about a customer, or change the store key",
		Long: `Admin works on the database of a gate, which may be running. CUSTOMER is your
backend's own key for them. It needs the gate's DISCLOSURE_STORE_KEY.

  show CUSTOMER        prints their lock, and each request whose outcome is not known
  unlock CUSTOMER      clears their wrong answers and unanswered codes
  settle CUSTOMER KEY  records what became of the request with this idempotency key
  erase CUSTOMER       ends their calls, and removes all but what stops a request
                       running twice or passing a limit
  rekey                moves the database from DISCLOSURE_OLD_STORE_KEY to
                       DISCLOSURE_STORE_KEY`,
		Example: `  disclosegen admin disclosure.cue show c-0001
  disclosegen admin disclosure.cue settle c-0001 KEY --done NB-1001`,
		Args:              arguments(2, 4),
		ValidArgsFunction: completeSpecs(1),
	}
	source := addDBFlag(cmd)
	reference := cmd.Flags().String("done", "", "settle: it was done, under this `REFERENCE`")
	notDone := cmd.Flags().Bool("not-done", false, "settle: it was not done, so it may be asked for again")
	cmd.MarkFlagsMutuallyExclusive("done", "not-done")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, verb, operands := cmd.Context(), args[1], args[2:]
		if err := checkAdminUsage(verb, operands, *notDone || !value.Blank(*reference)); err != nil {
			return usageError(cmd, err)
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
		a := admin{policy: p, out: cmd.OutOrStdout(), options: guard.Options{Store: db, Logger: jsonLogger(cmd)}}
		if verb == "rekey" {
			return a.rekey(ctx)
		}
		service, err := a.attach(ctx, storeKeyVariable)
		if err != nil {
			return explainKey(storeKeyVariable, err)
		}
		customer := operands[0]
		switch verb {
		case "show":
			return a.show(ctx, service, customer)
		case "unlock":
			return service.Unlock(ctx, customer)
		case "settle":
			return service.Settle(ctx, customer, operands[1], *reference)
		default:
			return a.erase(ctx, service, customer)
		}
	}
	return cmd
}

func checkAdminUsage(verb string, operands []string, hasOutcome bool) error {
	wanted, known := adminOperands[verb]
	switch {
	case !known:
		return fmt.Errorf("%q is not show, unlock, settle, erase or rekey", verb)
	case hasOutcome != (verb == "settle"):
		return errors.New("settle, and nothing else, takes either --done REFERENCE or --not-done")
	case len(operands) != len(wanted):
		return fmt.Errorf("write it as 'admin SPEC %s'", strings.Join(append([]string{verb}, wanted...), " "))
	}
	return nil
}

// admin is one run of the command.
type admin struct {
	policy  *policy.Policy
	options guard.Options
	out     io.Writer
}

func (a admin) attach(ctx context.Context, keyVariable string) (_ *guard.Service, err error) {
	if a.options.Key, err = keyIn(keyVariable); err != nil {
		return nil, err
	}
	return guard.Attach(ctx, a.policy, a.options)
}

func (a admin) rekey(ctx context.Context) error {
	newKey, err := strongStoreKey()
	if err != nil {
		return err
	}
	service, err := a.attach(ctx, oldStoreKeyVariable)
	if errors.Is(err, store.ErrOtherKey) {
		if _, err := a.attach(ctx, storeKeyVariable); err == nil {
			fmt.Fprintln(a.out, "the database is already under the key in", storeKeyVariable)
			return nil
		}
	}
	if err != nil {
		return explainKey(oldStoreKeyVariable, err)
	}
	if err := service.Rekey(ctx, newKey); err != nil {
		return err
	}
	fmt.Fprintf(a.out, "the database is now under the key in %s; restart every replica with it\n", storeKeyVariable)
	fmt.Fprintln(a.out, "keep the old key for as long as you keep earlier backups and logs")
	return nil
}

func (a admin) show(ctx context.Context, service *guard.Service, customer string) error {
	r, err := service.Show(ctx, customer)
	if err != nil {
		return err
	}
	switch {
	case !r.Locked:
		fmt.Fprintln(a.out, "not locked")
	case r.LockedUntil.IsZero():
		fmt.Fprintln(a.out, "locked until an operator unlocks them")
	default:
		fmt.Fprintln(a.out, "locked until", timestamp(r.LockedUntil))
	}
	for _, p := range r.Pending {
		detail := "key " + p.Key
		if p.Key == "" {
			detail = "which the gate retries for an hour"
		}
		fmt.Fprintf(a.out, "pending since %s: %s, %s\n", timestamp(p.Since), p.Action, detail)
	}
	if r.MayHaveMore {
		fmt.Fprintln(a.out, "unknown: requests that were stored in format 1 cannot be listed, and some may be pending")
	} else if len(r.Pending) == 0 {
		fmt.Fprintln(a.out, "nothing pending")
	}
	return nil
}

func (a admin) erase(ctx context.Context, service *guard.Service, customer string) error {
	e, err := service.Erase(ctx, customer)
	if errors.Is(err, guard.ErrPending) {
		return fmt.Errorf("%w; 'show' lists it, and 'settle' records the outcome of one that has a key", err)
	}
	if err != nil {
		return err
	}
	if !e.Attempts && e.Removed == 0 && e.Kept == 0 {
		fmt.Fprintln(a.out, "found nothing: no attempts, lock or requests are stored under this customer key")
	}
	if e.Attempts {
		fmt.Fprintln(a.out, "removed: their attempts, and any lock")
	}
	if e.Removed > 0 {
		fmt.Fprintln(a.out, "removed:", prose.Count(e.Removed, "request"))
	}
	if e.Kept > 0 {
		fmt.Fprintf(a.out, "remains until %s: of %s, only what stops a repeat or counts towards a limit\n", timestamp(e.KeptUntil), prose.Count(e.Kept, "request"))
	}
	fmt.Fprintf(a.out, "remains until %s: any call of theirs that has no further event; the others end at their next one\n", timestamp(e.CallsUntil))
	if e.MayHaveMore {
		fmt.Fprintln(a.out, "remains: any request stored in format 1, which cannot be found by customer; a finished one expires with its once_per, and a pending one never does")
	}
	fmt.Fprintln(a.out, "remains for as long as you keep them: backups and logs")
	return nil
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
