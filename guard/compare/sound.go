package compare

import (
	"strings"
	"unicode/utf8"
)

// A rule gives the sound of some letters, where the letters before and after them fit its patterns.
type rule struct {
	before, letters, after string
	sound                  string
}

// parseRule reads "ph", or "V(s)V" with patterns.
func parseRule(pattern, sound string) rule {
	before, rest, hasPatterns := strings.Cut(pattern, "(")
	if !hasPatterns {
		return rule{letters: pattern, sound: sound}
	}
	letters, after, _ := strings.Cut(rest, ")")
	return rule{before, letters, after, sound}
}

func (r rule) applies(word string, at int) bool {
	return strings.HasPrefix(word[at:], r.letters) && fits(r.before, word, at-len(r.before)) && fits(r.after, word, at+len(r.letters))
}

// fits reports whether a pattern fits a word from a position, which may be outside it.
func fits(pattern, word string, at int) bool {
	for i := range len(pattern) {
		if !fitsLetter(pattern[i], word, at+i) {
			return false
		}
	}
	return true
}

func fitsLetter(class byte, word string, at int) bool {
	if at < 0 || at >= len(word) {
		return class == '^' || class == '$' || class == 'K'
	}
	isVowel := strings.IndexByte("aeiouy", word[at]) >= 0
	switch class {
	case 'V':
		return isVowel
	case 'C', 'K':
		return !isVowel
	case 'F':
		return strings.IndexByte("eiy", word[at]) >= 0
	case '.':
		return true
	}
	return class == word[at]
}

// A vowel after a word's first is probably unstressed, and so is easily lost or taken for another.
const (
	weakDrop = 6
	weakSwap = 3
	// One that ends a word is what tells Paula from Paul.
	finalVowelDrop = slip + soundAlike
)

// pronounce guesses the sounds of a word in lower case. A letter with no rule stands for itself.
func (l *language) pronounce(word string) []symbol {
	sounds, stressed := make([]symbol, 0, len(word)), false
	for at := 0; at < len(word); {
		_, size := utf8.DecodeRuneInString(word[at:])
		sound := word[at : at+size]
		for _, r := range l.spelling[word[at]] {
			if r.applies(word, at) {
				sound, size = r.sound, len(r.letters)
				break
			}
		}
		at += size
		for _, c := range sound {
			if len(sounds) > 0 && sounds[len(sounds)-1].rune == c {
				continue
			}
			s := newSymbol(c)
			if cost, isFaint := l.faint[c]; isFaint {
				s.drop = cost
			}
			if strings.ContainsRune(l.vowels, c) {
				s.weak, stressed = stressed, true
			}
			if s.weak {
				s.drop = weakDrop
			}
			sounds = append(sounds, s)
		}
	}
	if last := len(sounds) - 1; last >= 0 && sounds[last].weak {
		sounds[last].drop = finalVowelDrop
	}
	return sounds
}

func (l *language) swapSounds(a, b symbol) int {
	cost := l.sounds.swap(a, b)
	if a.weak && b.weak {
		return min(cost, weakSwap)
	}
	return cost
}
