package cardeditor

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
)

// sources lists what a card can be started from.
func (p *Page) sources() (items []kit.MenuItem) {
	for _, template := range cardedit.Templates() {
		items = append(items, kit.MenuItem{Label: template.Name, Note: "Template", Action: func() {
			p.replace(workbench.CardDraft{Text: template.Doc.Indented()}, "Started from a template", template.Summary, nil)
		}})
	}

	items = append(items, kit.MenuItem{Label: "A file…", Action: func() { kit.PickFile(p.Open) }})
	for _, agent := range p.bench.Agents.List() {
		items = append(items, kit.MenuItem{Label: human.Line(agent.Name(), 60), Note: "Copy", Action: func() { p.Copy(agent) }})
	}

	return items
}

// replace puts another draft in the editor, with the way back.
func (p *Page) replace(next workbench.CardDraft, message, hint string, details []string) {
	before := p.draft
	p.draft = next
	p.say(message, hint, details, kit.NewButton(kit.Link, "Undo", func() { p.replace(before, "The earlier card is back", "", nil) }))
	p.redraw(0)
}

func (p *Page) load(message string, read func() (string, error)) {
	p.jobs.Add(func(context.Context) func() {
		text, err := read()
		return func() {
			p.notice.Set(kit.Problem(err))
			if err == nil {
				p.replace(workbench.CardDraft{Text: text}, message, "", nil)
			}
		}
	})
}

// Copy starts from a saved agent's card.
func (p *Page) Copy(agent saved.Agent) {
	p.load("Started from a copy of "+agent.Name(), func() (string, error) {
		found, err := agent.Card()
		if err != nil {
			return "", err
		}
		return cardedit.Copy(found.Card), nil
	})
}

// Open starts from a file, even one that needs mending before it is a card.
func (p *Page) Open(path string) {
	p.load("Started from "+path, func() (text string, err error) {
		data, err := limit.Document.ReadFile(path)
		if err == nil {
			text, err = jsondoc.FileText(data)
		}
		if err != nil {
			return "", fault.New(fault.Usage, "%s cannot be read: %v", path, err)
		}
		return laidOut(text), nil
	})
}

// pasteLarge starts from a text that is more than a page, which the box would be slow to take.
func (p *Page) pasteLarge(clipboard fyne.Clipboard) bool {
	text := clipboard.Content()
	if len(text) <= kit.MaxEditable {
		return false
	}

	p.load("Started from the pasted text", func() (string, error) {
		if err := limit.Document.Check(len(text)); err != nil {
			return "", fault.New(fault.Usage, "The pasted text is %v", err)
		}
		return laidOut(text), nil
	})

	return true
}

// laidOut indents JSON that came on one line.
func laidOut(text string) string {
	if strings.Contains(strings.TrimSpace(text), "\n") {
		return text
	}
	return jsondoc.Indent(text)
}

func (p *Page) toV1() {
	p.check(func() {
		old := p.review.Card
		draft := p.draft
		p.jobs.Add(func(context.Context) func() {
			if old == nil {
				return nil
			}
			doc, changes := cardedit.ToV1(old)
			draft.Text = doc.Indented()
			return func() { p.replace(draft, "Converted to 1.0, with "+human.Count(len(changes), "change"), "", changes) }
		})
	})
}
