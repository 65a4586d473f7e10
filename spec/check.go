package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// checker applies the rules that relate one part of a spec to another.
type checker struct {
	*Spec
	reader
	source  *value
	indexes map[*value]map[string]*value
}

// check runs each rule for which the model is sound enough, so that one mistake
// is not reported again as its consequences.
func check(d *decoder) Findings {
	c := &checker{Spec: d.spec, source: d.root.value, indexes: map[*value]map[string]*value{}}
	c.findings = slices.Concat(goNameClashes(c.Spec), rasaNameClashes(c.Spec))
	c.checkProvenanceOrder()
	c.checkWhenTiers()
	c.checkTranslation()
	if d.stages.partial || !c.checkStageOrder() {
		return c.findings
	}
	nameKnown := c.checkMatch(d.fields.partial)
	c.checkMemory()
	c.checkTexts(nameKnown)
	if tiersRise := c.checkStageTiers(); !tiersRise || !nameKnown || d.callUnsure {
		return c.findings
	}
	states := c.Reach()
	c.checkReach(states)
	c.checkActionLines()
	c.checkLaundering(states)
	return c.findings
}

// at returns the value at a path of keys or, where a key was left to its
// default, a stand-in at the nearest thing that was written.
func (c *checker) at(keys ...string) *value {
	v := c.source
	for _, key := range keys {
		if c.indexes[v] == nil {
			c.indexes[v] = make(map[string]*value, len(v.Items))
			for _, item := range v.Items {
				c.indexes[v][item.Key] = item
			}
		}
		next := c.indexes[v][key]
		if next == nil {
			next = &value{Pos: v.Pos, Parent: v, Key: key}
		}
		v = next
	}
	return v
}

func (c *checker) atStage(stage *Stage, keys ...string) *value {
	return c.at(append([]string{"stages", strconv.Itoa(stage.Rank)}, keys...)...)
}

func (c *checker) atRow(a *Action, in *Input, row *Row, keys ...string) *value {
	return c.at(append([]string{"actions", a.Name, "inputs", in.Name, "provenance", row.Name}, keys...)...)
}

// fault reports a finding at v, whose path starts the message.
func (c *checker) fault(rule Rule, v *value, format string, args ...any) {
	c.report(rule, v.Pos, "%s %s", v.Path(), fmt.Sprintf(format, args...))
}

// withoutEchoes merges findings that differ only in the path that starts them:
// one line in a loop or a template is one mistake, however much it makes.
func withoutEchoes(findings Findings) Findings {
	type mistake struct {
		Pos
		complaint string
	}
	var kept Findings
	first, echoes := map[mistake]int{}, map[int]int{}
	for _, f := range findings {
		_, complaint, _ := strings.Cut(f.Message, " ")
		if i, seen := first[mistake{f.Pos, complaint}]; seen {
			echoes[i]++
			continue
		}
		first[mistake{f.Pos, complaint}] = len(kept)
		kept = append(kept, f)
	}
	for i, count := range echoes {
		kept[i].Message += fmt.Sprintf(" (likewise %d more from this line)", count)
	}
	return kept
}
