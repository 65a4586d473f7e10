package output

import (
	"errors"
	"io/fs"
	"os"
	"path"
)

// reader looks at an output folder. Plain paths are much quicker than os.Root,
// and only the writer can do harm through a link that is made meanwhile.
type reader struct {
	dir   string
	links map[string]string // for each folder seen, the symbolic link on the way to it, or ""
}

// inspect returns the creation or the update of file, with what is there now, or
// else the name of a symbolic link on the way to it.
func (r *reader) inspect(file string) (c Change, link string, err error) {
	c = Change{Kind: Create, Dir: r.dir, Path: file}
	if link := r.linkTo(path.Dir(file)); link != "" {
		return c, link, nil
	}
	info, err := os.Lstat(c.Name())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c, "", nil
	case err != nil:
	case isLink(info):
		return c, c.Name(), nil
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	default:
		c.Kind, c.mode = Update, info.Mode().Perm()
		c.Old, err = os.ReadFile(c.Name())
	}
	return c, "", failure("read", c.Name(), err)
}

func (r *reader) linkTo(dir string) string {
	link, seen := r.links[dir]
	if seen {
		return link
	}
	if link = r.linkTo(path.Dir(dir)); link == "" {
		if info, err := os.Lstat(nameIn(r.dir, dir)); err == nil && isLink(info) {
			link = nameIn(r.dir, dir)
		}
	}
	r.links[dir] = link
	return link
}

func isLink(info fs.FileInfo) bool { return info.Mode()&fs.ModeSymlink != 0 }
