package audit

import (
	"bytes"
	"html/template"
	"time"

	"disclosegen/internal/report"
	"disclosegen/templates"
)

// Page returns the report as one HTML page, which runs no script and loads nothing.
func (r *Report) Page() ([]byte, error) {
	page, err := template.New("audit").Funcs(template.FuncMap{
		"text":  report.OneLine, // A call's ID is the client's own text, and could reverse what follows it.
		"clock": func(t time.Time) string { return t.UTC().Format(time.TimeOnly) },
	}).Parse(templates.AuditPage)
	if err != nil {
		return nil, err
	}
	sections := r.Summary()
	for _, list := range []Section{r.UnheardList(), r.PendingList()} {
		if len(list.Rows) > maxListed {
			list.Title, list.Rows = list.Title+": the first of them", list.Rows[:maxListed]
		}
		if len(list.Rows) > 0 {
			sections = append(sections, list)
		}
	}
	var b bytes.Buffer
	err = page.Execute(&b, struct {
		*Report
		Sections []Section
	}{r, sections})
	return b.Bytes(), err
}
