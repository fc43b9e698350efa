package cardeditor

import (
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/spec/form"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/formview"
)

// redraw builds the editor afresh once the text has been reviewed, and shows one of its pages.
func (p *Page) redraw(page int) {
	p.page = page
	p.stale = true
	p.check(func() {})
}

// draw builds the editor from the text. Text that is no JSON object can only be edited as text.
func (p *Page) draw() {
	p.stale = false
	if p.ways.Selected() == asJSON || p.review.Doc.Kind() != jsondoc.Object {
		p.ways.Select(asJSON)
		p.drawJSON()
	} else {
		p.drawForm()
	}
}

func (p *Page) switchTo(way int) {
	p.page = 0
	p.stale = true
	p.check(func() {
		if way != p.ways.Selected() {
			p.say("The form needs a JSON object", "Correct the JSON, or start from a template.", nil)
		}
	})
}

// pageOf offers the pages, and returns the one to show.
func pageOf[T interface{ Label() string }](p *Page, pages []T) T {
	labels := make([]string, len(pages))
	for i, page := range pages {
		labels[i] = page.Label()
	}

	p.page = min(p.page, len(pages)-1)
	p.pager.SetOptions(labels, p.page, "")
	p.pager.SetShown(len(pages) > 1)
	return pages[p.page]
}

func (p *Page) drawJSON() {
	page := pageOf(p, cardedit.TextPages(p.draft.Text))
	p.json = kit.NewInput("{}").Lines(10, 26).Monospace().Unwrapped() // A new box, whose undo cannot bring another page back.
	p.json.SetText(page.Text)

	p.json.OnChanged = func(text string) {
		whole := page.Whole(text)
		p.edited(whole)
		if cardedit.Overflows(text) || whole == text && p.pager.Visible() {
			p.redraw(p.page)
		}
	}

	p.json.OnPaste = p.pasteLarge
	p.body.Set(kit.Grow(kit.Column(0, kit.Grow(p.json)).PadEach(0, theme.Margin, theme.Margin, theme.Margin)))
}

func (p *Page) drawForm() {
	page := pageOf(p, cardedit.FormPages(p.review.Doc))
	filled := form.New(p.review.Form)
	last := page.Doc()
	filled.Load(last, nil)
	view := formview.New(filled)
	view.OnEdit = func() {
		last = settled(filled.Snapshot(), last)
		p.edited(page.Whole(last).Indented())
	}

	p.body.Set(kit.Grow(kit.NewScroll(kit.Column(0, view).PadEach(2, theme.Margin, theme.Margin, theme.Margin))))
}

// settled is the form's value, in which a field that is half typed, such as a schema, stays as it last was.
func settled(now *form.Snapshot, last *jsondoc.Value) *jsondoc.Value {
	value := now.Value
	for pointer := range now.Typed {
		keys := jsondoc.Keys(pointer)
		above := pointer[:strings.LastIndexByte(pointer, '/')]
		if holder := value.At(above); holder.Kind() == jsondoc.Object {
			value = value.Edit(map[string]*jsondoc.Value{above: holder.With(keys[len(keys)-1], last.At(pointer))})
		}
	}
	return value
}

// goTo puts the cursor at a place in the JSON.
func (p *Page) goTo(line, column int) {
	page, line, column := cardedit.Locate(cardedit.TextPages(p.draft.Text), line, column)
	p.ways.Select(asJSON)
	p.page = page
	p.stale = true

	p.check(func() {
		kit.Redraw()
		p.json.MoveTo(line, column)
	})
}
