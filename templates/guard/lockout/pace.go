package lockout

import (
	"context"
	"sync"
	"time"
)

// Pace makes a check that is skipped take as long as the last one that was made, so
// that the time does not show whether a customer exists or is locked.
type Pace struct {
	last sync.Map // of time.Duration, by kind of work
}

// shortestWait is about what a timer can keep to.
const shortestWait = time.Millisecond

// Time does the work, and notes how long it took.
func (p *Pace) Time(kind string, work func()) {
	start := time.Now()
	work()
	p.last.Store(kind, time.Since(start))
}

// Mimic waits as long as that kind of work last took.
func (p *Pace) Mimic(ctx context.Context, kind string) {
	last, _ := p.last.Load(kind)
	if took, _ := last.(time.Duration); took >= shortestWait {
		ctx, cancel := context.WithTimeout(ctx, took)
		defer cancel()
		<-ctx.Done()
	}
}
