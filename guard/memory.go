package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// fieldValue is a field that has a value.
type fieldValue struct {
	field *policy.Field
	value any
}

// Memory returns, by name, the caller's own fields that may be in the agent's memory by now.
func (c *Call) Memory(ctx context.Context) (map[string]Value, error) {
	values, err := c.releaseMemory(ctx)
	if err != nil {
		return nil, err
	}
	memory := make(map[string]Value, len(values))
	for _, v := range values {
		memory[v.field.Name] = Value{Value: v.value, Spoken: c.speakHeld(v.field.Form, v.value), Masked: v.field.Masked}
	}
	return memory, nil
}

// Recall loads what the agent's memory lacks, so that [Call.Finish] stores it and [Call.Memory] has nothing to wait for.
// If the model or a skill is about to use the memory, values that may have changed are read again too.
func (c *Call) Recall(ctx context.Context, inUse bool) {
	var lacking []*policy.Field
	var sources []source
	stage, k := c.Stage(), c.keeping()
	for _, f := range c.policy.MemoryFields() {
		from, fromBackend := sourceOf(f, c.state.Customer)
		if !fromBackend || stage < f.Memory {
			continue
		}
		if _, found := k.get(f, use(inUse)); found {
			continue
		}
		lacking = append(lacking, f)
		if !slices.Contains(sources, from) {
			sources = append(sources, from)
		}
	}
	c.fetchDuring(ctx, sources, func() {})
	for _, f := range lacking {
		c.own(ctx, f, c.from(f.Memory), use(inUse))
	}
	_, _ = c.releaseMemory(ctx) // The log must have what is in memory before its entry gets a number.
}

// releaseMemory returns the values that may be in memory, and notes them in the log.
func (c *Call) releaseMemory(ctx context.Context) ([]fieldValue, error) {
	values := c.loadMemory(ctx)
	if c.loadErr != nil {
		return nil, c.loadErr
	}
	c.noteMemory(values)
	return values, nil
}

// loadMemory returns the values that may be in memory. It also loads those that only wait for a notice.
func (c *Call) loadMemory(ctx context.Context) []fieldValue {
	fields, asked := c.policy.MemoryFields(), len(c.fetched)
	values := make([]fieldValue, 0, len(fields))
	for _, f := range fields {
		v := c.own(ctx, f, func() bool { return c.reached() >= f.Memory }, repeating)
		if v != nil && c.Stage() >= f.Memory {
			values = append(values, fieldValue{f, v})
		}
	}
	if len(c.fetched) > asked {
		return c.loadMemory(ctx) // A "no" may have come in while the backend worked, which takes back the earlier values.
	}
	return values
}

// noteMemory notes the fields that are in memory, unless the call's last entry about them had the same ones.
func (c *Call) noteMemory(values []fieldValue) {
	if !c.logs || len(values) == 0 {
		return
	}
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.field.Name
	}
	hash := evidence.ShortID(strings.Join(names, " "))
	if hash == cmp.Or(c.trail.memory, c.state.LoggedMemory) {
		return
	}
	c.trail.memory = hash
	for _, name := range names {
		c.Note(evidence.Step{Kind: evidence.Field, Name: name, Result: evidence.ToMemory})
	}
}
