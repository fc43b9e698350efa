package cardeditor

import (
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
)

// sourceMenu lists what a card can be started from.
func (p *Page) sourceMenu() []kit.MenuItem {
	var items []kit.MenuItem
	for _, template := range cardedit.Templates() {
		start := func() {
			draft := workbench.CardDraft{Text: template.Doc.Indented()}
			p.replaceDraft(draft, &fault.Fault{Message: "Started from a template", Hint: template.Summary})
		}
		items = append(items, kit.MenuItem{Label: template.Name, Note: "Template", Action: start})
	}

	items = append(items, kit.MenuItem{Label: "A file…", Action: func() { kit.PickFile(p.StartFromFile) }})

	for _, agent := range p.bench.Agents.List() {
		items = append(items, kit.MenuItem{
			Label:  human.Line(agent.Name(), 60),
			Note:   strings.TrimSuffix("Copy, "+agent.Ref.Alias.Environment, ", "),
			Action: func() { p.StartFromAgent(agent) },
		})
	}

	return items
}

// replaceDraft puts another draft in the editor, and shows a notice with a button to undo that.
func (p *Page) replaceDraft(next workbench.CardDraft, notice *fault.Fault) {
	previous := p.draft
	p.draft = next

	undo := kit.NewButton(kit.Link, "Undo", func() {
		p.replaceDraft(previous, &fault.Fault{Message: "The earlier card is back"})
	})
	p.showNotice(notice, undo)
	p.showPage(0)
}

// startFrom calls read in the background, and replaces the draft with the text that it returns.
func (p *Page) startFrom(message string, read func() (string, error)) {
	p.jobs.Add(func(context.Context) func() {
		text, err := read()
		return func() {
			p.notice.Set(kit.ErrorNotice(err))
			if err == nil {
				p.replaceDraft(workbench.CardDraft{Text: text}, &fault.Fault{Message: message})
			}
		}
	})
}

// StartFromAgent starts from a saved agent's card.
func (p *Page) StartFromAgent(agent saved.Agent) {
	p.startFrom("Started from a copy of "+agent.Name(), func() (string, error) {
		found, err := agent.Card()
		if err != nil {
			return "", err
		}
		return cardedit.EditableText(found.Card), nil
	})
}

// StartFromFile starts from a file, even one that is not yet a valid card.
func (p *Page) StartFromFile(path string) {
	p.startFrom("Started from "+path, func() (string, error) {
		text, err := readTextFile(path)
		if err != nil {
			return "", fault.New(fault.Usage, "%s cannot be read: %v", path, err)
		}
		return indentIfOneLine(text), nil
	})
}

func readTextFile(path string) (string, error) {
	data, err := limit.Document.ReadFile(path)
	if err != nil {
		return "", err
	}
	return jsondoc.DecodeText(data)
}

func indentIfOneLine(text string) string {
	if strings.Contains(strings.TrimSpace(text), "\n") {
		return text
	}
	return jsondoc.Indent(text)
}

func (p *Page) convertToV1() {
	p.saveAndCheck(func() {
		original := p.review.Card
		if original == nil {
			return
		}

		draft := p.draft
		p.jobs.Add(func(context.Context) func() {
			doc, changes := cardedit.ToV1(original)
			draft.Text = doc.Indented()
			notice := &fault.Fault{
				Message: "Converted to 1.0, with " + human.Count(len(changes), "change"),
				Details: changes,
			}
			return func() { p.replaceDraft(draft, notice) }
		})
	})
}
