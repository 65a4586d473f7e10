package output

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"disclosegen/gen"
	"disclosegen/internal/merge"
)

// headerLines is how far down a file the notice may be.
const headerLines = 5

// IsGenerated reports whether the whole of a file is the generator's. A file
// that only quotes the notice, or has it between markers, is the team's.
func IsGenerated(content []byte) bool {
	n := 0
	for line := range bytes.Lines(content) {
		n++
		if n > headerLines || bytes.Contains(line, []byte(merge.Begin)) {
			break
		}
		if string(bytes.Trim(line, "\ufeff \t\r\n/#<!->")) == gen.Notice {
			return true
		}
	}
	return false
}

// findOrphans returns the deletion of each generated file that the folder no longer
// has, and of each working file of another run.
func findOrphans(folder Folder) (orphans, leftovers []Change, err error) {
	produced := make(map[string]bool, len(folder.Files)) // the files, and the folders above them
	for _, file := range folder.Files {
		for name := file.Path; name != "."; name = path.Dir(name) {
			produced[name] = true
		}
	}
	lock := path.Join(folder.home(), lockName)
	isLeftover := func(file string) bool {
		if match := stagedName.FindStringSubmatch(path.Base(file)); match != nil {
			target := path.Join(path.Dir(file), match[1])
			return produced[target] || folder.Covers(target)
		}
		return file == lock
	}
	// WalkDir follows no link, so a second name for a live file is not an orphan.
	err = fs.WalkDir(os.DirFS(folder.Dir), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return failure("read", nameIn(folder.Dir, file), err)
		case entry.IsDir() && file != "." && !produced[file] && !folder.reaches(file):
			return fs.SkipDir
		case entry.Type().IsRegular() && isLeftover(file):
			leftovers = append(leftovers, Change{Kind: Delete, Dir: folder.Dir, Path: file})
			return nil
		case !entry.Type().IsRegular() || produced[file] || !folder.Covers(file):
			return nil
		}
		c, err := inspect(folder.Dir, file)
		if folder.owns(c) {
			c.Kind = Delete
			orphans = append(orphans, c)
		}
		return err
	})
	return orphans, leftovers, err
}

// Covers reports whether file is in the folder's territory.
func (f Folder) Covers(file string) bool {
	return slices.ContainsFunc(f.Territory, func(pattern string) bool { return matches(pattern, file) })
}

// reaches reports whether some of the folder's territory is under dir.
func (f Folder) reaches(dir string) bool {
	return slices.ContainsFunc(f.Territory, func(pattern string) bool {
		for parent := path.Dir(pattern); parent != "."; parent = path.Dir(parent) {
			if matches(parent, dir) {
				return true
			}
		}
		return false
	})
}

// matches is path.Match, except that no wildcard matches what is hidden.
func matches(pattern, name string) bool {
	ok, _ := path.Match(pattern, name) // only a malformed pattern fails, and it matches nothing
	return ok && (!strings.HasPrefix(path.Base(name), ".") || path.Base(name) == path.Base(pattern))
}
