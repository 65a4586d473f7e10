package output

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/sync/errgroup"
)

// Apply brings the folders up to date, or leaves the files as they were.
//
// Runs take turns. Another may have written since p was made, so p is made again
// once the folders are locked, and afterwards says what was done.
func (p *Plan) Apply() error {
	if err := p.obstacle(); err != nil || len(p.Changes)+len(p.leftovers) == 0 {
		return err
	}
	return withWriter(func(w *writer) error {
		if err := w.lock(p.folders); err != nil {
			return err
		}
		if err := p.refresh(); err != nil {
			return err
		}
		w.clear(p.leftovers)
		return w.apply(p.Changes)
	})
}

// Write makes all of the changes or none. It is for files that no Plan owns.
func Write(changes []Change) error {
	return withWriter(func(w *writer) error { return w.apply(changes) })
}

// withWriter removes the folders that work made, if it fails.
func withWriter(work func(*writer) error) error {
	w := &writer{roots: map[string]*os.Root{}}
	err := work(w)
	w.close()
	if err == nil || errors.Is(err, errNotRestored) {
		return err
	}
	for _, dir := range slices.Backward(w.createdDirs) {
		_ = os.Remove(dir) // at worst an empty folder stays
	}
	return fmt.Errorf("%w; nothing was changed", err)
}

var errNotRestored = errors.New("some files were changed and could not be restored")

// apply first writes each new text beside its file, which is where a full disk
// or a read-only folder shows. Only then are files deleted and replaced, each in
// one step; if even that fails, the steps so far are reversed.
func (w *writer) apply(changes []Change) error {
	done, err := w.write(changes)
	if err != nil {
		if _, undoErr := w.write(reverse(done)); undoErr != nil {
			return fmt.Errorf("%w; %w: %w", err, errNotRestored, undoErr)
		}
		return err
	}
	for _, c := range changes {
		if c.Kind == Delete {
			removeEmptyDirs(w.roots[c.Dir], path.Dir(c.Path))
		}
	}
	return nil
}

func (w *writer) clear(leftovers []Change) {
	for _, c := range leftovers {
		if path.Base(c.Path) != lockName { // that one is ours now
			_ = w.roots[c.Dir].Remove(c.Path) // at worst it stays, and nothing reads it
			removeEmptyDirs(w.roots[c.Dir], path.Dir(c.Path))
		}
	}
}

// stagedName matches the name that a new text has until it replaces its file.
var stagedName = regexp.MustCompile(`^\.(.+)\.[0-9a-f]{8}\.tmp$`)

func reverse(changes []Change) []Change {
	opposite := [...]Kind{Create: Delete, Update: Update, Delete: Create}
	var reversed []Change
	for _, c := range changes {
		c.Kind, c.Old, c.New = opposite[c.Kind], c.New, c.Old
		reversed = append(reversed, c)
	}
	return reversed
}

type writer struct {
	roots       map[string]*os.Root
	locks       []*lockedfile.File
	createdDirs []string
}

func (w *writer) close() {
	w.unlock()
	for _, root := range w.roots {
		root.Close()
	}
}

// write returns the changes that it made, even if it fails.
func (w *writer) write(changes []Change) (done []Change, err error) {
	suffix := fmt.Sprintf(".%08x.tmp", rand.Uint32())
	staged := func(c Change) string { return path.Join(path.Dir(c.Path), "."+path.Base(c.Path)+suffix) }
	defer func() {
		for _, c := range changes[len(done):] {
			if root := w.roots[c.Dir]; root != nil {
				_ = root.Remove(staged(c)) // it may never have been made
			}
		}
	}()

	opened := map[string]bool{}
	for _, c := range changes {
		if folder := filepath.Dir(c.Name()); !opened[folder] || w.roots[c.Dir] == nil {
			if err := w.open(c.Dir, path.Dir(c.Path)); err != nil {
				return nil, failure("write", c.Name(), err)
			}
			opened[folder] = true
		}
	}
	var staging errgroup.Group
	staging.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range changes {
		staging.Go(func() error { return failure("write", c.Name(), w.stage(c, staged(c))) })
	}
	if err := staging.Wait(); err != nil {
		return nil, err
	}
	for i, c := range changes {
		if root := w.roots[c.Dir]; c.Kind == Delete {
			err = failure("delete", c.Name(), root.Remove(c.Path))
		} else {
			err = failure("write", c.Name(), root.Rename(staged(c), c.Path))
		}
		if err != nil {
			return changes[:i], err
		}
	}
	return changes, nil
}

func (w *writer) stage(c Change, staged string) error {
	if c.Kind == Delete {
		return nil
	}
	file, err := w.roots[c.Dir].OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if c.mode != 0 {
		err = file.Chmod(c.mode)
	}
	if err == nil {
		_, err = file.Write(c.New)
	}
	return errors.Join(err, file.Close())
}

// open adds dir to the roots. It makes dir, and the folder sub under it, if they are missing.
func (w *writer) open(dir, sub string) error {
	w.noteMissingDirs(nameIn(dir, sub))
	if w.roots[dir] == nil {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			return err
		}
		w.roots[dir] = root
	}
	return w.roots[dir].MkdirAll(sub, 0o777)
}

// noteMissingDirs records what making dir will create, outermost first.
func (w *writer) noteMissingDirs(dir string) {
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		w.noteMissingDirs(filepath.Dir(dir))
		w.createdDirs = append(w.createdDirs, dir)
	}
}

// removeEmptyDirs removes dir and its parents while they hold nothing but
// Python's cache of what was deleted.
func removeEmptyDirs(root *os.Root, dir string) {
	for ; dir != "."; dir = path.Dir(dir) {
		entries, _ := fs.ReadDir(root.FS(), dir) // Remove decides
		if len(entries) == 1 && entries[0].IsDir() && entries[0].Name() == "__pycache__" {
			_ = root.RemoveAll(path.Join(dir, "__pycache__"))
		}
		if root.Remove(dir) != nil {
			return
		}
	}
}

// failure words an error about the user's file, not about a temporary one.
func failure(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, name, err)
}
