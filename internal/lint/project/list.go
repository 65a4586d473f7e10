package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"disclosegen/spec"
)

// list returns the paths of the files that lint reads, from dir and with forward slashes.
func list(dir string) ([]string, []Problem, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, nil, fmt.Errorf("cannot read the folder %s: %s", dir, cause(err))
	}
	if !exists(dir, "agent.yml") && !exists(dir, "skills") {
		return nil, nil, fmt.Errorf("%s is not a Rasa project with skills: it has no agent.yml and no skills folder", dir)
	}
	l := lister{dir: dir}
	l.walk(".", nil)
	return l.paths, l.problems, nil
}

type lister struct {
	dir      string
	paths    []string
	problems []Problem
}

// walk follows symbolic links, as Rasa does, but not one that leads back to a parent.
func (l *lister) walk(folder string, parents []fs.FileInfo) {
	name := filepath.Join(l.dir, folder)
	info, errStat := os.Stat(name)
	entries, errRead := os.ReadDir(name)
	if err := errors.Join(errStat, errRead); err != nil {
		l.problems = append(l.problems, Problem{spec.Pos{File: name}, cause(err)})
		return
	}
	if slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
		return
	}
	for _, entry := range entries {
		rel := path.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case !isFolder(name, entry):
			if wanted(rel) {
				l.paths = append(l.paths, rel)
			}
		case !l.skipped(rel):
			l.walk(rel, append(parents, info))
		}
	}
}

func (l *lister) skipped(folder string) bool {
	switch path.Base(folder) {
	case "__pycache__", "node_modules", "site-packages":
		return true
	}
	name := filepath.Join(l.dir, folder)
	return folder == "tests" || folder == "venv" || strings.HasPrefix(folder, "skills/_") ||
		exists(name, "pyvenv.cfg") || exists(name, "conda-meta")
}

func wanted(rel string) bool {
	folder, name := path.Split(rel)
	inSkill := path.Dir(path.Clean(folder)) == "skills"
	switch name {
	case "agent.yml":
		return folder == ""
	case "skill.md":
		return inSkill
	case "memory.yml", "responses.yml":
		return folder == "" || inSkill
	}
	return path.Ext(name) == ".py"
}

func isFolder(parent string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(parent, entry.Name()))
	return err == nil && info.IsDir()
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// cause returns an error's text without the path, which the position has.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
