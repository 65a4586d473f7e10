package talk_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/talk"
)

// examples returns the manual's code blocks of one kind.
func examples(t *testing.T, kind string) (blocks []string) {
	page, err := os.ReadFile("../../docs/conversation.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```"+kind+"\n(.*?)```").FindAllSubmatch(page, -1) {
		blocks = append(blocks, string(match[1]))
	}
	if blocks == nil {
		t.Fatalf("the manual has no %s example", kind)
	}
	return blocks
}

func TestTheManualsDialoguesAreFromSavedCalls(t *testing.T) {
	files, _ := filepath.Glob("../../examples/*/calls/*.txt")
	for _, dialogue := range examples(t, "text") {
		if !slices.ContainsFunc(files, func(file string) bool {
			saved, _ := os.ReadFile(file)
			return strings.Contains(string(saved), dialogue)
		}) {
			t.Errorf("no saved call has\n%s", dialogue)
		}
	}
}

func TestTheManualsEventsGetItsReplies(t *testing.T) {
	c := &caller{t: t, rig: newRig(t), id: "c-1"}
	for exchange := range slices.Chunk(examples(t, "json"), 2) {
		var event talk.Event
		var want talk.Reply
		if json.Unmarshal([]byte(exchange[0]), &event) != nil || json.Unmarshal([]byte(exchange[1]), &want) != nil {
			t.Fatalf("this is not an event and its reply: %s", exchange)
		}
		got := c.send(event).reply
		if got.Tools, got.Memory = nil, nil; !reflect.DeepEqual(got, want) {
			t.Errorf("the reply is %+v, and in the manual %+v", got, want)
		}
	}
}
