package output

import (
	"errors"
	"io/fs"
	"os"
	"path"
)

// Reading takes plain paths, which are much quicker than os.Root. Only the
// writer can do harm through a link that is made meanwhile.

// inspect returns the creation or the update of a file under dir, with what is there now.
func inspect(dir, file string) (Change, error) {
	c := Change{Kind: Create, Dir: dir, Path: file}
	info, err := os.Lstat(c.Name())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c, nil
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	default:
		c.Kind, c.mode = Update, info.Mode().Perm()
		c.Old, err = os.ReadFile(c.Name())
	}
	return c, failure("read", c.Name(), err)
}

// linkTo returns the outermost symbolic link on the way from dir to file, or "".
func linkTo(dir, file string) (link string) {
	for ; file != "."; file = path.Dir(file) {
		if info, err := os.Lstat(nameIn(dir, file)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			link = nameIn(dir, file)
		}
	}
	return link
}
