package lint

import (
	"maps"
	"slices"
	"strings"

	"disclosegen/internal/lint/flow"
	"disclosegen/internal/lint/project"
	"disclosegen/spec"
)

// tour follows skills and steps as Rasa would, in some state of memory, and
// notes all that could be said, run or put in a prompt on the way.
type tour struct {
	project *project.Project
	tools   *toolbox
	state   func(active *project.Skill) project.State

	opening    bool // it ends wherever the agent waits for the caller
	alwaysAsks bool // no collect step is taken to be skipped

	said     []saying
	ran      []toolRun
	mcpCalls []mcpCall
	steps    []stepRun
	prompts  []prompt
	admitted map[*project.Skill]route

	// Whether each skill and block that has been entered can end without waiting.
	skills map[*project.Skill]bool
	blocks map[*project.Block]bool
}

type (
	saying struct {
		skill    *project.Skill
		response *project.Response
		question *project.Field // that collects the answer, if any
		where    spec.Pos       // it is named
		route    route
	}
	toolRun struct {
		skill      *project.Skill
		tool       *flow.Function
		parameters map[string]project.Literal
		route      route
	}
	mcpCall struct {
		tool  project.Name
		route route
	}
	stepRun struct {
		skill *project.Skill
		step  *project.Step
		route route
	}
	prompt struct {
		skill     *project.Skill
		paragraph project.Paragraph
		route     route
	}
)

func (c *checker) newTour(state func(*project.Skill) project.State) *tour {
	return &tour{
		project: c.project, tools: c.tools, state: state, admitted: map[*project.Skill]route{},
		skills: map[*project.Skill]bool{}, blocks: map[*project.Block]bool{},
	}
}

// open follows the session start until it waits for the caller.
func (t *tour) open() {
	t.opening = true
	for _, skill := range t.project.Skills {
		if skill.IsSessionStart() {
			t.enter(skill, route{})
		}
	}
}

// enter starts a skill, and reports whether what started it could then go on.
func (t *tour) enter(skill *project.Skill, via route) bool {
	if skill == nil { // one of Rasa's own
		return true
	}
	if ends, entered := t.skills[skill]; entered {
		return ends
	}
	t.skills[skill] = !t.opening
	if skill.Generated || skill.Disabled || !t.admits(skill, via) {
		return !t.opening
	}

	via = via.to(skill.ID)
	t.admitted[skill] = via
	for _, trigger := range skill.Triggers {
		if trigger.When.CanHold(t.state(skill)) {
			t.say(skill, trigger.Response, nil, via)
		}
	}
	ends := !t.opening
	if len(skill.Prose) > 0 {
		ends = t.prose(skill, via) || ends
	} else {
		for _, block := range skill.EntryBlocks() {
			ends = t.block(skill, block, via) || ends
		}
	}
	t.skills[skill] = ends
	return ends
}

// admits reports whether the skill's precondition could hold. If it might not, its resolver runs.
func (t *tour) admits(skill *project.Skill, via route) bool {
	state := t.state(skill)
	binding := t.project.Preconditions[skill.Precondition.Text]
	if !binding.SatisfiedWhen.MustHold(state) {
		t.enter(t.project.Skill(binding.Resolver), via)
	}
	return binding.SatisfiedWhen.CanHold(state) && skill.Requires.CanHold(state)
}

func (t *tour) prose(skill *project.Skill, via route) bool {
	var visible []project.Paragraph
	for _, paragraph := range skill.Prose {
		if paragraph.Condition.CanHold(t.state(skill)) {
			visible = append(visible, paragraph)
		}
	}
	t.instruct(skill, visible, via)
	asks := slices.ContainsFunc(slices.Collect(maps.Values(skill.Memory)), func(f *project.Field) bool { return f.Settable })
	return skill.CompleteWhen.CanHold(t.state(skill)) && !asks
}

// instruct gives the model text. It may then call each tool that the text names
// or that no step runs, and start what the text names.
func (t *tour) instruct(skill *project.Skill, paragraphs []project.Paragraph, via route) {
	var text strings.Builder
	for _, paragraph := range paragraphs {
		text.WriteString(paragraph.Text + "\n")
		t.prompts = append(t.prompts, prompt{skill, paragraph, via})
		for _, name := range paragraph.Starts() {
			if target, block := t.project.Target(skill, name); block != nil || target != nil && target.Hidden {
				t.start(skill, name, via)
			}
		}
	}
	steps := skill.Steps()
	for _, tool := range t.tools.names(skill) {
		hasStep := slices.ContainsFunc(steps, func(s *project.Step) bool { return s.Tool.Text == tool })
		awaitsAnswer := t.opening && strings.HasPrefix(tool, validatorPrefix)
		if !awaitsAnswer && (!hasStep || strings.Contains(text.String(), tool)) {
			t.runTool(skill, project.Name{Text: tool}, nil, via)
		}
	}
}

func (t *tour) start(from *project.Skill, name string, via route) bool {
	skill, block := t.project.Target(from, name)
	if block != nil {
		return t.block(skill, block, via)
	}
	return t.enter(skill, via)
}

func (t *tour) block(skill *project.Skill, block *project.Block, via route) bool {
	if ends, entered := t.blocks[block]; entered {
		return ends
	}
	t.blocks[block] = !t.opening
	t.blocks[block] = len(block.Steps) == 0 || t.walk(skill, block.Steps[:1], via)
	return t.blocks[block]
}

// walk takes steps from the given ones on, and reports whether their block could end.
func (t *tour) walk(skill *project.Skill, from []*project.Step, via route) (ends bool) {
	seen := map[*project.Step]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		step := queue[0]
		ends = ends || step == nil
		if step == nil || seen[step] {
			continue
		}
		seen[step] = true
		switch goesOn := t.step(skill, step, via) || !t.opening; {
		case step.Starts.Text != "" && !step.Returns:
			ends = ends || goesOn
		case goesOn:
			queue = append(queue, step.Next(t.state(skill))...)
		}
	}
	return ends
}

// step takes one step, and reports whether the next could follow with no word from the caller.
func (t *tour) step(skill *project.Skill, step *project.Step, via route) bool {
	state := t.state(skill)
	t.steps = append(t.steps, stepRun{skill, step, via})
	switch {
	case step.Collect.Text != "":
		key := t.project.Resolve(skill, step.Collect.Text)
		t.say(skill, step.Says, t.project.Field(key), via)
		return !t.asks(skill, step)
	case step.Tool.Text != "":
		return t.runTool(skill, step.Tool, step.Parameters, via)
	case step.Starts.Text != "":
		return t.start(skill, step.Starts.Text, via)
	case step.Instructions != nil:
		t.instruct(skill, []project.Paragraph{*step.Instructions}, via)
		return step.CompleteWhen.CanHold(state)
	}
	t.say(skill, step.Says, t.collectedAfter(skill, step), via)
	return !step.Ends
}

// asks reports whether a step collects an answer for certain. Rasa skips it if the field is filled.
func (t *tour) asks(skill *project.Skill, step *project.Step) bool {
	key := t.project.Resolve(skill, step.Collect.Text)
	return step.Collect.Text != "" && (t.alwaysAsks || step.AlwaysAsks || t.state(skill)(key) == project.None)
}

// collectedAfter returns the field that is collected straight after a step, or after one that listens.
func (t *tour) collectedAfter(skill *project.Skill, step *project.Step) *project.Field {
	for range 2 {
		next := step.Next(t.state(skill))
		if len(next) != 1 || next[0] == nil {
			return nil
		}
		step = next[0]
		if !step.Ends {
			break
		}
	}
	return t.project.Field(t.project.Resolve(skill, step.Collect.Text))
}

func (t *tour) runTool(skill *project.Skill, name project.Name, parameters map[string]project.Literal, via route) bool {
	constraint := skill.Constraints[name.Text]
	if !constraint.Allows(t.state(skill)) {
		return false
	}
	t.say(skill, constraint.Confirmation, nil, via)
	if constraint.Confirms && t.opening {
		return false
	}
	for _, outcome := range constraint.Outcomes {
		t.say(skill, outcome, nil, via)
	}
	for _, imported := range skill.MCPTools {
		if imported.Text == name.Text {
			t.mcpCalls = append(t.mcpCalls, mcpCall{imported, via.to(name.Text, name.Pos)})
		}
	}
	tool := named(t.tools.of(skill), name.Text)
	if tool == nil {
		return true
	}
	via = via.to(tool.Name, append([]spec.Pos{name.Pos}, tool.Header...)...)
	t.ran = append(t.ran, toolRun{skill, tool, parameters, via})
	for _, e := range t.tools.effects(tool) {
		if e.Kind == flow.Starts {
			t.enter(t.project.Skill(e.Name), via)
		}
	}
	return true
}

func (t *tour) say(skill *project.Skill, name project.Name, question *project.Field, via route) {
	response := t.project.Responses[name.Text]
	if response == nil {
		return
	}
	via = via.to(name.Text, name.Pos, response.Name.Pos)
	t.said = append(t.said, saying{skill, response, question, name.Pos, via})
	for _, variant := range response.Possible(t.state(skill)) {
		if tool := named(t.tools.of(skill), variant.ButtonTool); tool != nil {
			t.ran = append(t.ran, toolRun{skill, tool, nil, via.to(tool.Name, tool.Header...)})
		}
	}
}
