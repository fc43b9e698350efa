package cardeditor

import (
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/spec/form"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/formview"
)

// showPage checks the text, and then rebuilds the body to show one of the card's pages.
func (p *Page) showPage(index int) { p.showPageThen(index, nil) }

func (p *Page) showPageThen(index int, onShown func()) {
	p.pageIndex = index
	p.needsRebuild = true
	p.saveAndCheck(onShown)
}

// rebuildBody builds the editor from the text. Text that is not a JSON object can only be edited as JSON.
func (p *Page) rebuildBody() {
	p.needsRebuild = false
	if p.mode.Selected() == jsonMode || p.review.Doc.Kind() != jsondoc.Object {
		p.mode.Select(jsonMode)
		p.showJSON()
		return
	}

	p.buildForm()
}

func (p *Page) switchMode(mode int) {
	p.showPageThen(0, func() {
		if p.mode.Selected() == mode {
			return
		}
		p.showNotice(&fault.Fault{
			Message: "The form needs a JSON object",
			Hint:    "Correct the JSON, or start from a template.",
		})
	})
}

// updatePager lists the form's pages in the pager, and returns the current one.
func (p *Page) updatePager(pages []cardedit.FormPage) cardedit.FormPage {
	labels := make([]string, len(pages))
	for i, page := range pages {
		labels[i] = page.Label()
	}

	p.pageIndex = min(p.pageIndex, len(pages)-1)
	p.pager.SetOptions(labels, p.pageIndex, "")
	p.pager.SetShown(len(pages) > 1)
	return pages[p.pageIndex]
}

func (p *Page) showJSON() {
	p.pager.Hide()
	p.json.SetText(p.draft.Text)
	p.body.Set(kit.Separator(), kit.Grow(p.json))
}

func (p *Page) buildForm() {
	page := p.updatePager(cardedit.FormPages(p.review.Doc))
	value := page.Doc()
	fields := form.New(p.review.Form)
	fields.Load(value, nil)

	view := formview.New(fields)
	view.OnEdit = func() {
		value = mergeEdit(fields.Snapshot(), value)
		p.recordEdit(page.Merge(value).Indented())
	}

	padded := kit.Column(0, view).PadEach(2, theme.Margin, theme.Margin, theme.Margin)
	p.body.Set(kit.Grow(kit.NewScroll(padded)))
}

// mergeEdit returns the form's value. A field that is half typed, such as a schema, keeps its previous value.
func mergeEdit(snapshot *form.Snapshot, previous *jsondoc.Value) *jsondoc.Value {
	value := snapshot.Value
	for pointer := range snapshot.Unparsed {
		parentPointer := pointer[:strings.LastIndexByte(pointer, '/')]
		parent := value.At(parentPointer)
		if parent.Kind() != jsondoc.Object {
			continue
		}

		keys := jsondoc.SplitPointer(pointer)
		restored := parent.With(keys[len(keys)-1], previous.At(pointer))
		value = value.Edit(map[string]*jsondoc.Value{parentPointer: restored})
	}
	return value
}

// goTo shows the JSON, with the cursor at a line and column.
func (p *Page) goTo(line, column int) {
	p.mode.Select(jsonMode)
	p.showPageThen(0, func() { p.json.FocusAt(line, column) })
}
