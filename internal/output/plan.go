// Package output compares generated files with the disk, and writes them all or
// not at all.
package output

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"disclosegen/gen"
	"disclosegen/internal/merge"
	"disclosegen/spec"
)

// Folder is an output folder that the user named, and what belongs in it.
// Nothing below it is reached through a symbolic link.
type Folder struct {
	Dir   string
	Files []gen.File
	// Territory lists, as patterns of path.Match, where generated files can be.
	// Orphans are looked for nowhere else.
	Territory []string
	// Unmarked lists files that are the generator's although their format has no comment for the notice.
	Unmarked []string
}

// owns reports whether the generator may overwrite or delete a file that exists.
func (f Folder) owns(c Change) bool { return IsGenerated(c.Old) || slices.Contains(f.Unmarked, c.Path) }

// Kind is what a change does to its file.
type Kind int

// The kinds of change.
const (
	Create Kind = iota
	Update
	Delete
)

// Change is one file that is not as it should be.
type Change struct {
	Kind     Kind
	Dir      string // of its Folder
	Path     string // with forward slashes, under Dir
	Old, New []byte
	mode     fs.FileMode // of the file that was there, or 0
}

// Name returns the file's path as the user would write it.
func (c Change) Name() string { return nameIn(c.Dir, c.Path) }

func nameIn(dir, file string) string { return filepath.Join(dir, filepath.FromSlash(file)) }

// Plan is what it takes to bring some folders up to date. Its changes come only
// from NewPlan.
type Plan struct {
	Changes   []Change
	Unchanged int
	Obstacles spec.Findings // if there are any, Changes must not be applied

	folders   []Folder
	leftovers []Change // the working files of a run that was killed, or is still going
}

// NewPlan reads the folder and changes nothing.
func NewPlan(folder Folder) (*Plan, error) { return newPlan(folder, nil) }

// newPlan keeps each earlier change, by its name, whose file is as it was, since merging is slow.
func newPlan(folder Folder, earlier map[string]Change) (*Plan, error) {
	folder.Dir = filepath.Clean(folder.Dir) // as it is in each file's name
	p := &Plan{folders: []Folder{folder}}
	for _, file := range folder.Files {
		if link := linkTo(folder.Dir, file.Path); link != "" {
			p.obstruct(ruleSymlink, link, "this is a symbolic link, and nothing is written through one; replace it with a real file or folder")
			continue
		}
		c, err := inspect(folder.Dir, file.Path)
		if err != nil {
			return nil, err
		}
		if e, found := earlier[c.Name()]; found && file.Fragment && e.Kind == c.Kind && bytes.Equal(e.Old, c.Old) {
			c.New = e.New
			p.Changes = append(p.Changes, c)
		} else {
			p.addFile(folder, c, file)
		}
	}
	orphans, leftovers, err := findOrphans(folder)
	p.Add(&Plan{Changes: orphans, leftovers: leftovers})
	return p, err
}

// Add makes other a part of p.
func (p *Plan) Add(other *Plan) {
	p.Changes = append(p.Changes, other.Changes...)
	p.Unchanged += other.Unchanged
	p.Obstacles = append(p.Obstacles, other.Obstacles...).Sorted()
	p.folders = append(p.folders, other.folders...)
	p.leftovers = append(p.leftovers, other.leftovers...)
}

// refresh reads the folders again.
func (p *Plan) refresh() error {
	folders, earlier := p.folders, map[string]Change{}
	for _, c := range p.Changes {
		earlier[c.Name()] = c
	}
	*p = Plan{}
	for _, folder := range folders {
		fresh, err := newPlan(folder, earlier)
		if err != nil {
			return err
		}
		p.Add(fresh)
	}
	return p.obstacle()
}

func (p *Plan) obstacle() error {
	if len(p.Obstacles) > 0 {
		return errors.New(p.Obstacles[0].String())
	}
	return nil
}

func (p *Plan) addFile(folder Folder, c Change, file gen.File) {
	c.New = file.Content
	if file.Fragment {
		var refused spec.Findings
		if c.New, refused = merge.Into(c.Name(), c.Old, file); refused != nil {
			p.Obstacles = append(p.Obstacles, refused...)
			return
		}
	} else if c.Kind == Update && !folder.owns(c) {
		p.obstruct(ruleHandWritten, c.Name(), `a generated file must go here, and this one has no "`+gen.Notice+`" line, so it is not overwritten; move or delete it`)
		return
	}
	if c.Kind == Update && bytes.Equal(asCommitted(c.Old), asCommitted(c.New)) {
		p.Unchanged++
	} else {
		p.Changes = append(p.Changes, c)
	}
}

func (p *Plan) obstruct(rule spec.Rule, file, message string) {
	p.Obstacles = append(p.Obstacles, rule.At(spec.Pos{File: file, Line: 1, Column: 1}, "%s", message))
}

// asCommitted undoes what a checkout or an editor on Windows does to a file.
func asCommitted(content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}
