package talk

import (
	"sync"
	"time"
)

// recentWords holds a turn that may have a passphrase in it while the model reads it, so that
// the passphrase alone can be taken out. It is in this process only, since no store may hold a
// whole secret. An agent that may reach another replica sends the words again with its tools.
type recentWords struct {
	byCall sync.Map // of *string
}

const wordsKeptFor = time.Minute

func (r *recentWords) keep(call, words string, wanted bool) {
	if wanted {
		r.byCall.Store(call, &words)
		time.AfterFunc(wordsKeptFor, func() { r.byCall.CompareAndDelete(call, &words) })
	}
}

// take returns the words that the agent sent, or else those that were kept.
func (r *recentWords) take(call, sent string) string {
	if kept, ok := r.byCall.LoadAndDelete(call); ok && sent == "" {
		return *kept.(*string)
	}
	return sent
}
