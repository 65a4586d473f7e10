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
	p.Note(kind, time.Since(start))
}

// Note notes how long some work took.
func (p *Pace) Note(kind string, took time.Duration) { p.last.Store(kind, took) }

// Mimic waits as long as that kind of work last took, less what has been spent already.
func (p *Pace) Mimic(ctx context.Context, kind string, spent time.Duration) {
	last, _ := p.last.Load(kind)
	if took, _ := last.(time.Duration); took-spent >= shortestWait {
		ctx, cancel := context.WithTimeout(ctx, took-spent)
		defer cancel()
		<-ctx.Done()
	}
}
