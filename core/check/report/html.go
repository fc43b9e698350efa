package report

import (
	_ "embed"
	"html/template"
	"strings"
	"sync"
	"time"

	"a2adesk/core/check"
)

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template {
	funcs := template.FuncMap{"line": oneLine, "flaw": describeFlaw}
	return template.Must(template.New("").Funcs(funcs).Parse(pageSource))
})

type pageData struct {
	Batch
	Title    string
	When     string
	Tally    check.Tally
	Sections []pageSection
}

type pageSection struct {
	agentRow
	Skips  []skipGroup
	Passed []*check.Trial
}

// HTML renders one self-contained page, which has no scripts and loads nothing. It opens with a table of the agents.
func HTML(batch Batch) string {
	data := pageData{Batch: batch, Title: titleOf(batch.Reports), Tally: check.Count(batch.Reports...)}

	for _, row := range batch.agentRows() {
		data.When = row.Started.UTC().Format(time.DateTime) + " UTC"
		data.Sections = append(data.Sections, pageSection{
			agentRow: row,
			Skips:    groupSkips(*row.Report),
			Passed:   row.TrialsWithOutcome(check.Passed),
		})
	}

	var out strings.Builder
	_ = pageTemplate().Execute(&out, data) // The template is tested, and a builder cannot fail.

	return out.String()
}
