package project

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"disclosegen/internal/merge"
	"disclosegen/internal/output"
	"disclosegen/spec"
)

// WaiverMark starts a comment that waives a finding.
const WaiverMark = "disclosegen:ignore"

const maxFileSize = 4 << 20

// Comment is a comment that starts with WaiverMark.
type Comment struct {
	Pos   spec.Pos
	Text  string // what follows the mark
	About int    // its own line or, if it stands alone, the next that is not a comment
}

type lineRange struct{ first, last int }

// file is the text of one file. What is wrong with it is recorded in its project.
type file struct {
	project    *Project
	path, name string
	data       []byte
	lines      []string // nil if it cannot be read
	generated  bool
}

func (p *Project) open(dir, rel string) *file {
	f := &file{project: p, path: rel, name: filepath.Join(dir, rel)}
	data, err := readFile(f.name)
	if err == nil && path.Ext(rel) != ".py" && !utf8.Valid(data) { // Python source may declare its encoding
		err = errors.New("it is not saved as UTF-8")
	}
	if err != nil {
		f.problem(f.pos(1, 1), cause(err))
		return f
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	f.data, f.lines = data, strings.Split(text, "\n")
	f.generated = output.IsGenerated(data)
	p.generated[f.name] = f.generatedLines()
	return f
}

func readFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)
	}
	return os.ReadFile(name)
}

// generatedLines returns the whole of a generated file, or what is between the markers of a shared one.
func (f *file) generatedLines() []lineRange {
	if f.generated {
		return []lineRange{{0, math.MaxInt}}
	}
	var ranges []lineRange
	begin := 0
	for i, line := range f.lines {
		line = strings.TrimSpace(line)
		switch {
		case path.Ext(f.path) != ".yml":
		case strings.HasPrefix(line, merge.Begin):
			begin = i + 1
		case strings.HasPrefix(line, merge.End) && begin > 0:
			ranges, begin = append(ranges, lineRange{begin, i + 1}), 0
		}
	}
	return ranges
}

func (f *file) pos(line, column int) spec.Pos {
	return spec.Pos{File: f.name, Line: line, Column: column}
}

func (f *file) problem(pos spec.Pos, cause string) {
	f.project.Problems = append(f.project.Problems, Problem{pos, cause})
}

// comment records the comment that starts at line and column, if it is a waiver.
func (f *file) comment(line, column int, text string) {
	text = strings.TrimLeft(text, "#<!- \t")
	if i := strings.LastIndex(text, "# "+WaiverMark); i >= 0 { // after another tool's comment
		text = text[i+len("# "):]
	}
	text, ok := strings.CutPrefix(text, WaiverMark)
	if !ok {
		return
	}
	about := line
	for about < len(f.lines) && isCommentOrBlank(f.lines[about-1]) {
		about++
	}
	f.project.Comments = append(f.project.Comments, Comment{f.pos(line, column), strings.TrimSpace(text), about})
}

func isCommentOrBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' || strings.HasPrefix(line, "<!--") && strings.HasSuffix(line, "-->")
}

// cursor finds successive pieces of a text in the lines that hold it. The YAML
// parser says only where a text starts.
type cursor struct {
	file         *file
	line, offset int // offset is in bytes
	column       int // of offset, in characters
}

func (f *file) cursor(line, column int) *cursor {
	c := &cursor{file: f, line: line, column: 1}
	if line > len(f.lines) {
		return c
	}
	for offset := range f.lines[line-1] {
		c.offset = offset
		if c.column == column {
			break
		}
		c.column++
	}
	return c
}

// find returns the position of the next occurrence of piece. It reports false
// if the piece is written with escapes, and so is not there.
func (c *cursor) find(piece string) (spec.Pos, bool) {
	for ; c.line <= len(c.file.lines); c.line, c.offset, c.column = c.line+1, 0, 1 {
		rest := c.file.lines[c.line-1][c.offset:]
		if i := strings.Index(rest, piece); i >= 0 {
			column := c.column + utf8.RuneCountInString(rest[:i])
			c.offset, c.column = c.offset+i+len(piece), column+utf8.RuneCountInString(piece)
			return c.file.pos(c.line, column), true
		}
	}
	return spec.Pos{}, false
}
