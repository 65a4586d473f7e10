package lockout

import (
	"maps"
	"time"
)

const (
	// MaxIdentifiers is how many identifiers one number may try within NumberWindow
	// without passing a factor for them.
	MaxIdentifiers = 10
	// NumberWindow is how long a tried identifier counts against a number.
	NumberWindow = time.Hour
)

// Tried holds when a calling number first tried each identifier, in Unix seconds.
type Tried map[string]int64

// Try counts an identifier, unless the number has tried too many others. It counts
// whether or not the identifier exists, or reaching the cap would show which do.
func (t *Tried) Try(identifier string, now time.Time) (counted bool) {
	maps.DeleteFunc(*t, func(_ string, at int64) bool { return !now.Before(time.Unix(at, 0).Add(NumberWindow)) })
	if _, again := (*t)[identifier]; again || len(*t) >= MaxIdentifiers {
		return again
	}
	if *t == nil {
		*t = Tried{}
	}
	(*t)[identifier] = now.Unix()
	return true
}
