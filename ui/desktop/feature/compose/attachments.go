package compose

import (
	"path/filepath"
	"slices"

	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

var partNames = map[protocol.PartKind]string{protocol.TextPart: "Text", protocol.DataPart: "Data", protocol.FilePart: "File", protocol.LinkPart: "URL"}

// showAttachments lists the further parts under the editor, where they are never folded away.
func (c *Composer) showAttachments() {
	extras := &c.editor().extras
	rows := make([]kit.View, len(extras.Attachments))
	for i, attachment := range extras.Attachments {
		name := partNames[attachment.Kind]
		remove := kit.NewIconButton(kit.IconClose, "Remove the "+name+" part", func() {
			extras.Attachments = slices.Delete(slices.Clone(extras.Attachments), i, i+1)
			c.showAttachments()
			c.edited()
		})

		rows[i] = kit.Row(theme.Gap, kit.Fixed(34, kit.NewLabel(name, theme.Quiet)), kit.Grow(c.attachmentView(extras, i)), remove).PadEach(5, 5, 5, 10).Card()
	}

	c.attachments.Set(rows...)
}

func (c *Composer) attachmentView(extras *agents.Extras, i int) kit.View {
	var input *kit.Input
	switch attachment := extras.Attachments[i]; attachment.Kind {
	case protocol.FilePart:
		return kit.Row(6, kit.NewLabel(filepath.Base(attachment.Value), theme.Body), kit.Grow(kit.NewLabel(filepath.Dir(attachment.Value), theme.Caption)))
	case protocol.LinkPart:
		input = kit.NewInput("https://example.com/report.pdf").Monospace()
	case protocol.DataPart:
		input = kit.NewInput("{}").Lines(2, 10).Monospace()
	case protocol.TextPart:
		input = kit.NewInput("More text").Lines(1, 8)
	}

	input.SetText(extras.Attachments[i].Value)
	input.OnChanged = func(text string) {
		extras.Attachments = slices.Clone(extras.Attachments) // A draft that is being saved shares the old slice.
		extras.Attachments[i].Value = text
		c.edited()
	}

	return input
}

func (c *Composer) attach(kind protocol.PartKind, value string) {
	extras := &c.editor().extras
	extras.Attachments = append(slices.Clip(extras.Attachments), agents.Attachment{Kind: kind, Value: value})
	c.showAttachments()
	c.edited()
	added := c.attachments.Last()
	c.scroll.Reveal(added)
	if kind != protocol.FilePart {
		kit.Focus(added)
	}
}

// AttachFile adds a file to the request. It is read when the request is sent.
func (c *Composer) AttachFile(path string) { c.attach(protocol.FilePart, path) }

// PickFile asks for a file to attach.
func (c *Composer) PickFile() { kit.PickFile(c.AttachFile) }

func (c *Composer) attachButtons() kit.View {
	row := kit.Flow(14, kit.NewButton(kit.Link, "+ File…", c.PickFile))
	for _, kind := range []protocol.PartKind{protocol.LinkPart, protocol.TextPart, protocol.DataPart} {
		row.Add(kit.NewButton(kit.Link, "+ "+partNames[kind], func() { c.attach(kind, "") }))
	}
	return kit.Column(3, kit.Row(6, kit.NewLabel("More parts", theme.Body), kit.NewLabel("or drop files on the window", theme.Caption)), row)
}
