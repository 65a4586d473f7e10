package diff

// compareRoles looks at whom a caller may act for. What they can then do shows with each action.
func (c *comparison) compareRoles() {
	for _, role := range c.more.Roles {
		subject := path("roles", role.Name)
		if p := c.across(stageGap{role: role.Name}); p != nil {
			c.report(subject, p, Call{Gain: ActsFor}, "is "+c.now("allowed to do so"))
		}
		heard := map[*pair][]string{}
		for _, f := range c.more.Fields {
			p := c.across(stageGap{speakFor(f, role.Name), speakFor(c.less.Field(f.Name), role.Name), role.Name})
			switch other := c.less.Field(f.Name); {
			case p == nil || !f.InProfile():
			case c.moved(f, other) || !other.Roles.Allow(role.Name):
				c.report(path("fields", f.Name), p, Call{Gain: Hears, Fields: []string{f.Name}}, c.now("hears their %s", f.Name))
			default:
				heard[p] = append(heard[p], f.Name)
			}
		}
		for _, p := range c.pairs {
			if heard[p] != nil {
				c.report(subject, p, Call{Gain: Hears, Fields: heard[p]}, c.now("hears their %s", some(heard[p])))
			}
		}
	}
}
