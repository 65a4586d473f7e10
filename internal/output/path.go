package output

import (
	"os"
	"path/filepath"
)

// RealPath returns the absolute path at which dir is, or would be made, with no symbolic link in it.
func RealPath(dir string) (string, error) {
	if filepath.IsAbs(dir) {
		return followLinks(filepath.Clean(dir)), nil
	}
	// filepath.Abs would not do: ".." leaves the real working folder, not a link to it.
	cwd, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return followLinks(filepath.Join(followLinks(cwd), dir)), nil
}

// followLinks resolves as much of an absolute path as exists.
func followLinks(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	if parent := filepath.Dir(dir); parent != dir {
		return filepath.Join(followLinks(parent), filepath.Base(dir))
	}
	return dir
}
