package policy

import (
	"time"
	_ "time/tzdata" // A container often has no zoneinfo of its own.
)

// Location returns the spec's time zone, which is UTC if it names none. The server's own zone is never used.
func (p *Policy) Location() *time.Location { return p.indexed().location }

// loadLocation panics on an unknown zone, which vet refuses.
func loadLocation(name string) *time.Location {
	location, err := time.LoadLocation(name)
	if err != nil {
		panic(err)
	}
	return location
}
