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

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"line": line}).Parse(pageSource))
})

type pageData struct {
	Title, When string
	Failed      bool
	Tally       check.Tally
	Sections    []pageSection
}

type pageSection struct {
	*check.Report
	Tally  check.Tally
	Skips  []skip
	Passed []*check.Result
}

// HTML is one page with no scripts, which loads nothing.
func HTML(reports []check.Report, failOn finding.Severity) string {
	data := pageData{Title: subjectOf(reports), Tally: check.Count(reports...)}
	for i := range reports {
		r := &reports[i]
		data.Sections = append(data.Sections, pageSection{r, check.Count(*r), skipsOf(*r), r.Having(check.Passed)})
		data.When = r.Started.UTC().Format(time.DateTime) + " UTC"
		data.Failed = data.Failed || r.Stopped
	}

	data.Failed = data.Failed || data.Tally.Reaches(failOn)
	var out strings.Builder
	_ = page().Execute(&out, data) // The template is tested, and a builder cannot fail.
	return out.String()
}
