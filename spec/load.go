package spec

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Load reads and checks the spec in a .cue file, or in a folder that holds one
// CUE package. The Spec is nil if any finding is an error. An error means that
// the spec could not be read at all.
//
// CUE can be made to evaluate for ever or to use all memory. A program that
// loads other people's specs must limit both from outside.
func Load(path string) (*Spec, Findings, error) {
	sources, err := readSources(path)
	if err != nil {
		return nil, nil, err
	}
	dir := path
	if sources[0].name == path {
		dir = ""
	}
	s, findings := compile(sources, dir)
	if s != nil && dir == "" {
		findings = append(findings, unreadParts(sources[0])...)
	}
	return s, findings, nil
}

// Parse is Load for one file in memory.
func Parse(filename string, src []byte) (*Spec, Findings) {
	return compile([]source{{name: filename, data: src}}, "")
}

func compile(sources []source, dir string) (*Spec, Findings) {
	root, findings := evaluate(sources, dir)
	if root == nil {
		return nil, findings.Sorted()
	}
	d := decode(root)
	if d.overrun != nil {
		return nil, Findings{*d.overrun}
	}
	// Where a user's own definition refuses an unknown key too, the decoder says it better.
	decoded := map[Pos]bool{}
	for _, f := range d.findings {
		decoded[f.Pos] = true
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return decoded[f.Pos] && strings.HasSuffix(f.Message, "field not allowed") })
	findings = withoutEchoes(slices.Concat(findings, d.findings, check(d)).Sorted())
	if findings.Failed() {
		return nil, findings
	}
	return d.spec, findings
}

type source struct {
	name   string
	data   []byte
	onDisk bool
}

func readSources(path string) ([]source, error) {
	names, err := sourceNames(path)
	if err != nil {
		return nil, err
	}
	var sources []source
	room := int64(MaxBytes)
	for _, name := range names {
		data, err := readAtMost(name, room+1)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source{name, data, true})
		if room -= int64(len(data)); room < 0 {
			break
		}
	}
	return sources, nil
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
