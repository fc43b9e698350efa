package compose

import (
	"path/filepath"
	"slices"

	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

var partNames = map[protocol.PartKind]string{
	protocol.TextPart: "Text",
	protocol.DataPart: "Data",
	protocol.FilePart: "File",
	protocol.LinkPart: "URL",
}

// AttachmentList shows the parts that follow the main one. It is next to the editor, and is never folded away.
//
// A draft that is being saved shares the slice of attachments, so every change works on a copy.
type AttachmentList struct {
	composer *Composer
	rows     *kit.Box
}

func newAttachmentList(c *Composer) *AttachmentList {
	return &AttachmentList{composer: c, rows: kit.Column(6)}
}

// AttachFile adds a file to the request. The file is read when the request is sent.
func (l *AttachmentList) AttachFile(path string) { l.add(protocol.FilePart, path) }

// PickFile asks for a file to attach.
func (l *AttachmentList) PickFile() { kit.PickFile(l.AttachFile) }

func (l *AttachmentList) refresh() {
	extras := &l.composer.editor().extras

	rows := make([]kit.View, len(extras.Attachments))
	for i := range extras.Attachments {
		rows[i] = l.row(extras, i)
	}

	l.rows.Set(rows...)
}

func (l *AttachmentList) row(extras *agents.Extras, index int) kit.View {
	name := partNames[extras.Attachments[index].Kind]
	remove := func() {
		extras.Attachments = slices.Delete(slices.Clone(extras.Attachments), index, index+1)
		l.refresh()
		l.composer.edited()
	}

	addMetadata, metadata := l.metadataViews(extras, index)
	row := kit.Row(theme.Spacing,
		kit.FixedWidth(34, kit.NewLabel(name, theme.MutedBody)),
		kit.Grow(l.valueView(extras, index)),
		addMetadata,
		kit.NewIconButton(kit.IconClose, "Remove the "+name+" part", remove),
	)

	return kit.Column(5, row, metadata).PadEach(5, 5, 5, 10).Card()
}

// metadataViews returns the field for a part's metadata, and the link that stands in for it until it is used.
func (l *AttachmentList) metadataViews(extras *agents.Extras, index int) (link *kit.Button, field *kit.Box) {
	input := newMetadataInput()
	input.SetText(extras.Attachments[index].Metadata)
	input.OnChanged = func(text string) {
		extras.Attachments = slices.Clone(extras.Attachments)
		extras.Attachments[index].Metadata = text
		l.composer.edited()
	}

	field = kit.Row(theme.Spacing, kit.NewLabel("Part metadata", theme.Caption), kit.Grow(input))
	link = kit.NewButton(kit.SmallLink, "+ Metadata", func() {
		link.Hide()
		field.Show()
		kit.Focus(input)
	})

	isSet := input.Text() != ""
	field.SetShown(isSet)
	link.SetShown(!isSet)

	return link, field
}

// valueView shows a file's path, or an input for any other kind of part.
func (l *AttachmentList) valueView(extras *agents.Extras, index int) kit.View {
	attachment := extras.Attachments[index]

	save := func(text string) {
		extras.Attachments = slices.Clone(extras.Attachments)
		extras.Attachments[index].Value = text
		l.composer.edited()
	}

	var input *kit.Input
	switch attachment.Kind {
	case protocol.FilePart:
		return pathView(attachment.Value)
	case protocol.DataPart:
		data := code.NewEditor(syntax.JSON, "{}").Rows(2, 10)
		data.SetText(attachment.Value)
		data.OnChanged = save
		return data
	case protocol.LinkPart:
		input = kit.NewInput("https://example.com/report.pdf").Monospace()
	case protocol.TextPart:
		input = kit.NewInput("More text").MultiLine(1, 8)
	}

	input.SetText(attachment.Value)
	input.OnChanged = save

	return input
}

func pathView(path string) kit.View {
	name := kit.NewLabel(filepath.Base(path), theme.Body)
	folder := kit.NewLabel(filepath.Dir(path), theme.Caption)

	return kit.Row(6, name, kit.Grow(folder))
}

func (l *AttachmentList) add(kind protocol.PartKind, value string) {
	extras := &l.composer.editor().extras
	extras.Attachments = append(slices.Clip(extras.Attachments), agents.Attachment{Kind: kind, Value: value})
	l.refresh()
	l.composer.edited()

	added := l.rows.Last()
	l.composer.panel.scroll.Reveal(added)
	if kind != protocol.FilePart {
		kit.Focus(added)
	}
}

// addButtons returns a heading over one button for each kind of part.
func (l *AttachmentList) addButtons() kit.View {
	heading := kit.Row(6,
		kit.NewLabel("More parts", theme.Body),
		kit.NewLabel("or drop files on the window", theme.Caption),
	)

	buttons := kit.Flow(14, kit.NewButton(kit.Link, "+ File…", l.PickFile))
	for _, kind := range []protocol.PartKind{protocol.LinkPart, protocol.TextPart, protocol.DataPart} {
		buttons.Add(kit.NewButton(kit.Link, "+ "+partNames[kind], func() { l.add(kind, "") }))
	}

	return kit.Column(3, heading, buttons)
}
