package output

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lockName is in a folder while a run writes there. The lock on it is the
// system's, so it ends with the process, however that ends.
const lockName = ".disclosegen.lock"

// home is the deepest folder under Dir that holds all the files. It is the same
// place whether the user named it or a folder above it.
func (f Folder) home() string {
	if len(f.Files) == 0 {
		return "."
	}
	home := path.Dir(f.Files[0].Path)
	for _, file := range f.Files {
		for home != "." && !strings.HasPrefix(file.Path, home+"/") {
			home = path.Dir(home)
		}
	}
	return home
}

// lock waits until no other run is writing to any of the folders.
func (w *writer) lock(folders []Folder) error {
	var homes []string
	for _, folder := range folders {
		home, err := w.makeHome(folder)
		if err != nil {
			return failure("write", nameIn(folder.Dir, folder.home()), err)
		}
		homes = append(homes, home)
	}
	slices.Sort(homes) // in one order, so that two runs never wait for each other
	for _, home := range homes {
		if err := w.lockFile(filepath.Join(home, lockName)); err != nil {
			return failure("write", home, err)
		}
	}
	return nil
}

// makeHome returns the real path of the folder's home.
func (w *writer) makeHome(folder Folder) (string, error) {
	if err := w.open(folder.Dir, folder.home()); err != nil {
		return "", err
	}
	return RealPath(nameIn(folder.Dir, folder.home()))
}

func (w *writer) lockFile(name string) error {
	// A run deletes the file as it finishes, so the lock that we waited for may
	// be on a file that is gone. It counts only if the file still has the name.
	for {
		if named, err := os.Lstat(name); err == nil && !named.Mode().IsRegular() {
			return errors.New(lockName + " is not a regular file")
		} else if slices.ContainsFunc(w.locks, func(held *lockedfile.File) bool { return isFile(held, named) }) {
			return nil
		}
		file, err := lockedfile.Edit(name)
		if err != nil {
			return err
		}
		if named, _ := os.Lstat(name); isFile(file, named) {
			w.locks = append(w.locks, file)
			return nil
		}
		file.Close()
	}
}

func isFile(file *lockedfile.File, named fs.FileInfo) bool {
	open, err := file.Stat()
	return err == nil && os.SameFile(open, named)
}

func (w *writer) unlock() {
	for _, file := range w.locks {
		err := os.Remove(file.Name())
		file.Close()
		if err != nil && runtime.GOOS == "windows" {
			_ = os.Remove(file.Name()) // Windows deletes a file only if no run has it open
		}
	}
}
