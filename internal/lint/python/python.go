// Package python parses Python source with the ast module of python3.
package python

import (
	"bytes"
	_ "embed" // for the script
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
)

//go:embed parse.py
var script string

// Node is a node of Python's syntax tree. A constant is a Str or a Constant.
type Node struct {
	Kind     string  `json:"k"` // its class in the ast module
	Role     string  `json:"r"` // the field of its parent that holds it
	Text     string  `json:"t"` // its name, operator or value
	Line     int     `json:"l"`
	Column   int     `json:"c"`
	Children []*Node `json:"n"`
}

// Child returns the first child in the given role, or nil.
func (n *Node) Child(role string) *Node {
	for _, child := range n.Children {
		if child.Role == role {
			return child
		}
	}
	return nil
}

// All returns the children in the given role, which are always adjacent.
func (n *Node) All(role string) []*Node {
	start := 0
	for start < len(n.Children) && n.Children[start].Role != role {
		start++
	}
	end := start
	for end < len(n.Children) && n.Children[end].Role == role {
		end++
	}
	return n.Children[start:end:end]
}

// Walk visits n and everything below it, in source order.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// Module is one parsed source. It has a Tree or an Error.
type Module struct {
	Tree     *Node
	Comments []*Node // only those that mention disclosegen
	Error    *Node   // why and where it does not parse
}

// Parse parses all the sources in one process, and starts none if there are none.
func Parse(sources [][]byte) ([]Module, error) {
	if len(sources) == 0 {
		return nil, nil
	}
	input, err := json.Marshal(sources)
	if err != nil {
		return nil, err
	}
	// -I and -S keep the working folder, PYTHONPATH and site-packages from being imported.
	cmd := exec.Command("python3", "-I", "-S", "-c", script)
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("python3 could not parse the project's files: %w\n%s", err, bytes.TrimSpace(failed.Stderr))
	} else if err != nil {
		return nil, fmt.Errorf("reading the project's Python files needs python3 on PATH: %w", err)
	}
	modules, decoder := make([]Module, len(sources)), json.NewDecoder(bytes.NewReader(out))
	for i := range modules {
		if err := decoder.Decode(&modules[i]); err != nil {
			return nil, fmt.Errorf("python3 could not parse the project's files: %w", err)
		}
	}
	return modules, nil
}
