// Package manual follows the pages of the manual as a reader would. Its tests run every example,
// and check every link.
//
// A block is followed according to its language:
//
//   - A block that comes after the words "as `NAME`:" is saved as that file.
//   - An "sh" block is run, and must succeed.
//   - In a "console" block, each "$ " line is run, and must print what follows it. See [Matches].
package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"disclosegen/internal/test/testenv"
)

// Block is a fenced code block.
type Block struct {
	Line     int
	Language string
	Text     string
	File     string // where the reader is told to save it, if anywhere
}

var fenced = regexp.MustCompile("(?ms)(?:[Aa]s\\s`([^`\n]+)`:\n\n)?^```(\\w*)\n(.*?)^```$")

// Read returns the page at a path from the root of the repository.
func Read(t testing.TB, path string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// Blocks returns the code blocks of a page, in order.
func Blocks(page string) []Block {
	var blocks []Block
	for _, at := range fenced.FindAllStringSubmatchIndex(page, -1) {
		block := Block{Line: 1 + strings.Count(page[:at[4]], "\n"), Language: page[at[4]:at[5]], Text: page[at[6]:at[7]]}
		if at[2] >= 0 {
			block.File = page[at[2]:at[3]]
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// varying matches what differs from run to run: a time, a fingerprint, a key or a hash.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]+Z?|\d\d:\d\d:\d\d|\b[0-9a-f]{10,}\b`)

// Matches reports whether a page shows what a command printed. White space, times and hashes do not
// count, and "..." on the page stands for any text.
func Matches(shown, printed string) bool {
	plain := func(text string) string {
		return strings.Join(strings.Fields(varying.ReplaceAllString(text, "#")), "")
	}
	pieces := strings.Split(shown, "...")
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(plain(piece))
	}
	return regexp.MustCompile("^" + strings.Join(pieces, ".*") + "$").MatchString(plain(printed))
}
