package compare

import (
	"embed"
	"io/fs"
	"strconv"
	"strings"
	"sync"
)

//go:embed languages/*.txt
var languageFiles embed.FS

// A language holds what is easily misheard in one language. languages/en.txt describes the format.
type language struct {
	letters  pairs               // whose names sound alike
	misheard map[string][]option // what a word may stand for, when someone is spelling
	years    map[string]string   // whose last two digits sound alike
	spelling map[byte][]rule     // by the first letter that they rewrite
	sounds   pairs
	faint    map[rune]int // the cost of missing a sound, where that is less than a slip
	vowels   string       // among the sounds
	lists    map[listed]bool
}

// listed is a word in one of the sections that are plain lists.
type listed struct{ section, word string }

func (l *language) has(section, word string) bool { return l.lists[listed{section, word}] }

// languages parses the files once. They are part of the program, and a test reads them all.
var languages = sync.OnceValue(func() map[string]*language {
	all := map[string]*language{}
	files, _ := fs.ReadDir(languageFiles, "languages")
	for _, file := range files {
		data, _ := languageFiles.ReadFile("languages/" + file.Name())
		all[strings.TrimSuffix(file.Name(), ".txt")] = parseLanguage(string(data))
	}
	return all
})

func languageOf(tag string) *language {
	base, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(tag, "_", "-")), "-")
	if l, known := languages()[base]; known {
		return l
	}
	return languages()["other"]
}

func parseLanguage(data string) *language {
	l := &language{years: map[string]string{}, misheard: map[string][]option{}, spelling: map[byte][]rule{}, faint: map[rune]int{}, lists: map[listed]bool{}}
	section := ""
	for line := range strings.Lines(data) {
		switch line = strings.TrimSpace(line); {
		case line == "" || strings.HasPrefix(line, "//"):
		case line[0] == '[':
			section = strings.Trim(line, "[]")
		default:
			for entry := range strings.SplitSeq(line, ",") {
				left, right, _ := strings.Cut(entry, "=")
				l.define(section, strings.Fields(left), strings.Fields(right))
			}
		}
	}
	return l
}

func (l *language) define(section string, keys, values []string) {
	for _, key := range keys {
		switch section {
		case "letters":
			l.letters.add(key, soundAlike)
		case "misheard":
			for _, v := range values {
				text, doubt, _ := strings.Cut(v, ":")
				l.misheard[key] = append(l.misheard[key], option{text, number(doubt)})
			}
		case "years":
			l.years[key], l.years[values[0]] = values[0], key
		case "spelling":
			r := parseRule(key, strings.Join(values, ""))
			l.spelling[r.letters[0]] = append(l.spelling[r.letters[0]], r)
		case "sounds":
			l.sounds.add(key, number(values[0]))
		case "faint":
			l.faint[rune(key[0])] = number(values[0])
		case "vowels":
			l.vowels += key
		case "echoes", "for", "announcers", "spaces", "titles", "suffixes", "clauses", "articles":
			l.lists[listed{section, key}] = true
		default:
			panic("compare: a language has the unknown section " + section)
		}
	}
}

// number reads a cost, which is 0 if it is left out.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
