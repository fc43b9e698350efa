package agents

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// attachForm replaces a skill's schema with one of the user's own.
type attachForm struct {
	popupForm
	input *code.Editor
	// attach saves a schema. Nil goes back to the card's.
	attach func(*jsondoc.Value) error
}

func showAttachForm(anchor kit.View, current *card.Contract, attach func(*jsondoc.Value) error) {
	f := &attachForm{
		input:  code.NewEditor(syntax.JSON, "Paste a JSON Schema").Rows(10, 16),
		attach: attach,
	}

	var detach kit.View
	if current != nil && current.Origin == card.Attached {
		detach = kit.NewButton(kit.Secondary, "Detach", f.detach)
		f.input.SetText(current.Doc.Indented())
	}

	fields := []kit.View{
		kit.NewLabel("It is kept on this machine, and used in place of the card's.", theme.Caption),
		f.input,
	}
	buttons := []kit.View{
		kit.NewButton(kit.Secondary, "From a file…", func() { kit.PickFile(f.attachFile) }),
		detach,
		kit.Spacer(),
		kit.NewButton(kit.Secondary, "Cancel", f.close),
		kit.NewButton(kit.Primary, "Attach", f.attachTyped),
	}
	f.show(anchor, 520, "Attach your own schema", fields, buttons)
	f.popup.HasUnsavedWork = func() bool { return f.input.Text() != "" }
}

func (f *attachForm) detach() {
	f.save(func() error { return f.attach(nil) })
}

func (f *attachForm) attachFile(path string) {
	f.attachFrom(func() ([]byte, error) { return limit.Document.ReadFile(path) })
}

func (f *attachForm) attachTyped() {
	text := f.input.Text()
	f.attachFrom(func() ([]byte, error) { return []byte(text), limit.Document.Check(len(text)) })
}

func (f *attachForm) attachFrom(read func() ([]byte, error)) {
	f.save(func() error {
		data, err := read()
		if err != nil {
			return fault.New(fault.Usage, "The schema cannot be read: %v", err)
		}

		doc, err := parseSchema(data)
		if err != nil {
			return err
		}
		return f.attach(doc)
	})
}

func parseSchema(data []byte) (*jsondoc.Value, error) {
	doc, err := jsondoc.ParseFile(data)
	if err != nil {
		return nil, fault.New(fault.Usage, "The schema is not valid JSON: %v", err)
	}

	doc, _ = schema.Convert(doc, false)
	if doc == nil {
		const hint = `A schema looks like {"type": "object", "properties": {…}}.`
		return nil, fault.New(fault.Usage, "This JSON does not describe any fields").WithHint(hint)
	}

	if _, err := schema.Load(doc); err != nil {
		return nil, fault.New(fault.Usage, "The schema cannot be used: %v", err)
	}
	return doc, nil
}
