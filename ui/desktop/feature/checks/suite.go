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
	"a2adesk/ui/desktop/view/content"
)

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

// suitePane edits the agent's suite as YAML. All that is typed is kept, whether or not it can be read yet.
type suitePane struct {
	*kit.Split
	view           *View
	editor         *kit.Input
	place, outcome *kit.Box
	count          *kit.Label
	jobs           loop.Queue
	pause          loop.Timer

	source string
}

func newSuitePane(v *View) *suitePane {
	p := &suitePane{view: v, editor: kit.NewInput("No cases yet").Lines(24, 2000).Monospace(), place: kit.Column(0).Pad(theme.Margin, 12), count: kit.NewLabel("", theme.Caption)}
	p.outcome = kit.Column(0).PadEach(0, theme.Margin, theme.Gap, theme.Margin)
	p.editor.OnChanged = func(text string) {
		p.source = text
		p.pause.Start(400*time.Millisecond, p.save)
	}

	footer := kit.Row(theme.Gap, kit.NewButton(kit.Primary, "Run the suite", p.run), kit.Grow(p.count),
		kit.NewButton(kit.Secondary, "Import…", func() { kit.PickFile(p.read) }),
		kit.NewButton(kit.Secondary, "Export…", func() {
			kit.SaveFile(strings.ToLower(strings.ReplaceAll(v.agent.Name(), " ", "-"))+"-suite.yaml", p.source, v.saved)
		})).Pad(theme.Margin, 5).AtLeast(51).Ruled(kit.Top)

	help := kit.Column(10, kit.NewText("A suite is saved requests, each with what it should get", theme.Strong),
		kit.NewText("Choose “Add to the suite” in a run's ⋯ menu, or write a case like this one. Export it, and the command a2adesk check --suite FILE runs it in CI.", theme.Quiet),
		content.Code(suiteExample)).Pad(theme.Margin, 14)
	p.Split = kit.SideBySide("suite", kit.Column(0, kit.Grow(kit.NewScroll(p.place)), p.outcome, footer), kit.NewScroll(help), 720, 420, 260).Even()
	return p
}

func (p *suitePane) load() {
	p.pause.Flush()
	bench := p.view.bench
	id := p.view.agent.ID
	p.jobs.Add(func(context.Context) func() {
		source, err := bench.Suite(id)
		return func() {
			p.outcome.Set(kit.Problem(err))
			if err == nil {
				p.show(source)
				p.judge(func(suite.Suite) {})
			}
		}
	})
}

func (p *suitePane) show(source string) {
	p.source = source
	if len(source) > kit.MaxEditable {
		p.place.Set(kit.NewText("It is too long to edit here. Export it, edit the file, and import that.", theme.Quiet), content.Code(source))
		return
	}

	p.place.Set(p.editor)
	if p.editor.Text() != source {
		p.editor.SetText(source)
	}
}

func (p *suitePane) save() {
	bench := p.view.bench
	id := p.view.agent.ID
	source := p.source
	p.jobs.Add(func(context.Context) func() {
		if err := bench.SaveSuite(id, source); err != nil {
			return func() { p.outcome.Set(kit.Problem(err)) }
		}
		return func() { p.judge(func(suite.Suite) {}) }
	})
}

// judge says whether the YAML can be read, and passes it on if so.
func (p *suitePane) judge(then func(suite.Suite)) {
	source := p.source
	p.jobs.Add(func(context.Context) func() {
		read, err := suite.Parse([]byte(source))
		return func() {
			p.outcome.Set(kit.Problem(err))
			if err == nil {
				p.count.SetText(human.Count(len(read.Cases), "case"))
				then(read)
			}
		}
	})
}

func (p *suitePane) run() {
	p.pause.Flush()
	p.judge(func(read suite.Suite) {
		_, err := p.view.host.Target()
		if len(read.Cases) == 0 {
			err = fault.New(fault.Usage, "The suite has no cases")
		}

		p.outcome.Set(kit.Problem(err))
		if err == nil {
			plan := p.view.plan(check.Suite)
			plan.Call = true
			plan.Suite = read
			p.view.start(plan, true)
		}
	})
}

// read replaces the suite with a file's, once that is known to be one.
func (p *suitePane) read(path string) {
	p.jobs.Add(func(context.Context) func() {
		_, err := suite.ReadFile(path)
		data, _ := limit.YAML.ReadFile(path)
		text, _ := jsondoc.FileText(data)
		replace := func() {
			p.show(strings.ReplaceAll(text, "\r\n", "\n"))
			p.save()
		}

		return func() {
			p.outcome.Set(kit.Problem(err))
			if err == nil && strings.TrimSpace(p.source) == "" {
				replace()
			} else if err == nil {
				kit.Confirm("Replace the suite?", "Its present cases cannot be brought back.", "Replace", replace)
			}
		}
	})
}
