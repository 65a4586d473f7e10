package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"disclosegen/spec"
)

// list returns the paths of the files that lint reads in a folder, from dir and with forward
// slashes. It follows symbolic links, as Rasa does, but not one that leads back to a parent.
func (p *Project) list(dir, folder string, parents []fs.FileInfo) (paths []string) {
	name := filepath.Join(dir, folder)
	info, errStat := os.Stat(name)
	entries, errRead := os.ReadDir(name)
	if err := errors.Join(errStat, errRead); err != nil {
		p.Problems = append(p.Problems, Problem{spec.Pos{File: name}, cause(err)})
		return nil
	}
	if slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
		return nil
	}
	for _, entry := range entries {
		rel := path.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case !isFolder(name, entry):
			if wanted(rel) {
				paths = append(paths, rel)
			}
		case !skipped(dir, rel):
			paths = append(paths, p.list(dir, rel, append(parents, info))...)
		}
	}
	return paths
}

func skipped(dir, folder string) bool {
	switch path.Base(folder) {
	case "__pycache__", "node_modules", "site-packages":
		return true
	}
	name := filepath.Join(dir, folder)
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
