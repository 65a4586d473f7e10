// Package lint finds leaks in the hand-written parts of a Rasa project.
//
// Package project reads the files, package flow works out what each Python tool
// does, and the rules are here.
package lint

import (
	"disclosegen/guard/policy"
	"disclosegen/internal/lint/project"
	"disclosegen/spec"
)

// Report is what Run found, in order of position.
type Report struct {
	Findings spec.Findings
	Writes   spec.Findings // notices of MemoryWrite
}

// Run checks the Rasa project in dir, against s unless that is nil. An error
// means that it could not run; a file that cannot be read is a finding.
func Run(dir string, s *spec.Spec) (Report, error) {
	p, err := project.Load(dir)
	if err != nil {
		return Report{}, err
	}
	c := &checker{project: p, spec: s, tools: newToolbox(p)}
	for _, problem := range p.Problems {
		c.add(unreadableFile.At(problem.Pos, "this file was not fully checked: %s", problem.Cause), problem.Cause)
	}
	if s != nil {
		c.adoptSpec()
	}
	opening := c.open()
	c.checkSessionStart(opening)
	c.checkArguments()
	c.findWrites()
	if s != nil {
		c.checkOwnedWrites()
		loose := c.looseSkills()
		c.checkGuards(loose)
		c.checkSkills(loose)
		c.checkStartUp(opening)
		c.checkListens(loose)
		c.checkMasked()
		c.checkPreconditions()
		c.checkHandoff()
	}
	return Report{Findings: c.settle(), Writes: c.listWrites()}, nil
}

type checker struct {
	project *project.Project
	spec    *spec.Spec               // nil without one
	fields  map[string]*policy.Field // by the name in project memory
	tools   *toolbox
	writes  []write
	found   []finding
}

type finding struct {
	spec.Finding
	subject string     // usually a field; one that leaks at one place by two paths is reported once
	related []spec.Pos // other lines on which it may be waived
}

func (c *checker) add(f spec.Finding, subject string, related ...spec.Pos) {
	c.found = append(c.found, finding{f, subject, related})
}
