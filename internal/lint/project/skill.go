package project

import (
	"regexp"
	"slices"
	"strings"

	"disclosegen/spec"
)

// Name is a name where it is written.
type Name struct {
	Text string
	Pos  spec.Pos
}

// Skill is a folder under skills.
type Skill struct {
	ID        string
	Pos       spec.Pos // the start of its skill.md
	Generated bool
	Hidden    bool
	Disabled  bool

	Precondition Name
	Requires     Condition // what Rasa had before preconditions
	CompleteWhen Condition

	Memory      map[string]*Field
	Imports     []string // the shared tools that it may use
	MCPTools    []Name   // without their server, as steps and constraints name them
	Constraints map[string]Constraint
	Triggers    []Trigger
	Prose       []Paragraph
	Blocks      []*Block
}

// Constraint is an entry in tool_constraints.
type Constraint struct {
	Requires     []Condition // one for the front matter and for each block that lists the tool
	Confirms     bool        // the caller is asked before the tool runs
	Confirmation Name        // the response that asks
	Outcomes     []Name
}

// Allows reports whether the tool could run in the state. For the model a block's
// entry replaces the skill's, so any one is enough.
func (c Constraint) Allows(state State) bool {
	return len(c.Requires) == 0 || slices.ContainsFunc(c.Requires, func(r Condition) bool { return r.CanHold(state) })
}

// Trigger is a response that the front matter says, on activation or when a condition holds.
type Trigger struct {
	Response Name
	When     Condition
}

// Paragraph is text for the model: a paragraph of prose, or a step's instructions.
type Paragraph struct {
	Text      string
	Pos       spec.Pos
	Condition Condition
	Tokens    []Mention
}

var (
	memoryToken = regexp.MustCompile(`\B@memory\.([\w-]+\.[\w-]+)`)
	startToken  = regexp.MustCompile(`\B@(?:skill|block)\.([\w-]+)`)
)

// IsSessionStart reports whether the skill replaces Rasa's own session start, under either of its names.
func (s *Skill) IsSessionStart() bool {
	return s.ID == "default_session_start" || s.ID == "builtin_session_start"
}

// StartsItself reports whether the model or the engine can start the skill unasked.
func (s *Skill) StartsItself() bool {
	return !s.Hidden || strings.HasPrefix(s.ID, "default_") || strings.HasPrefix(s.ID, "builtin_")
}

// Block returns the ordered block with the given ID, or nil.
func (s *Skill) Block(id string) *Block {
	if i := slices.IndexFunc(s.Blocks, func(b *Block) bool { return b.ID == id }); i >= 0 {
		return s.Blocks[i]
	}
	return nil
}

// Steps returns the steps of all the skill's blocks.
func (s *Skill) Steps() []*Step {
	var steps []*Step
	for _, block := range s.Blocks {
		steps = append(steps, block.Steps...)
	}
	return steps
}

// EntryBlocks returns the blocks that no step of the skill calls or links to.
func (s *Skill) EntryBlocks() []*Block {
	started := map[string]bool{}
	for _, step := range s.Steps() {
		started[strings.TrimPrefix(step.Starts.Text, s.ID+"__")] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Blocks), func(b *Block) bool { return started[b.ID] })
}

// Starts returns the skills and blocks that the paragraph names with @skill and @block.
func (p Paragraph) Starts() []string {
	var names []string
	for _, m := range startToken.FindAllStringSubmatch(p.Text, -1) {
		names = append(names, m[1])
	}
	return names
}

func readSkill(id string, f *file) *Skill {
	s := &Skill{ID: id, Pos: f.pos(1, 1), Generated: f.generated, Memory: map[string]*Field{}, Constraints: map[string]Constraint{}}
	open := f.nextLine(0, func(line string) bool { return line != "" })
	if open == len(f.lines) {
		return s
	}
	end := f.nextLine(open+1, func(line string) bool { return line == "---" })
	if strings.TrimSpace(f.lines[open]) != "---" || end == len(f.lines) {
		f.problem(f.pos(open+1, 1), "it does not start with front matter between two lines of ---")
		s.readBody(f, open)
		return s
	}
	s.readFrontMatter(f.yamlIn(open+1, end))
	s.readBody(f, end+1)
	return s
}

// nextLine returns the index of the first line from start that matches when trimmed, or len(f.lines).
func (f *file) nextLine(start int, matches func(line string) bool) int {
	for start < len(f.lines) && !matches(strings.TrimSpace(f.lines[start])) {
		start++
	}
	return start
}

func (s *Skill) readFrontMatter(n node) {
	s.Hidden = n.get("hidden").isTrue()
	s.Disabled = n.get("disabled").isTrue()
	s.Precondition = n.get("precondition").name()
	s.Requires = ParseCondition(n.get("requires").text())
	s.CompleteWhen = ParseCondition(n.get("complete_when").text() + n.get("complete_when").get("condition").text())
	for _, tool := range n.get("import_tools").items() {
		if server, name, _ := strings.Cut(tool.text(), ":"); strings.HasPrefix(server, "mcp/") {
			s.MCPTools = append(s.MCPTools, Name{name, tool.pos()})
		} else {
			s.Imports = append(s.Imports, tool.text())
		}
	}
	for _, item := range n.get("tool_constraints").items() {
		item.eachEntry(func(tool, options node) { s.readConstraint(tool.text(), options) })
	}
	for _, item := range n.get("utter").items() {
		item.eachEntry(s.readTrigger)
	}
}

func (s *Skill) readTrigger(response, options node) {
	trigger := Trigger{Response: response.name()}
	if options.get("on").raw == nil {
		trigger.When = ParseCondition(options.get("when").text())
	}
	s.Triggers = append(s.Triggers, trigger)
}

func (s *Skill) readConstraint(tool string, options node) {
	s.Imports = append(s.Imports, tool)
	requires := ParseCondition(options.get("requires").text())
	if first, ok := s.Constraints[tool]; ok {
		first.Requires = append(first.Requires, requires)
		s.Constraints[tool] = first
		return
	}
	confirmation := options.get("requires_confirmation")
	s.Constraints[tool] = Constraint{
		Requires:     []Condition{requires},
		Confirms:     confirmation.get("enabled").isTrue(),
		Confirmation: confirmation.get("utter_for_confirmation").name(),
		Outcomes: []Name{
			options.get("on_success").name(), options.get("on_failure").name(), confirmation.get("utter_on_user_denial").name(),
		},
	}
}

func (s *Skill) readBody(f *file, i int) {
	const fence = ":::ordered_block"
	for i < len(f.lines) {
		line := strings.TrimSpace(f.lines[i])
		switch {
		case line == "":
			i++
		case strings.HasPrefix(line, fence):
			end := f.nextLine(i+1, func(line string) bool { return line == ":::" })
			if end == len(f.lines) {
				f.problem(f.pos(i+1, 1), "this ordered block has no closing :::")
			}
			_, id, _ := strings.Cut(line, "id=")
			s.readBlock(id, f.yamlIn(i+1, end))
			i = end + 1
		default:
			end := f.nextLine(i, func(line string) bool { return line == "" || strings.HasPrefix(line, fence) })
			s.readParagraph(f, i, end)
			i = end
		}
	}
}

func (s *Skill) readParagraph(f *file, start, end int) {
	p := Paragraph{Text: strings.Join(f.lines[start:end], "\n"), Pos: f.pos(start+1, 1)}
	if condition, ok := strings.CutPrefix(strings.TrimSpace(f.lines[start]), "if:"); ok {
		p.Condition = ParseCondition(condition)
	}
	p.Tokens = f.mentions(memoryToken, p.Text, p.Pos)
	s.Prose = append(s.Prose, p)

	for i := start; i < end; i++ {
		if before, rest, ok := strings.Cut(f.lines[i], "<!--"); ok {
			text, _, _ := strings.Cut(rest, "-->")
			f.comment(i+1, len(before)+1, text)
		}
	}
}
