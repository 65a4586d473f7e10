package policy

import "slices"

// NoticePlace returns the key of the spec that has the stage's notice. That of the first stage is the script's.
func (s *Stage) NoticePlace() string {
	if s.On == "" {
		return "script.notice"
	}
	return "stages." + s.Name + ".notice"
}

// NoticePlace returns the key of the spec that holds the action's own notice.
func (a *Action) NoticePlace() string { return "actions." + a.Name + ".notice" }

// RowNoticePlace returns the key of the spec that holds the notice of one of the action's when rows.
func (a *Action) RowNoticePlace(row *When) string {
	return "actions." + a.Name + ".when." + row.Name + ".notice"
}

// HasNotices reports whether the action, or one of its when rows, has a notice.
func (a *Action) HasNotices() bool {
	return a.Notice != "" || slices.ContainsFunc(a.When, func(w *When) bool { return w.Notice != "" })
}
