package report

import (
	_ "embed"
	"html/template"
	"strings"
	"sync"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/check"
)

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template {
	funcs := template.FuncMap{"line": oneLine}
	return template.Must(template.New("").Funcs(funcs).Parse(pageSource))
})

type pageData struct {
	Title    string
	When     string
	Failed   bool
	Tally    check.Tally
	Sections []pageSection
}

type pageSection struct {
	*check.Report
	Tally  check.Tally
	Skips  []skipGroup
	Passed []*check.Trial
}

// HTML renders one self-contained page, which has no scripts and loads nothing.
func HTML(reports []check.Report, failOn finding.Severity) string {
	tally := check.Count(reports...)
	data := pageData{Title: titleOf(reports), Failed: tally.HasAtLeast(failOn), Tally: tally}

	for i := range reports {
		report := &reports[i]
		data.Sections = append(data.Sections, pageSection{
			Report: report,
			Tally:  check.Count(*report),
			Skips:  groupSkips(*report),
			Passed: report.TrialsWithOutcome(check.Passed),
		})

		data.When = report.Started.UTC().Format(time.DateTime) + " UTC"
		if report.Stopped {
			data.Failed = true
		}
	}

	var out strings.Builder
	_ = pageTemplate().Execute(&out, data) // The template is tested, and a builder cannot fail.

	return out.String()
}
