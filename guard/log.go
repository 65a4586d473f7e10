package guard

import (
	"context"
	"encoding/hex"
	"log/slog"
	"strings"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/guard/ledger"
	"disclosegen/guard/value"
)

type requestKey struct{}

// WithRequestID marks all that is logged under ctx with the ID of one request.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

// RequestID returns the ID that [WithRequestID] gave ctx, or "".
func RequestID(ctx context.Context) string {
	id, _ := ctx.Value(requestKey{}).(string)
	return id
}

// AuditKey returns the key that signs the log, as "disclosegen audit" takes it.
func (s *Service) AuditKey() string { return hex.EncodeToString(s.db.AuditKey()) }

// record signs an entry, and gives it to the logger.
func (s *Service) record(ctx context.Context, entry *evidence.Entry) {
	entry.Policy, entry.At, entry.Request = s.policy.Fingerprint, s.clock().UTC().Truncate(time.Millisecond), RequestID(ctx)
	entry.Call = strings.ToValidUTF8(entry.Call, "\uFFFD") // JSON would do so after it was signed.
	entry.MAC = s.auditKey.MAC(entry)
	s.logger.LogAttrs(ctx, slog.LevelInfo, evidence.Message, slog.Any(evidence.Attr, entry))
}

// recordOutsideCall logs what an operator or a retry has done for a customer.
func (s *Service) recordOutsideCall(ctx context.Context, customer string, steps ...evidence.Step) {
	s.record(ctx, &evidence.Entry{Customer: s.auditKey.Person(customer), Steps: steps})
}

// settled is the step that ends a run: done if it has a reference, and otherwise not done.
func settled(run *ledger.Run, reference string) evidence.Step {
	step := evidence.Step{Kind: evidence.Settle, Name: run.Action, Result: evidence.Done, Key: run.Key}
	if value.Blank(reference) {
		step.Result = evidence.NotDone
	}
	return step
}

// LogFailure records an error that is not returned to anyone.
func (s *Service) LogFailure(ctx context.Context, callID string, err error) {
	s.logger.LogAttrs(ctx, slog.LevelError, "disclosure failure",
		slog.String("policy", s.policy.Fingerprint),
		slog.String("call", callID),
		slog.String("request", RequestID(ctx)),
		slog.String("error", err.Error()),
	)
}
