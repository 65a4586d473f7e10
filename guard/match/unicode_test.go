package match

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"testing"
	"unicode"
)

// Marks are reordered, dropped and composed by what stands beside them, which no test of one character shows.
// The hash was taken from the release that wrote format 2.
func TestKeysOfSequencesAreFrozen(t *testing.T) {
	blocks := [][2]rune{
		{' ', 0x7F}, {0xA0, 0x250}, {0x300, 0x370}, {0x300, 0x370}, {0x370, 0x700}, {0x900, 0x1200}, {0x1AB0, 0x2500},
		{0x3000, 0x3400}, {0xAC00, 0xAC40}, {0xF900, 0x10000}, {0x11000, 0x11A00}, {0xE0000, 0xE0200},
	}
	random, all := rand.NewPCG(1, 2), sha256.New()
	for range 30_000 {
		text := make([]rune, 6)
		for i := range text {
			block := blocks[random.Uint64()%uint64(len(blocks))]
			text[i] = block[0] + rune(random.Uint64()%uint64(block[1]-block[0]))
		}
		fmt.Fprintln(all, Key(string(text)), Plain(string(text)))
	}
	if got, want := fmt.Sprintf("%x", all.Sum(nil)[:8]), "16c542fede771ce9"; got != want {
		t.Errorf("the keys hash to %s, want %s (Go has Unicode %s)", got, want, unicode.Version)
	}
}
