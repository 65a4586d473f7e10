package decode

import (
	"regexp"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
)

func (d *decoder) readTiers(v *value) {
	items := d.distinct(v, maxTiers, `["none", "verified"]`)
	d.tiers = table{what: "tier", partial: len(items) < 2 || len(items) < len(v.Items)}
	for i, item := range items {
		d.Tiers = append(d.Tiers, d.name(item))
		d.tiers.add(item.Text, i)
		if item.Text == never || item.Text == always {
			d.reachUnread = true
			d.report(spec.RuleNameClash, item.Pos, "a tier cannot be called %q, which is a reserved word; rename it", item.Text)
		}
	}
	if len(items) == 1 && len(v.Items) == 1 {
		d.report(spec.RuleSchema, v.Pos, `tiers has only one entry; list the tier at which every call starts, then at least one that a factor grants, such as ["none", "verified"]`)
	}
}

// readStages returns the block of each stage, for finishStage.
func (d *decoder) readStages(v *value) (blocks []block) {
	d.Stages, d.stages = []*policy.Stage{{Name: always}}, table{what: "stage"}
	d.stages.add(always, int(policy.Always))
	for _, item := range d.list(v, maxTiers, `[{name: "verified", on: "verification", tier: "verified"}]`) {
		stage := &policy.Stage{}
		b := d.read(item, stage, "say", "notice", "unless")
		stage.Name = d.name(b.need("name", `what fields will call it, such as name: "verified"`))
		b.need("on", `how a call reaches it: on: "lookup", "confirmation" or "verification"`)
		if stage.On == policy.OnVerification {
			stage.Tier = d.tier(b.need("tier", "the tier that a call must hold to reach it"))
		}
		d.reachUnread = d.reachUnread || stage.Tier == spec.Unreadable || b.unsure && !b.has("tier")
		d.stages.partial = d.stages.partial || stage.On == ""
		switch {
		case stage.Name == "":
			d.stages.partial = true
		case stage.Name == always || stage.Name == never:
			d.stages.partial = true
			d.report(spec.RuleNameClash, b.Pos, "a stage cannot be called %q, which is a reserved word; rename it", stage.Name)
		case d.stages.has(stage.Name):
			d.stages.partial = true
			d.report(spec.RuleNameClash, b.Pos, "two stages are called %s; rename one", prose.Quote(stage.Name))
		default:
			d.stages.add(stage.Name, len(d.Stages))
		}
		d.Stages, blocks = append(d.Stages, stage), append(blocks, b)
	}
	if v != nil && v.Kind == cueload.List && len(blocks) == 0 {
		d.report(spec.RuleStageOrder, v.Pos, `stages is empty; list at least one, such as {name: "verified", on: "verification", tier: ...}`)
	}
	d.stages.add(never, policy.Never)
	d.stages.partial = d.stages.partial || len(blocks) == 0
	return blocks
}

// finishStage reads the keys that can name fields and records.
func (d *decoder) finishStage(stage *policy.Stage, b block) {
	stage.Say, stage.Notice = d.text(b.Member("say"), scope{}), d.text(b.Member("notice"), scope{})
	if stage.On == policy.OnLookup {
		stage.Unless = d.unless(b.Member("unless"))
	} else if stage.On != "" {
		b.forbid("only a lookup stage takes one; to bar a way of reaching this stage, put it on the factor", "unless")
	}
}

func (d *decoder) readHandoff(v *value) {
	if v != nil {
		d.Handoff = &policy.Handoff{Say: policy.Text(d.Words.PuttingThrough)}
		b := d.read(v, d.Handoff, "to")
		d.Handoff.To = d.transferTarget(b.need("to", `where the call goes, such as to: "tel:+15550199"`))
		if d.Handoff.Skill != "" && !skillID.MatchString(d.Handoff.Skill) {
			d.mismatch(b.Member("skill"), `the ID of a Rasa skill, such as "transfer_to_human"`)
		}
	}
}

func (d *decoder) transferTarget(v *value) string {
	to := d.plain(v)
	if to != "" && !telOrSIP.MatchString(to) {
		d.mismatch(v, `a tel: or sip: address with no spaces, such as "tel:+15550199"`)
	}
	return to
}

var (
	telOrSIP = regexp.MustCompile(`^(tel:\+?[0-9][-.()0-9]*(;\S+)?|sips?:\S+)$`)
	skillID  = regexp.MustCompile(`^[A-Za-z0-9_][-A-Za-z0-9_]*$`)
)

func (d *decoder) readFactors(v *value) {
	var withoutNeeds []*policy.Factor
	for _, item := range d.entries(v, maxTiers) {
		f := &policy.Factor{Name: item.Key, Grants: spec.Unreadable}
		b := d.read(item, f, "sent_to", "any", "of", "unless")
		b.need("grants", "the tier that a right answer earns")
		d.readAnswers(f, b)
		f.Unless = d.unless(b.Member("unless"))
		if b.has("sent_to") {
			if b.has("sent") && !b.unreadableFlag("sent") && !f.Sent {
				b.forbid("the factor has sent: false; remove one of the two", "sent_to")
			}
			f.Sent, f.SentTo = true, &policy.Destination{}
			to := d.read(b.Member("sent_to"), f.SentTo, "record")
			f.SentTo.Record = d.resolveName(d.records, to.need("record", "the kind of record to which the code goes"))
		}
		if f.Sent && !b.has("needs") {
			withoutNeeds = append(withoutNeeds, f)
		}
		d.reachUnread = d.reachUnread || b.unsure || f.Grants == spec.Unreadable || f.Needs == spec.Unreadable
		d.Factors = append(d.Factors, f)
	}
	d.reachUnread = d.reachUnread || d.tiers.partial || d.root.unreadable("factors")
	// By default a sent code comes after the best weaker factor, because it may go
	// to the very phone that the wrong person is holding.
	for _, f := range withoutNeeds {
		for _, other := range d.Factors {
			if !other.PerAction && other.Grants < f.Grants {
				f.Needs = max(f.Needs, other.Grants)
			}
		}
	}
}
