package diff

import (
	"cmp"
	"slices"

	"disclosegen/guard/policy"
)

// compareUnits looks at what amounts and days are measured in. The limits read the same, but mean something else.
func (c *comparison) compareUnits() {
	if now, was := c.more.Currency, c.less.Currency; now != was && now != "" && was != "" {
		c.reportProtection("currency", "each amount and limit is in %s, where it was in %s", now, was)
	}
	// A spec that named no zone went by whichever day its server had.
	if now, was := cmp.Or(c.more.TimeZone, "UTC"), c.less.TimeZone; now != was && was != "" && slices.ContainsFunc(c.more.Actions, countsFromToday) {
		c.reportProtection("time_zone", "a limit that counts from today goes by the day in %s, where it went by %s", now, was)
	}
}

func countsFromToday(a *policy.Action) bool {
	return slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
		return slices.ContainsFunc(boundsOf(in), func(b *policy.Bound) bool { return b.Field == "" })
	})
}
