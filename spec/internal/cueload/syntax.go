package cueload

import (
	"bytes"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/scanner"
	"cuelang.org/go/cue/token"

	"disclosegen/internal/prose"
	"disclosegen/spec"
)

// parseAll returns the syntax of every source that CUE would read, or else what
// stops that.
func parseAll(sources []source) ([]*ast.File, spec.Findings) {
	size := 0
	for _, src := range sources {
		size += len(src.Data)
		if size > spec.MaxBytes {
			return nil, spec.Findings{spec.RuleLimit.At(spec.Pos{File: src.Name}, "the spec is larger than the limit of %d MiB", spec.MaxBytes>>20)}
		}
	}
	var files []*ast.File
	sources, findings := included(sources)
	for _, src := range sources {
		file, problems := parseFile(src)
		files, findings = append(files, file), append(findings, problems...)
	}
	if findings != nil {
		return nil, findings
	}
	if !slices.ContainsFunc(files, func(f *ast.File) bool { return len(f.Decls) > len(f.Preamble()) }) {
		return nil, spec.Findings{spec.RuleSchema.At(spec.Pos{File: sources[0].Name}, "the spec is empty; it needs a name, a service, tiers and stages, and `disclosegen init` writes one to start from")}
	}
	return files, onePackage(files)
}

// onePackage refuses a stray file. The cue command passes over a file with no
// package line, which would switch off the assertions in it.
func onePackage(files []*ast.File) (findings spec.Findings) {
	lead := slices.MaxFunc(files, func(a, b *ast.File) int { return packageWeight(a) - packageWeight(b) })
	for _, file := range files {
		if file.PackageName() != lead.PackageName() {
			findings = append(findings, spec.RuleSyntax.At(spec.Pos{File: file.Filename},
				"this file is not in package %s, as %s is, and a folder must hold one spec; start it with `package %[1]s`, or name one file instead of the folder",
				lead.PackageName(), lead.Filename))
		}
	}
	return findings
}

func packageWeight(f *ast.File) int {
	if f.PackageName() == "" {
		return 0
	}
	return len(f.Decls)
}

// parseFile reports only the first syntax error, since the rest follow from it.
func parseFile(src source) (*ast.File, spec.Findings) {
	if bytes.IndexByte(src.Data, 0) >= 0 {
		return nil, spec.Findings{spec.RuleSyntax.At(spec.Pos{File: src.Name}, "the file is UTF-16, or is not text; save it as UTF-8")}
	}
	src.Data = normalized(src.Data)
	if pos, deep := tooDeep(src); deep {
		return nil, spec.Findings{nestingLimit(pos)}
	}
	file, err := parser.ParseFile(src.Name, bytes.NewBuffer(src.Data))
	if err == nil {
		return file, nil
	}
	first := errors.Errors(err)[0]
	pos := position(first.Position())
	pos.File = src.Name
	if habit, found := foreignHabit(src, pos); found {
		return nil, spec.Findings{habit}
	}
	return nil, spec.Findings{spec.RuleSyntax.At(pos, "%s", explainSyntax(message(first)))}
}

// normalized removes a byte order mark, which CUE would count as three columns,
// and mends line ends, since it takes a lone CR for a space.
func normalized(data []byte) []byte {
	text := strings.TrimPrefix(string(data), "\ufeff")
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}

// header parses a file's attributes and package line. It is empty if they are
// malformed, which parseFile reports.
func header(src source) *ast.File {
	file, err := parser.ParseFile(src.Name, normalized(src.Data), parser.PackageClauseOnly)
	if err != nil {
		return &ast.File{}
	}
	return file
}

// foreignHabit finds, up to an error, a line that is written as in YAML or TOML.
// CUE reports those by their consequences, sometimes lines later.
func foreignHabit(src source, upTo spec.Pos) (spec.Finding, bool) {
	lines := strings.Split(string(src.Data), "\n")
	for i, line := range lines[:min(upTo.Line, len(lines))] {
		if key, _, found := strings.Cut(line, " = "); found && spec.IsName(strings.TrimSpace(key)) {
			return spec.RuleSyntax.At(spec.Pos{File: src.Name, Line: i + 1, Column: len(key) + 2}, "a key takes a colon, not ="), true
		}
		text := strings.TrimLeft(line, " \t")
		start := spec.Pos{File: src.Name, Line: i + 1, Column: len(line) - len(text) + 1}
		switch key, _, isKey := strings.Cut(text, ":"); {
		case start.Line < upTo.Line-1: // further up, it may be inside a text of several lines
		case strings.HasPrefix(text, "# "):
			return spec.RuleSyntax.At(start, "a comment starts with //, not #"), true
		case isKey && strings.Contains(key, "-") && spec.IsName(strings.ReplaceAll(key, "-", "_")):
			return spec.RuleSyntax.At(start, "a name cannot have a hyphen; write %s", prose.Shorten(strings.ReplaceAll(key, "-", "_"))), true
		}
	}
	return spec.Finding{}, false
}

func nestingLimit(pos spec.Pos) spec.Finding {
	return spec.RuleLimit.At(pos, "the spec is nested too deeply here; the limit is %d levels, and %d terms in one expression", maxDepth, maxTerms)
}

// tooDeep scans ahead of the parser, which recurses without a limit on
// a: b: c: ... and on long expressions.
func tooDeep(src source) (spec.Pos, bool) {
	type level struct {
		depth, terms int
		inText       bool // the bracket is the \( of an interpolation
	}
	var s scanner.Scanner
	s.Init(token.NewFile(src.Name, -1, len(src.Data)), src.Data, nil, 0)
	var outer []level
	var current level
	for interpolating := false; s.ErrorCount == 0; {
		pos, tok, _ := s.Scan()
		opensInText := interpolating
		interpolating = tok == token.INTERPOLATION
		current.terms++
		switch tok {
		case token.EOF:
			return spec.Pos{}, false
		case token.COLON:
			current.depth++
		case token.LBRACE, token.LBRACK, token.LPAREN:
			current.inText = opensInText
			outer = append(outer, current)
			current = level{depth: current.depth + 1}
		case token.COMMA:
			current = level{}
			if len(outer) > 0 {
				current.depth = outer[len(outer)-1].depth + 1
			}
		case token.RBRACE, token.RBRACK, token.RPAREN:
			if len(outer) > 0 {
				current, outer = outer[len(outer)-1], outer[:len(outer)-1]
				interpolating = current.inText && strings.HasSuffix(s.ResumeInterpolation(), "(")
				current.inText = false
			}
		}
		if current.depth > maxDepth || current.terms > maxTerms {
			return position(pos), true
		}
	}
	return spec.Pos{}, false
}

func explainSyntax(problem string) string {
	for _, known := range [][2]string{
		{"UTF-8", "the file is not UTF-8; save it as UTF-8"},
		{"string literal not terminated", `a text is not closed; end it with " on the same line`},
		{"'“'", `this is a curly quote; write a straight one (")`},
		{"'„'", `this is a curly quote; write a straight one (")`},
		{"U+00A0", "this is a no-break space; write an ordinary one"},
		{"expected '}', found 'EOF'", "the file ends inside a block; a { above has no }"},
		{"expected ']', found 'EOF'", "the file ends inside a list; a [ above has no ]"},
		{"expected 'EOF', found '}'", "this } closes nothing; remove it, or add the { that it belongs to"},
		{"missing ','", "a comma, a colon or a closing bracket is missing before this, or a text has no quotes"},
		{"expected label or ':'", "a colon is missing before this, or a text has no quotes"},
		{"escape sequence", `a text has a backslash that means nothing; write \\ for a backslash`},
	} {
		if strings.Contains(problem, known[0]) {
			return known[1]
		}
	}
	return "this cannot be read as CUE: " + problem + "; look for a missing quote, colon, comma or brace"
}

// message returns a CUE error's words, without its path, on one line.
func message(err errors.Error) string {
	text := strings.TrimPrefix(errors.String(err), strings.Join(err.Path(), ".")+": ")
	return oneLine(text, 4*prose.MaxQuoted)
}

// oneLine joins the lines of s, and cuts it after most characters.
func oneLine(s string, most int) string {
	return prose.Clip(strings.Join(strings.Fields(s), " "), most)
}

func position(p token.Pos) spec.Pos {
	at := p.Position()
	return spec.Pos{File: at.Filename, Line: at.Line, Column: at.Column}
}
