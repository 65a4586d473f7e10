package audit

import (
	"slices"

	"disclosegen/guard/evidence"
)

// readBack is how much of one request's read-back the caller has heard.
type readBack struct {
	worded int // The number of the entry that last worded it.
	// played has an item for each of its lines, last first. After a barge-in the agent says only
	// the last lines again, so a line is known by its distance from the end.
	played   []bool
	distance map[string]int // By the ID of each saying of a line.
	approved bool
}

// say notes that an entry says one of the read-back's lines.
func (r *readBack) say(e *evidence.Entry, line evidence.Step) {
	later := 0
	for _, s := range e.Steps[slices.Index(e.Steps, line)+1:] {
		if isReadBack(s) {
			later++
		}
	}
	if r.worded == e.N { // New words have been heard by nobody.
		r.worded, r.played, r.distance = 0, make([]bool, later+1), nil
	}
	r.distance = with(r.distance, line.ID, later)
}

func (r *readBack) play(id string) {
	if distance, said := r.distance[id]; said && distance < len(r.played) {
		r.played[distance] = true
	}
}

func (r *readBack) heard() bool { return len(r.played) > 0 && !slices.Contains(r.played, false) }
