package spec

import "os"

// Past this size, parsing a spec twice costs more than the answer saves.
const maxPlainBytes = 64 << 10

// IsPlain reports whether the spec at path is small and holds only literals, so
// that Load reads it without evaluating it, and needs no limits from outside.
func IsPlain(path string) bool {
	names, err := sourceNames(path)
	if err != nil || len(names) > 1 || names[0] != path && inModule(path) {
		return false
	}
	// A pipe can be read only once, so it is left for Load.
	if info, err := os.Stat(names[0]); err != nil || !info.Mode().IsRegular() || info.Size() > maxPlainBytes {
		return false
	}
	sources, err := readSources(path)
	if err != nil {
		return false
	}
	files, findings := parseAll(sources)
	return findings == nil && outlineOf(files).complete
}
