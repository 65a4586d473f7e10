// Package output compares generated files with the disk, and writes them all or
// not at all.
package output

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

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
}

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

// Plan is what it takes to bring the disk up to date.
type Plan struct {
	Changes   []Change
	Unchanged int
	Obstacles spec.Findings // if there are any, Changes must not be applied
}

// NewPlan reads the folders and changes nothing.
func NewPlan(folders ...Folder) (*Plan, error) {
	p := &Plan{}
	for _, folder := range folders {
		if err := p.addFolder(folder); err != nil {
			return nil, err
		}
	}
	p.Obstacles = p.Obstacles.Sorted()
	return p, nil
}

func (p *Plan) addFolder(folder Folder) error {
	root, err := os.OpenRoot(folder.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		for _, file := range folder.Files {
			p.addFile(Change{Kind: Create, Dir: folder.Dir, Path: file.Path}, file)
		}
		return nil
	} else if err != nil {
		return failure("read", folder.Dir, err)
	}
	defer root.Close()

	for _, file := range folder.Files {
		change, ok, err := p.inspect(root, file.Path)
		if err != nil {
			return failure("read", change.Name(), err)
		}
		if ok {
			p.addFile(change, file)
		}
	}
	orphans, err := findOrphans(root, folder)
	p.Changes = append(p.Changes, orphans...)
	return err
}

// inspect reads what is at file now. It is not ok if an obstacle was found.
func (p *Plan) inspect(root *os.Root, file string) (c Change, ok bool, err error) {
	c = Change{Kind: Create, Dir: root.Name(), Path: file}
	var walked string
	for name := range strings.SplitSeq(file, "/") {
		walked = path.Join(walked, name)
		info, err := root.Lstat(walked)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return c, true, nil
		case err != nil:
			return c, false, err
		case info.Mode()&fs.ModeSymlink != 0:
			p.obstruct(RuleSymlink, nameIn(c.Dir, walked), "this is a symbolic link, and nothing is written through one; replace it with a real file or folder")
			return c, false, nil
		case walked == file && !info.Mode().IsRegular():
			return c, false, errors.New("it is not a regular file")
		case walked == file:
			c.mode = info.Mode().Perm()
		}
	}
	c.Kind = Update
	c.Old, err = root.ReadFile(file)
	return c, err == nil, err
}

func (p *Plan) addFile(c Change, file gen.File) {
	c.New = file.Content
	if file.Fragment {
		var refused spec.Findings
		if c.New, refused = merge.Into(c.Name(), c.Old, file); refused != nil {
			p.Obstacles = append(p.Obstacles, refused...)
			return
		}
	} else if c.Kind == Update && !IsGenerated(c.Old) {
		p.obstruct(RuleHandWritten, c.Name(), `a generated file must go here, and this one has no "`+gen.Notice+`" line, so it is not overwritten; move or delete it`)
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
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}
