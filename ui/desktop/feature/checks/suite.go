package checks

import (
	"context"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/check"
	"a2adesk/core/check/suite"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// saveDelay is how long after the last keystroke the suite is saved.
const saveDelay = 400 * time.Millisecond

const suiteHelp = "Choose “Add to the suite” in a run's ⋯ menu, or write a case like this one. " +
	"To run the suite in CI, export it and use a2adesk check --suite FILE."

const suiteExample = `cases:
  - name: Three nights in Seattle
    skill: search-hotels
    data:
      city: Seattle
    expect:
      state: completed
      values:
        /hotels/0/stars: 5
      text: nights in Seattle
      outputSchema: true
      within: 5s`

// suitePane edits the agent's suite as YAML. Whatever is typed is saved, even if it does not parse yet.
type suitePane struct {
	*kit.Split
	view      *View
	jobs      loop.Queue
	saveTimer loop.Timer

	editor    *code.Editor
	errorArea *kit.Box
	caseCount *kit.Label
}

func newSuitePane(v *View) *suitePane {
	p := &suitePane{
		view:      v,
		editor:    code.NewEditor(syntax.YAML, "No cases yet").Frameless().WithSchema(suite.Schema()),
		errorArea: kit.Column(0).PadEach(0, theme.Margin, theme.Spacing, theme.Margin),
		caseCount: kit.NewLabel("", theme.Caption),
	}
	p.editor.Check = nil
	p.editor.OnChanged = func(string) { p.saveTimer.Start(saveDelay, p.save) }

	footer := kit.Row(theme.Spacing,
		kit.NewButton(kit.Primary, "Run the suite", p.run),
		kit.Grow(p.caseCount),
		kit.NewButton(kit.Secondary, "Import…", func() { kit.PickFile(p.importFile) }),
		kit.NewButton(kit.Secondary, "Export…", p.export),
	).Pad(theme.Margin, 5).WithMinHeight(51).WithHairlines(kit.Top)
	left := kit.Column(0, kit.Grow(p.editor), p.errorArea, footer)

	help := kit.Column(10,
		kit.NewText("A suite is a list of requests, each with its expected result", theme.Strong),
		kit.NewText(suiteHelp, theme.MutedBody),
		code.NewViewer(syntax.YAML, suiteExample),
	).Pad(theme.Margin, 14)

	p.Split = kit.SideBySide("suite", left, kit.NewScroll(help), 720, 420, 260).WithEvenShare()

	return p
}

// showError shows an error below the editor. Nil clears it.
func (p *suitePane) showError(err error) {
	p.errorArea.Set(kit.ErrorNotice(err))
}

func (p *suitePane) load() {
	p.saveTimer.Flush()
	bench := p.view.bench
	id := p.view.agent.ID

	p.jobs.Add(func(context.Context) func() {
		source, err := bench.Suite(id)

		return func() {
			p.showError(err)
			if err != nil {
				return
			}

			p.editor.SetText(source)
			p.validate()
		}
	})
}

func (p *suitePane) save() {
	bench := p.view.bench
	id := p.view.agent.ID
	source := p.editor.Text()

	p.jobs.Add(func(context.Context) func() {
		if err := bench.SaveSuite(id, source); err != nil {
			return func() { p.showError(err) }
		}
		return p.validate
	})
}

// validate shows the number of cases, or why the YAML does not parse.
func (p *suitePane) validate() {
	p.validateThen(func(suite.Suite) {})
}

// validateThen is like validate, and calls onValid with the suite if it parses.
func (p *suitePane) validateThen(onValid func(suite.Suite)) {
	source := p.editor.Text()

	p.jobs.Add(func(context.Context) func() {
		parsed, err := suite.Parse([]byte(source))
		problems := code.ErrorProblems(source, err)

		return func() {
			p.editor.ShowProblems(source, problems)
			p.showError(err)
			if err != nil {
				return
			}

			p.caseCount.SetText(human.Count(len(parsed.Cases), "case"))
			onValid(parsed)
		}
	})
}

func (p *suitePane) run() {
	p.saveTimer.Flush()

	p.validateThen(func(parsed suite.Suite) {
		_, err := p.view.host.Target()
		if len(parsed.Cases) == 0 {
			err = fault.New(fault.Usage, "The suite has no cases")
		}

		p.showError(err)
		if err != nil {
			return
		}

		plan := p.view.newPlan()
		plan.Groups = []check.Group{check.Suite}
		plan.AllowCalls = true
		plan.Suite = parsed
		p.view.start(plan)
	})
}

// importFile replaces the suite with a file's text, if that is a valid suite.
func (p *suitePane) importFile(path string) {
	p.jobs.Add(func(context.Context) func() {
		_, err := suite.ReadFile(path)
		if err != nil {
			return func() { p.showError(err) }
		}

		// suite.ReadFile has just read and decoded the same file.
		data, _ := limit.YAML.ReadFile(path)
		text, _ := jsondoc.DecodeText(data)

		return func() {
			p.showError(nil)
			p.confirmReplace(strings.ReplaceAll(text, "\r\n", "\n"))
		}
	})
}

// confirmReplace replaces the suite, and asks first unless the current one is empty.
func (p *suitePane) confirmReplace(source string) {
	replace := func() {
		p.editor.SetText(source)
		p.save()
	}

	if strings.TrimSpace(p.editor.Text()) == "" {
		replace()
		return
	}

	kit.Confirm("Replace the suite?", "Its current cases cannot be brought back.", "Replace", replace)
}

func (p *suitePane) export() {
	name := strings.ToLower(strings.ReplaceAll(p.view.agent.Name(), " ", "-"))
	kit.SaveFile(name+"-suite.yaml", p.editor.Text(), p.view.showSaved)
}
