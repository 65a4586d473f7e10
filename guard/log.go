package guard

import (
	"context"
	"log/slog"

	"disclosegen/guard/ledger"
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

// log records a decision. Its arguments are names from the spec, never values.
func (c *Call) log(ctx context.Context, event, subject string, result Result, rule string) {
	if !c.logger.Enabled(ctx, slog.LevelInfo) {
		return
	}
	c.logger.LogAttrs(ctx, slog.LevelInfo, "disclosure decision",
		slog.String("policy", c.policy.Fingerprint),
		slog.String("call", c.id),
		slog.String("request", RequestID(ctx)),
		slog.String("event", event),
		slog.String("subject", subject),
		slog.String("result", string(result)),
		slog.String("rule", rule),
		slog.String("stage", c.policy.StageName(c.Stage())),
		slog.String("tier", c.policy.TierName(c.state.Tier)),
		slog.Bool("closed", c.state.Closed()),
	)
}

// logRun comes before the backend acts, so that a run can be traced even if this process dies.
func (c *Call) logRun(ctx context.Context, run *ledger.Run) {
	c.logger.LogAttrs(ctx, slog.LevelInfo, "disclosure run",
		slog.String("policy", c.policy.Fingerprint),
		slog.String("call", c.id),
		slog.String("request", RequestID(ctx)),
		slog.String("action", run.Action),
		slog.String("key", run.Key),
	)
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
