package guard

import (
	"context"
	"slices"
	"strings"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// The notices of an action and its when rows are heard for each request, so that a warning about one
// payment does not stand for the next. Where playback is not reported, they are part of the read-back.

// maxWarned is how many such notices a call remembers having heard.
const maxWarned = 128

// noticesOf returns the notices that a request needs, in words. If one lacks a value, loadErr is set.
func (c *Call) noticesOf(ctx context.Context, j *job) (notices []Arrival) {
	add := func(place string, text policy.Text) {
		said, complete := c.fill(ctx, text, &lineValues{Request: c.labelled(j), approving: true})
		if !complete {
			c.fail(missingValueError(place))
		}
		words, _ := c.fill(ctx, text, &lineValues{Request: j.said, approving: true, withoutStated: true})
		key := place + "#" + evidence.ShortID(j.binding) + "#" + c.hash("notice", j.binding, words)
		notices = append(notices, Arrival{Stage: key, Place: place, Text: said, Notice: true})
	}
	if j.Notice != "" {
		add(j.NoticePlace(), j.Notice)
	}
	for _, row := range j.rowsWithNotices() {
		add(j.RowNoticePlace(row), row.Notice)
	}
	return notices
}

// rowsWithNotices returns the when rows that hold for a job and have a notice.
func (j *job) rowsWithNotices() (rows []*policy.When) {
	for i, holds := range j.evidence.When {
		if holds && j.When[i].Notice != "" {
			rows = append(rows, j.When[i])
		}
	}
	return rows
}

// noteNeededNotices logs which rows' notices a request needs as it runs, since an audit cannot tell which rows hold.
func (c *Call) noteNeededNotices(j *job) {
	if j.retry {
		return // Its notices were heard before its first try.
	}
	for _, row := range j.rowsWithNotices() {
		c.Note(evidence.Step{Kind: evidence.Notice, Name: j.RowNoticePlace(row), Result: evidence.Needed, ID: evidence.ShortID(j.binding)})
	}
}

// unheardNotices returns how a request ends if it still needs a notice, or nil.
func (c *Call) unheardNotices(ctx context.Context, j *job) *ending {
	if !j.HasNotices() || j.failedAt != 0 { // A retry has no caller, and its notice was heard at the time.
		return nil
	}
	due := slices.DeleteFunc(c.noticesOf(ctx, j), func(n Arrival) bool { return slices.Contains(c.state.Warned, n.Stage) })
	switch {
	case len(due) == 0 && c.loadErr == nil:
		return nil
	case c.ReportsPlayback:
		return &ending{result: ResultNoticeRequired, rule: "notice", notices: due}
	}
	return &ending{result: ResultReadBackRequired, rule: "notice"}
}

func (s *callState) markWarned(key string) {
	if !slices.Contains(s.Warned, key) && !s.Ended {
		s.Warned = append(s.Warned[max(0, len(s.Warned)+1-maxWarned):], key)
	}
}

// forgetNotices has a request that is done warned of again, if it is repeated. After a blind request that would
// show whether it was done.
func (c *Call) forgetNotices(ctx context.Context, j *job) {
	if j.HasNotices() && !j.blind {
		ofRequest := func(key string) bool { return strings.Contains(key, "#"+evidence.ShortID(j.binding)+"#") }
		c.updateOrLog(ctx, func(s *callState) { s.Warned = slices.DeleteFunc(s.Warned, ofRequest) })
	}
}

// Heard records that a notice has been played to its end. The key is its Arrival's Stage.
func (c *Call) Heard(ctx context.Context, key string) error {
	place, _, ofRequest := strings.Cut(key, "#")
	if stage, known := c.policy.StageNamed(key); known {
		place = c.policy.Stages[stage].NoticePlace()
	}
	err := c.update(ctx, func(s *callState) {
		if ofRequest {
			s.markWarned(key)
		} else {
			s.Noticed = with(s.Noticed, key, "")
		}
	})
	if err == nil {
		c.noteNotice(Arrival{Stage: key, Place: place}, evidence.Heard)
	}
	return err
}

// noteNotice logs a notice. The key of a request's notice is its place, the request's ID and a hash, with # between them.
func (c *Call) noteNotice(n Arrival, result string) {
	_, rest, _ := strings.Cut(n.Stage, "#")
	request, _, _ := strings.Cut(rest, "#")
	c.Note(evidence.Step{Kind: evidence.Notice, Name: n.Place, Result: result, ID: request})
}
