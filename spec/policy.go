package spec

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"disclosegen/templates/guard"
)

// Policy returns the spec as the tables that the runtime reads. Rows keep the
// model's order; Stages starts with Always, and Factors with a blank row.
func (s *Spec) Policy() *guard.Policy {
	p := s.callPolicy()
	p.Name, p.Idle = s.Name, s.Idle
	p.Attempts, p.Sends, p.LockLasts = s.Lockout.Attempts, s.Lockout.Sends, s.Lockout.Lasts
	p.Script = scriptOf(s.Script)
	p.Words = guard.Words{
		Yes: s.Words.Yes, No: s.Words.No, And: s.Words.And, None: s.Words.None,
		DecimalMark: s.Words.DecimalMark, GroupMark: s.Words.GroupMark,
		Date: s.Words.Date, Months: s.Words.Months, Reference: s.Words.Reference,
	}
	l := lowering{s, make(map[*Record]guard.RecordID, len(s.Records))}
	for i, r := range s.Records {
		l.records[r] = guard.RecordID(i)
	}
	for i, f := range s.Factors {
		if to := f.SentTo; to != nil {
			p.Factors[i+1].SentTo = &guard.Destination{Record: l.records[to.Record], CoolingOff: to.CoolingOff}
		}
	}
	p.Fields = rowsOf(s.Fields, l.field)
	p.Responses = rowsOf(s.Responses, l.response)
	p.Records = rowsOf(s.Records, l.record)
	p.Actions = rowsOf(s.Actions, l.action)

	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode(p) // plain data, written to a hash, cannot fail
	p.Fingerprint = hex.EncodeToString(digest.Sum(nil)[:8])
	return p
}

// callPolicy is the part of the tables that decides what a call can reach.
func (s *Spec) callPolicy() *guard.Policy {
	p := &guard.Policy{
		Tiers:   namesOf(s.Tiers),
		Stages:  []guard.StageRow{{Name: always}},
		Factors: []guard.FactorRow{{}},
	}
	if name := s.NameField(); name != nil {
		p.CallerName = name.Name
	}
	for _, stage := range s.Stages {
		row := guard.StageRow{
			Name: stage.Name,
			On:   guard.Trigger(slices.Index(guard.TriggerNames, string(stage.On))),
			Say:  stage.Say.String(),
		}
		if stage.Tier != nil {
			row.Tier = s.tierOf(stage.Tier)
		}
		p.Stages = append(p.Stages, row)
	}
	for _, f := range s.Factors {
		p.Factors = append(p.Factors, guard.FactorRow{
			Name: f.Name, Grants: s.tierOf(f.Grants), Needs: s.tierOf(f.Needs),
			Ask: f.Ask.String(), Digits: f.Digits, Sent: f.Sent, PerAction: f.PerAction,
		})
	}
	return p
}

func (s *Spec) tierOf(t *Tier) guard.Tier {
	if t == nil || t == s.NeverTier {
		return guard.Never
	}
	return guard.Tier(t.Rank)
}

func (s *Spec) stageOf(stage *Stage) guard.Stage {
	if stage == s.Never {
		return guard.Never
	}
	return guard.Stage(stage.Rank)
}

func scriptOf(lines map[Line]Text) guard.Script {
	script := guard.Script{}
	for id, name := range guard.LineNames {
		if text := lines[Line(name)]; !text.IsZero() {
			script[guard.LineID(id)] = text.String()
		}
	}
	return script
}

func rowsOf[T, Row any](things []T, row func(T) Row) []Row {
	rows := make([]Row, len(things))
	for i, thing := range things {
		rows[i] = row(thing)
	}
	return rows
}

type lowering struct {
	*Spec
	records map[*Record]guard.RecordID
}

func (l lowering) field(f *Field) guard.FieldRow {
	return guard.FieldRow{Name: f.Name, Speak: l.stageOf(f.Speak), Memory: l.stageOf(f.Memory), Masked: f.Masked, Values: f.Values}
}

func (l lowering) response(r *Response) guard.ResponseRow {
	return guard.ResponseRow{Name: r.Name, Stage: l.stageOf(r.Stage), Text: r.Text.String(), Otherwise: r.Otherwise.String()}
}

func (lowering) record(r *Record) guard.RecordRow {
	return guard.RecordRow{
		Name:   r.Name,
		OnFile: r.OnFile,
		Parts:  rowsOf(r.Parts, func(p *Part) guard.PartRow { return guard.PartRow{Name: p.Name, Match: p.Match} }),
	}
}

func (l lowering) action(a *Action) guard.ActionRow {
	row := guard.ActionRow{
		Name:    a.Name,
		Tier:    l.tierOf(a.Tier),
		OncePer: a.OncePer,
		Inputs:  rowsOf(a.Inputs, l.input),
		When:    rowsOf(a.When, func(w *When) guard.WhenRow { return l.when(a, w) }),
		Returns: namesOf(a.Returns),
		Say:     scriptOf(a.Say),
		Declines: rowsOf(a.Declines, func(d *Decline) guard.DeclineRow {
			return guard.DeclineRow{Name: guard.Decline(d.Name), Say: d.Say.String()}
		}),
	}
	if a.Irreversible {
		row.Say[guard.LineID(slices.Index(guard.LineNames, string(LineReadBack)))] = l.LineOf(a, LineReadBack).String()
	}
	return row
}

func (l lowering) input(in *Input) guard.InputRow {
	row := guard.InputRow{Name: in.Name, Optional: in.Optional, Values: in.Values, Min: in.Min, Max: in.Max}
	if in.Record == nil {
		row.Type = guard.Kind(slices.Index(guard.KindNames, string(in.Type)))
		return row
	}
	row.Type, row.Record = guard.Kind(slices.Index(guard.KindNames, "record")), l.records[in.Record]
	row.OnFile, row.Stated, row.Unknown = l.rowTier(in.OnFile), l.rowTier(in.Stated), l.rowTier(in.Unknown)
	if in.OnFile != nil {
		row.CoolingOff = in.OnFile.CoolingOff
	}
	return row
}

func (l lowering) rowTier(row *Row) guard.Tier {
	if row == nil {
		return guard.Never
	}
	return l.tierOf(row.Tier)
}

func (l lowering) when(a *Action, w *When) guard.WhenRow {
	row := guard.WhenRow{Name: w.Name, Tier: l.tierOf(w.Tier)}
	switch {
	case w.Input != nil:
		row.Input, row.Above = slices.Index(a.Inputs, w.Input), w.Above
	case w.Field != nil:
		row.Field, row.Is = w.Field.Name, w.Is
	default:
		row.Changed, row.Within = l.records[w.Changed], w.Within
	}
	return row
}
