// Package project reads a Rasa project's files into a model with positions. It
// takes what lint needs and ignores every other key, so that projects written
// for different releases of Rasa are read alike.
package project

import (
	"fmt"
	"os"
	"path"
	"strings"

	"disclosegen/internal/lint/python"
	"disclosegen/spec"
)

// Project is a Rasa project.
type Project struct {
	Memory        map[string]*Field // project memory
	Skills        []*Skill          // by folder name
	Responses     map[string]*Response
	Preconditions map[string]Precondition
	Python        []*PythonFile

	Comments []Comment // only those that hold WaiverMark
	Problems []Problem

	skills    map[string]*Skill
	generated map[string][]lineRange // by Pos.File
}

// Problem says why a file, or a part of one, could not be read.
type Problem struct {
	Pos   spec.Pos
	Cause string
}

// Precondition is a binding in agent.yml.
type Precondition struct {
	SatisfiedWhen Condition
	Resolver      string
}

// PythonFile is a Python module of the project.
type PythonFile struct {
	Path      string       // with forward slashes, from the project's folder
	Name      string       // as positions name it
	Tree      *python.Node // nil if it is generated or does not parse
	Generated bool
}

// Load reads the project in dir. A file that cannot be read is a Problem, not an error.
func Load(dir string) (*Project, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, fmt.Errorf("cannot read the folder %s: %s", dir, cause(err))
	}
	if !exists(dir, "agent.yml") && !exists(dir, "skills") {
		return nil, fmt.Errorf("%s is not a Rasa project with skills: it has no agent.yml and no skills folder", dir)
	}
	p := &Project{
		Memory:        map[string]*Field{},
		Responses:     map[string]*Response{},
		Preconditions: map[string]Precondition{},
		skills:        map[string]*Skill{},
		generated:     map[string][]lineRange{},
	}
	paths := p.list(dir, ".", nil)
	files := map[string]*file{}
	var sources []*file
	for _, rel := range paths {
		f := p.open(dir, rel)
		files[rel] = f
		if path.Ext(rel) == ".py" {
			sources = append(sources, f)
		}
	}
	for _, rel := range paths {
		if folder, name := path.Split(rel); name == "skill.md" {
			skill := readSkill(path.Base(folder), files[rel])
			skill.readMemory(files[folder+"memory.yml"].yaml())
			p.Skills = append(p.Skills, skill)
			p.skills[skill.ID] = skill
			p.readResponses(files[folder+"responses.yml"].yaml(), skill)
		}
	}
	readFields(p.Memory, files["memory.yml"].yaml(), true)
	p.readResponses(files["responses.yml"].yaml(), nil) // last, since the root's win
	files["agent.yml"].yaml().get("orchestrator").get("preconditions").eachEntry(func(name, binding node) {
		p.Preconditions[name.text()] = Precondition{
			SatisfiedWhen: ParseCondition(binding.get("satisfied_when").text()),
			Resolver:      binding.get("resolve_with").text(),
		}
	})
	return p, p.readPython(sources)
}

func (p *Project) readPython(files []*file) error {
	var sources [][]byte
	var parsed []*file
	for _, f := range files {
		if f.lines != nil && !f.generated {
			sources, parsed = append(sources, f.data), append(parsed, f)
		} else {
			p.Python = append(p.Python, &PythonFile{Path: f.path, Name: f.name, Generated: f.generated})
		}
	}
	modules, err := python.Parse(sources)
	for i, module := range modules {
		f := parsed[i]
		p.Python = append(p.Python, &PythonFile{Path: f.path, Name: f.name, Tree: module.Tree})
		if e := module.Error; e != nil {
			f.problem(f.pos(e.Line, e.Column), e.Text)
		}
		for _, c := range module.Comments {
			f.comment(c.Line, c.Column, c.Text)
		}
	}
	return err
}

// Skill returns the skill with the given ID, or nil.
func (p *Project) Skill(id string) *Skill { return p.skills[id] }

// Target returns what a call or a link in the skill from starts: a block of
// that skill, or another skill. The skill is nil if the project does not have it.
func (p *Project) Target(from *Skill, name string) (*Skill, *Block) {
	if block := from.Block(strings.TrimPrefix(name, from.ID+"__")); block != nil {
		return from, block
	}
	return p.skills[name], nil
}

// Generated reports whether pos is in a file or between markers that the generator owns.
func (p *Project) Generated(pos spec.Pos) bool {
	for _, r := range p.generated[pos.File] {
		if r.first <= pos.Line && pos.Line <= r.last {
			return true
		}
	}
	return false
}

// ToolsOf returns the ID of the skill whose tools Rasa loads from the file, or
// "" for shared tools. It reports false if Rasa loads no tools from it.
func (f *PythonFile) ToolsOf() (skill string, ok bool) {
	parts := strings.Split(f.Path, "/")
	if len(parts) > 2 && parts[0] == "skills" {
		skill, parts = parts[1], parts[2:]
	}
	return skill, skill != "" && parts[0] == "tools.py" || len(parts) == 2 && parts[0] == "tools" && parts[1] != "__init__.py"
}

// HasHooks reports whether Rasa loads hooks from the file.
func (f *PythonFile) HasHooks() bool {
	return f.Path == "hooks.py" || strings.HasPrefix(f.Path, "hooks/") && path.Base(f.Path) != "__init__.py"
}

// Packaged reports whether the file goes into the trained agent.
func (f *PythonFile) Packaged() bool {
	top, _, _ := strings.Cut(f.Path, "/")
	return top == "skills" || top == "tools" || top == "lib" || top == "hooks" || top == "hooks.py"
}
