package spec

import (
	"cmp"
	"time"

	"disclosegen/spec/internal/cueload"
	"disclosegen/spec/internal/finding"
)

func (d *decoder) readLockout(v *value) {
	b := d.block(v, lockoutKeys)
	d.spec.Lockout = Lockout{
		Pos:      cmp.Or(b.Pos, d.spec.Pos),
		Attempts: cmp.Or(d.count(b.Member("attempts"), maxAttempts), 3),
		Sends:    cmp.Or(d.count(b.Member("sends"), maxAttempts), 3),
		Lasts:    cmp.Or(d.duration(b.Member("lasts")), 30*time.Minute),
	}
}

func (d *decoder) readTiers(v *value) {
	s := d.spec
	items := d.distinct(v, maxTiers, `["none", "verified"]`)
	for _, item := range items {
		s.Tiers = append(s.Tiers, &Tier{newNode(d.name(item), item.Pos), len(s.Tiers)})
		if item.Text == never || item.Text == always {
			d.callUnsure = true
			d.report(ruleNameClash, item.Pos, "a tier cannot be called %q, which is a reserved word; rename it", item.Text)
		}
	}
	s.NeverTier = &Tier{newNode(never, s.Pos), len(s.Tiers)}
	d.tiers = newTable("tier", s.Tiers)
	d.tiers.partial = d.tiers.partial || len(items) < 2 || len(items) < len(v.Items)
	if len(items) == 1 && len(v.Items) == 1 {
		d.report(ruleSchema, v.Pos, `tiers has only one entry; list the tier at which every call starts, then at least one that a factor grants, such as ["none", "verified"]`)
	}
}

// readStages returns the block of each stage, whose say must wait for the fields.
func (d *decoder) readStages(v *value) []block {
	s := d.spec
	s.Always = &Stage{Node: newNode(always, s.Pos)}
	d.stages = newTable("stage", []*Stage{s.Always})
	var blocks []block
	for _, item := range d.list(v, maxTiers, `[{name: "verified", on: "verification", tier: "verified"}]`) {
		b := d.block(item, stageKeys)
		stage := &Stage{
			Node: d.node(d.name(b.need("name", `what fields will call it, such as name: "verified"`)), b),
			Rank: len(s.Stages) + 1,
			On: Trigger(d.oneOf(b.need("on", `how a call reaches it: on: "lookup", "confirmation" or "verification"`),
				string(OnLookup), string(OnConfirmation), string(OnVerification))),
			Tier: d.tier(b.Member("tier")),
		}
		if stage.On == OnVerification {
			b.need("tier", "the tier that a call must hold to reach it")
		}
		d.callUnsure = d.callUnsure || stage.Tier == nil && (b.unsure || b.has("tier") || stage.On == OnVerification)
		d.stages.partial = d.stages.partial || stage.On == ""
		switch {
		case stage.Name == "":
			d.stages.partial = true
		case stage.Name == always || stage.Name == never:
			d.stages.partial = true
			d.report(ruleNameClash, stage.Pos, "a stage cannot be called %q, which is a reserved word; rename it", stage.Name)
		case d.stages.byName[stage.Name] != nil:
			d.stages.partial = true
			d.report(ruleNameClash, stage.Pos, "two stages are called %s; rename one", finding.Quote(stage.Name))
		default:
			d.stages.add(stage)
		}
		s.Stages, blocks = append(s.Stages, stage), append(blocks, b)
	}
	if v != nil && v.Kind == cueload.List && len(s.Stages) == 0 {
		d.report(ruleStageOrder, v.Pos, `stages is empty; list at least one, such as {name: "verified", on: "verification", tier: ...}`)
	}
	s.Never = &Stage{Node: newNode(never, s.Pos), Rank: len(s.Stages) + 1}
	d.stages.add(s.Never)
	d.stages.partial = d.stages.partial || len(s.Stages) == 0
	return blocks
}

func (d *decoder) readFactors(v *value) {
	s := d.spec
	var defaulted []*Factor
	for _, item := range d.entries(v, maxTiers) {
		b := d.block(item, factorKeys)
		f := &Factor{
			Node:      d.node(item.Key, b),
			Grants:    d.tier(b.need("grants", "the tier that a right answer earns")),
			Needs:     d.tier(b.Member("needs")),
			Ask:       d.text(b.need("ask", `the question, such as ask: "What is your passphrase?"`), scope{}),
			Digits:    d.count(b.Member("digits"), maxKeypad),
			Sent:      d.flag(b.Member("sent")) || b.has("sent_to"),
			PerAction: d.flag(b.Member("per_action")),
		}
		if b.has("sent_to") {
			to := d.block(b.Member("sent_to"), sentToKeys)
			f.SentTo = &Destination{
				Pos:        to.Pos,
				Record:     resolve(d, d.records, to.need("record", "the kind of record to which the code goes")),
				CoolingOff: d.duration(to.Member("cooling_off")),
			}
			if sent := b.Member("sent"); sent != nil && sent.Kind == cueload.Bool && !d.flag(sent) {
				b.forbid("the factor has sent: false; remove one of the two", "sent_to")
			}
		}
		if !b.has("needs") && f.Grants != nil {
			defaulted = append(defaulted, f)
		}
		d.callUnsure = d.callUnsure || b.unsure || f.Grants == nil || f.Needs == nil && b.has("needs")
		s.Factors = append(s.Factors, f)
	}
	d.callUnsure = d.callUnsure || d.tiers.partial || d.root.unreadable("factors")
	for _, f := range defaulted {
		f.Needs = s.defaultNeeds(f)
	}
}

// defaultNeeds puts a sent code behind the best weaker factor, because the code
// may go to the very phone that the wrong person is holding.
func (s *Spec) defaultNeeds(f *Factor) *Tier {
	needs := s.Tiers[0]
	for _, other := range s.Factors {
		if f.Sent && !other.PerAction && below(needs, other.Grants) && below(other.Grants, f.Grants) {
			needs = other.Grants
		}
	}
	return needs
}
