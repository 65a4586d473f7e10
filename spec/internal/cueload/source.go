// Package cueload is all that knows CUE. It reads a spec's files, and evaluates
// them to a tree of plain values with positions, or to findings.
package cueload

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"disclosegen/spec"
)

// Files is the text of one spec.
type Files struct {
	Sources []source
	Dir     string // the folder that was named, if a folder was
}

type source struct {
	Name   string
	Data   []byte
	OnDisk bool
}

// InMemory is a spec of one file, which can import only CUE's standard library.
func InMemory(name string, data []byte) Files {
	return Files{Sources: []source{{Name: name, Data: data}}}
}

// Read reads a .cue file, or a folder's package, until it has passed spec.MaxBytes.
func Read(path string) (Files, error) {
	names, err := sourceNames(path)
	if err != nil {
		return Files{}, err
	}
	var files Files
	if names[0] != path {
		files.Dir = path
	}
	room := int64(spec.MaxBytes)
	for _, name := range names {
		data, err := readAtMost(name, room+1)
		if err != nil {
			return Files{}, err
		}
		files.Sources = append(files.Sources, source{name, data, true})
		room -= int64(len(data))
		if room < 0 {
			break
		}
	}
	return files, nil
}

func sourceNames(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && inPackage(entry.Name()) {
			names = append(names, filepath.Join(path, entry.Name()))
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no .cue file", path)
	}
	return names, nil
}

// inPackage reports whether the cue command would read a file of this name.
func inPackage(name string) bool {
	stem, ok := strings.CutSuffix(name, ".cue")
	return ok && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "_") &&
		!strings.HasSuffix(stem, "_tool") && !strings.HasSuffix(stem, "_test")
}

func readAtMost(name string, size int64) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}
