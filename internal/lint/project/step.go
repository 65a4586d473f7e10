package project

import (
	"cmp"

	"disclosegen/spec"
)

// Block is an ordered block.
type Block struct {
	ID    string
	Steps []*Step
}

// Step is a step of an ordered block. The fields of the other kinds of step are zero.
type Step struct {
	Pos spec.Pos

	Says    Name // the response of an action, or the question of a collect
	Listens bool
	Ends    bool // it listens or hangs up

	Collect    Name
	AlwaysAsks bool

	Tool       Name
	Parameters map[string]Literal

	Sets []Assignment

	Starts  Name // the skill or block of a call or a link
	Returns bool // it is a call

	Instructions *Paragraph
	CompleteWhen Condition

	branches []branch
}

// Assignment is a write to memory in YAML.
type Assignment struct {
	Field Name
	Value Literal
}

type branch struct {
	when Condition
	to   *Step // nil ends the block
}

// Next returns the steps that could follow in the state. Nil stands for the end of the block.
func (s *Step) Next(state State) []*Step {
	var next []*Step
	for _, b := range s.branches {
		if b.when.CanHold(state) {
			next = append(next, b.to)
		}
		if b.when.MustHold(state) {
			break
		}
	}
	return next
}

func (s *Skill) readBlock(id string, n node) {
	for _, tool := range n.get("tools").items() {
		s.readConstraint(cmp.Or(tool.text(), tool.get("name").text()), tool)
	}
	block := &Block{ID: id}
	items := n.get("steps").items()
	byID := map[string]*Step{}
	for _, item := range items {
		step := readStep(item)
		block.Steps = append(block.Steps, step)
		byID[item.get("id").text()] = step
		s.Imports = append(s.Imports, step.Tool.Text)
	}
	delete(byID, "")
	for i, step := range block.Steps {
		var following *Step
		if i+1 < len(items) && items[i].get("id").text() != "END" {
			following = block.Steps[i+1]
		}
		next := items[i].get("next")
		if next.text() != "" || len(next.items()) > 0 { // if no branch is taken, the block ends
			following = byID[next.text()]
		}
		for _, b := range next.items() {
			target := cmp.Or(b.get("then").text(), b.get("else").text())
			step.branches = append(step.branches, branch{ParseCondition(b.get("if").text()), byID[target]})
		}
		step.branches = append(step.branches, branch{to: following})
	}
	s.Blocks = append(s.Blocks, block)
}

func readStep(n node) *Step {
	step := &Step{Pos: n.pos(), Parameters: map[string]Literal{}}
	n.eachEntry(func(key, value node) {
		switch key.text() {
		case "action", "utter", "utterance":
			step.Says = value.name()
			step.Listens = value.text() == "action_listen"
			step.Ends = step.Listens || value.text() == "hangup"
		case "collect":
			step.Collect = value.name()
		case "ask_before_filling", "force_collection":
			step.AlwaysAsks = value.isTrue()
		case "execute_tool":
			step.Tool = value.name()
		case "parameters":
			value.eachEntry(func(name, argument node) {
				step.Parameters[name.text()] = argument.literal()
			})
		case "set_memory":
			step.Sets = nil
			value.eachEntry(func(field, assigned node) {
				step.Sets = append(step.Sets, Assignment{field.name(), assigned.literal()})
			})
		case "call", "link":
			step.Starts, step.Returns = value.name(), key.text() == "call"
		case "instructions":
			step.Instructions = &Paragraph{Text: value.text(), Pos: value.pos(), Tokens: value.mentions(memoryToken)}
		case "complete_when":
			step.CompleteWhen = ParseCondition(value.text())
		}
	})
	return step
}
