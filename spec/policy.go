package spec

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"disclosegen/templates/guard/policy"
)

// Policy returns the spec as the runtime reads it.
func (s *Spec) Policy() *policy.Policy {
	p := s.callPolicy()
	p.Name, p.Idle, p.Service, p.Language, p.Notes = s.Name, s.Idle, s.Service, s.Language, s.notes()
	p.Lockout = policy.Lockout{Attempts: s.Lockout.Attempts, Sends: s.Lockout.Sends, Lasts: s.Lockout.Lasts}
	p.Script = scriptOf(s.Script)
	w := s.Words
	p.Words = policy.Words{
		Yes: w.Yes, No: w.No, And: w.And, None: w.None, DecimalMark: w.DecimalMark, GroupMark: w.GroupMark,
		Date: policy.Text(w.Date), Months: w.Months, Reference: policy.Text(w.Reference), OnFile: w.OnFile,
		AnythingElse: w.AnythingElse, Cancelled: w.Cancelled, StillThere: w.StillThere, CannotHelp: w.CannotHelp, Resume: w.Resume, Goodbye: w.Goodbye,
	}
	for i, f := range s.Factors {
		if to := f.SentTo; to != nil {
			p.Factors[i].SentTo = &policy.Destination{Record: to.Record.Name, CoolingOff: to.CoolingOff}
		}
	}
	p.Fields = rowsOf(s.Fields, s.field)
	p.Responses = rowsOf(s.Responses, s.response)
	p.Records = rowsOf(s.Records, record)
	p.Actions = rowsOf(s.Actions, s.action)

	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode(p) // plain data, written to a hash, cannot fail
	p.Fingerprint = hex.EncodeToString(digest.Sum(nil)[:8])
	return p
}

func (n *Node) notes() policy.Notes { return policy.Notes{About: n.About, Why: n.Why, Cites: n.Cites} }

func (t Text) lowered() policy.Text { return policy.Text(t.String()) }

// callPolicy is the part of the tables that decides what a call can reach.
func (s *Spec) callPolicy() *policy.Policy {
	p := &policy.Policy{Tiers: namesOf(s.Tiers), Stages: []*policy.Stage{{Name: always}}}
	if name := s.NameField(); name != nil {
		p.Fields = []*policy.Field{{Name: name.Name, Speak: s.stageOf(name.Speak)}}
	}
	for _, stage := range s.Stages {
		row := &policy.Stage{Name: stage.Name, On: policy.Trigger(stage.On), Say: stage.Say.lowered(), Notes: stage.notes()}
		if stage.Tier != nil {
			row.Tier = s.tierOf(stage.Tier)
		}
		p.Stages = append(p.Stages, row)
	}
	for _, f := range s.Factors {
		p.Factors = append(p.Factors, &policy.Factor{
			Name: f.Name, Grants: s.tierOf(f.Grants), Needs: s.tierOf(f.Needs),
			Ask: f.Ask.lowered(), Digits: f.Digits, Sent: f.Sent, PerAction: f.PerAction, Notes: f.notes(),
		})
	}
	return p
}

func (s *Spec) tierOf(t *Tier) policy.Tier {
	if t == nil || t == s.NeverTier {
		return policy.Never
	}
	return policy.Tier(t.Rank)
}

func (s *Spec) stageOf(stage *Stage) policy.StageID {
	if stage == s.Never {
		return policy.Never
	}
	return policy.StageID(stage.Rank)
}

func scriptOf(lines map[Line]Text) policy.Script {
	script := policy.Script{}
	for line, text := range lines {
		if !text.IsZero() {
			script[policy.Line(line)] = text.lowered()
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

func (s *Spec) field(f *Field) *policy.Field {
	return &policy.Field{Name: f.Name, Type: policy.Type(f.Type), Speak: s.stageOf(f.Speak), Memory: s.stageOf(f.Memory), Masked: f.Masked, Values: f.Values, Notes: f.notes()}
}

func (s *Spec) response(r *Response) *policy.Response {
	return &policy.Response{Name: r.Name, Stage: s.stageOf(r.Stage), Text: r.Text.lowered(), Otherwise: r.Otherwise.lowered(), Rephrase: r.Rephrase, Notes: r.notes()}
}

func record(r *Record) *policy.Record {
	row := &policy.Record{Name: r.Name, OnFile: r.OnFile, Parts: namesOf(r.Parts), Notes: r.notes()}
	for _, part := range r.Parts {
		if part.Match {
			row.Match = append(row.Match, part.Name)
		}
	}
	return row
}

func (s *Spec) action(a *Action) *policy.Action {
	row := &policy.Action{
		Name: a.Name, Tier: s.tierOf(a.Tier), Irreversible: a.Irreversible, OncePer: a.OncePer, Notes: a.notes(),
		Inputs: rowsOf(a.Inputs, s.input),
		When:   rowsOf(a.When, s.when),
		Returns: rowsOf(a.Returns, func(r *Return) *policy.Return {
			return &policy.Return{Name: r.Name, Type: policy.Type(r.Type), Notes: r.notes()}
		}),
		Say: scriptOf(a.Say),
		Declines: rowsOf(a.Declines, func(d *Decline) *policy.Decline {
			return &policy.Decline{Name: d.Name, Say: d.Say.lowered(), Notes: d.notes()}
		}),
	}
	for _, in := range a.Inputs {
		if in.Saved {
			row.Saves = append(row.Saves, in.Name)
		}
	}
	if a.Irreversible {
		row.Say[policy.LineReadBack] = s.LineOf(a, LineReadBack).lowered()
	}
	return row
}

func (s *Spec) input(in *Input) *policy.Input {
	row := &policy.Input{
		Name: in.Name, Ask: in.Ask.lowered(), Optional: in.Optional, Type: policy.Type(in.Type),
		Values: in.Values, Min: in.Min, Max: in.Max, Notes: in.notes(),
	}
	if in.Record != nil {
		row.Record = in.Record.Name
		row.Provenance = policy.Provenance{OnFile: s.row(in.OnFile), Stated: s.row(in.Stated), Unknown: s.row(in.Unknown)}
	}
	return row
}

func (s *Spec) row(row *Row) *policy.Row {
	if row == nil {
		return nil
	}
	return &policy.Row{Tier: s.tierOf(row.Tier), CoolingOff: row.CoolingOff, Notes: row.notes()}
}

func (s *Spec) when(w *When) *policy.When {
	row := &policy.When{Name: w.Name, Tier: s.tierOf(w.Tier), Notes: w.notes()}
	switch {
	case w.Input != nil:
		row.Test = policy.Above{Subject: policy.Subject{Input: w.Input.Name}, Limit: w.Above}
	case w.Field != nil:
		row.Test = policy.Is{Subject: policy.Subject{Field: w.Field.Name}, Value: w.Is}
	default:
		row.Test = policy.Within{Subject: policy.Subject{Changed: w.Changed.Name}, Period: w.Within}
	}
	return row
}
