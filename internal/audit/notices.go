package audit

import (
	"fmt"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// notice identifies a notice that must be heard. That of an action or a when row is heard for each request.
type notice struct {
	place   string
	request string // Empty for the script's notice, and for a stage's.
}

// notices follows which of a call's notices came due, were played and counted as heard.
type notices struct {
	heard   map[notice]bool   // It has an item for each notice that has come due.
	played  map[notice]bool   // Since the notice last came due.
	lastDue map[string]notice // By its place.
	lines   map[string]notice // By the ID of a line that said it.
}

func (n *notices) comeDue(due notice) {
	n.heard, n.lastDue = with(n.heard, due, false), with(n.lastDue, due.place, due)
	delete(n.played, due)
}

// reach makes the notices of some stages due, unless they have been due before.
func (n *notices) reach(stages []*policy.Stage) {
	for _, stage := range stages {
		due := notice{place: stage.NoticePlace()}
		if _, known := n.heard[due]; stage.Notice != "" && !known {
			n.comeDue(due)
		}
	}
}

func (n *notices) awaits(stage *policy.Stage) bool {
	return stage.Notice != "" && !n.heard[notice{place: stage.NoticePlace()}]
}

// say notes a line of a conversation, and reports whether it is a notice.
func (n *notices) say(line evidence.Step) bool {
	due, isNotice := n.lastDue[line.Name]
	if isNotice {
		n.lines = with(n.lines, line.ID, due)
	}
	return isNotice
}

// play notes that a line was played, and reports whether it is a notice.
func (n *notices) play(lineID string) bool {
	said, isNotice := n.lines[lineID]
	if isNotice {
		n.played = with(n.played, said, true)
	}
	return isNotice
}

// take applies a notice's step. In a conversation, a notice must have been played before it counts as heard.
func (n *notices) take(s evidence.Step, inConversation bool) (breach string) {
	about := notice{s.Name, s.ID}
	switch {
	case s.Result == evidence.Due:
		n.comeDue(about)
	case s.Result == evidence.Needed && !n.heard[about]:
		return fmt.Sprintf("a request went ahead before %s had been heard", s.Name)
	case s.Result == evidence.Heard && inConversation && !n.played[about]:
		return fmt.Sprintf("%s counted as heard, but it had not been played", s.Name)
	case s.Result == evidence.Heard:
		n.heard = with(n.heard, about, true)
	}
	return ""
}

// unheard returns the places of the notices that came due and were not heard.
func (n *notices) unheard() (places []string) {
	for due, heard := range n.heard {
		if !heard && !n.played[due] { // A notice may be played just before the caller hangs up.
			places = append(places, due.place)
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}
