package lint

import (
	"slices"
	"strings"

	"disclosegen/internal/lint/flow"
	"disclosegen/internal/lint/naming"
	"disclosegen/internal/lint/project"
)

// validatorPrefix starts the name of a tool that Rasa runs after the model has set a field.
const validatorPrefix = "run_after_setting_"

// toolbox is the project's Python, with what each skill can call.
type toolbox struct {
	*flow.Program
	byFolder map[string][]*flow.Function // "" has the shared tools
	hasCode  map[string]bool             // by folder: a file that Rasa loads tools from is not empty
	known    map[*flow.Function][]flow.Effect
}

func newToolbox(p *project.Project) *toolbox {
	t := &toolbox{flow.New(p.Python), map[string][]*flow.Function{}, map[string]bool{}, map[*flow.Function][]flow.Effect{}}
	for _, file := range p.Python {
		if skill, ok := file.ToolsOf(); ok && file.Tree != nil && len(file.Tree.Children) > 0 {
			t.hasCode[skill] = true
		}
	}
	for _, tool := range t.Tools {
		t.byFolder[tool.Skill] = append(t.byFolder[tool.Skill], tool)
	}
	return t
}

// of returns the skill's own tools, then the shared ones that it may use.
func (t *toolbox) of(skill *project.Skill) []*flow.Function {
	own := t.byFolder[skill.ID]
	tools := slices.Clip(own)
	for _, shared := range t.byFolder[""] {
		imported := slices.Contains(skill.Imports, shared.Name) || strings.HasPrefix(shared.Name, validatorPrefix)
		if imported && named(own, shared.Name) == nil {
			tools = append(tools, shared)
		}
	}
	return tools
}

// names returns those of the skill's Python tools, then of its MCP tools.
func (t *toolbox) names(skill *project.Skill) []string {
	var names []string
	for _, tool := range t.of(skill) {
		names = append(names, tool.Name)
	}
	for _, tool := range skill.MCPTools {
		names = append(names, tool.Text)
	}
	return names
}

func named(tools []*flow.Function, name string) *flow.Function {
	if i := slices.IndexFunc(tools, func(f *flow.Function) bool { return f.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}

// effects returns what f may do with any arguments and any memory.
func (t *toolbox) effects(f *flow.Function) []flow.Effect {
	effects, ok := t.known[f]
	if !ok {
		effects = t.Run(f, nil, nil)
		t.known[f] = effects
	}
	return effects
}

func (c *checker) checkArguments() {
	for _, tool := range c.tools.Tools {
		for _, param := range tool.Parameters {
			if claim := naming.Trust(param.Text); claim != "" && !strings.HasPrefix(tool.Name, validatorPrefix) {
				c.add(trustArgument.At(param.Pos,
					"the tool %s takes %s, %s, as an argument, so the model fills it and a caller can talk it into any value; "+
						"remove the argument and look the fact up in the tool", tool.Name, param.Text, claim),
					param.Text, tool.Header...)
			}
		}
	}
}
