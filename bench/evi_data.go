package main

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// EVI (Spithourakis et al., 2022; PolyAI; CC BY 4.0) is a set of real calls in which people give a postcode,
// a name and a date of birth, three times each. Its files are at github.com/PolyAI-LDN/evi-paper, under data/.

// account is one of EVI's synthetic customers.
type account struct{ key, postcode, firstName, lastName, born string }

// recording is one answer, as the speech recogniser heard it.
type recording struct {
	text         string
	alternatives []string
}

// recordedCall is a caller's recordings, in order, by the item that they were asked for.
type recordedCall struct {
	account    account
	recordings map[string][]recording
}

// readTable returns each row of a file by its column names.
func readTable(path string, separator rune) (rows []map[string]string) {
	file := must(os.Open(path))
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.LazyQuotes = separator, true
	lines := must(reader.ReadAll())
	for _, line := range lines[min(1, len(lines)):] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func readAccounts(folder string) (accounts []account) {
	for _, row := range readTable(filepath.Join(folder, "records.en.csv"), ',') {
		first, last, _ := strings.Cut(row["name"], " ")
		accounts = append(accounts, account{row["scenario_id"], row["postcode"], cmp.Or(row["name_first"], first), cmp.Or(row["name_last"], last), row["dob"]})
	}
	return accounts
}

// readCalls leaves out a call that is about none of the accounts.
func readCalls(folder string, accounts []account) (calls []*recordedCall) {
	byKey := map[string]account{}
	for _, a := range accounts {
		byKey[a.key] = a
	}
	rows := readTable(filepath.Join(folder, "dialogues.en.tsv"), '\t')
	turn := func(row map[string]string) int {
		n, _ := strconv.Atoi(row["turn_num"]) // without the column, the file's order stands
		return n
	}
	slices.SortStableFunc(rows, func(a, b map[string]string) int { return turn(a) - turn(b) })
	byID := map[string]*recordedCall{}
	for _, row := range rows {
		key := row["scenario_id"]
		if listed := textsIn(key); len(listed) > 0 {
			key = listed[0]
		}
		a, known := byKey[key]
		if !known {
			continue
		}
		id := row["dialogue_id"]
		if byID[id] == nil {
			byID[id] = &recordedCall{a, map[string][]recording{}}
			calls = append(calls, byID[id])
		}
		byID[id].recordings[row["item"]] = append(byID[id].recordings[row["item"]], recordingOf(row))
	}
	if len(calls) == 0 {
		log.Panicf("%s has no call about any of its customers", folder)
	}
	return calls
}

const maxAlternatives = 5

func recordingOf(row map[string]string) recording {
	text := strings.TrimSpace(row["transcription"])
	others := slices.DeleteFunc(textsIn(row["nbest"]), func(other string) bool { return other == text || other == "" })
	return recording{text, others[:min(len(others), maxAlternatives)]}
}

var pythonText = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)

// textsIn reads a list, which the files write in JSON or in Python.
func textsIn(list string) (texts []string) {
	if !strings.HasPrefix(list, "[") || json.Unmarshal([]byte(list), &texts) == nil {
		return texts
	}
	for _, found := range pythonText.FindAllStringSubmatch(list, -1) {
		texts = append(texts, found[1]+found[2])
	}
	return texts
}
