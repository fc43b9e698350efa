package content

import (
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// linkPartView shows a part that gives a file by its URL.
func linkPartView(part, original protocol.Part) kit.View {
	name := part.Filename
	if name == "" {
		name = "Linked file"
	}

	description := kit.Column(2,
		kit.NewLabel(name, theme.Body),
		kit.NewText(human.Line(part.Content, 2000), theme.ID),
	)

	row := kit.Row(12, kit.Grow(description)).Pad(10, 8).Card()
	if open := kit.BrowserAction(original.Content); open != nil && !secret.IsMasked(original.Content) {
		row.Add(kit.NewButton(kit.Link, "Open in browser", open))
	}
	return row
}

// filePartView shows a part that holds a file's bytes, with a preview if it is an image or text.
func filePartView(part, original protocol.Part, asSource bool) kit.View {
	mediaType := mediaTypeOf(part)
	name := part.Filename
	if name == "" {
		name = defaultFileName(mediaType)
	}

	status := kit.Column(0)
	size := human.Bytes(int64(len(part.Content)))
	header := kit.Row(theme.Spacing,
		kit.NewLabel(kit.SafeFileName(name), theme.Body),
		kit.Grow(kit.NewLabel(mediaType+" · "+size, theme.Caption)),
		SaveButton(kit.Link, name, func() string { return original.Content }, status),
	)

	return kit.Column(theme.Spacing, header.Pad(10, 6).Card(), status, filePreview(part, asSource))
}

// mediaTypeOf returns the media type that a file part declares, or else the one that its bytes suggest.
func mediaTypeOf(part protocol.Part) string {
	if part.MediaType != "" {
		return part.MediaType
	}

	const sniffLength = 512
	start := part.Content[:min(len(part.Content), sniffLength)]
	return http.DetectContentType([]byte(start))
}

// defaultFileName returns a name with a media type's extension, or "" if it has no known one.
func defaultFileName(mediaType string) string {
	extensions, _ := mime.ExtensionsByType(mediaType)
	if len(extensions) == 0 {
		return ""
	}
	return "file" + extensions[len(extensions)-1]
}

// filePreview shows a file's bytes as an image, a table or text. It returns nil if they are none of these.
func filePreview(part protocol.Part, asSource bool) kit.View {
	data := part.Content
	if !asSource {
		if preview := imagePreview(data); preview != nil {
			return preview
		}
	}

	isText := data != "" && utf8.ValidString(data) && !strings.ContainsRune(data, 0)
	switch {
	case !isText:
		return nil
	case IsCSV(part) && !asSource:
		return csvTable(data)
	default:
		return Code(data)
	}
}

// SaveButton returns a button that saves content to a file, and then shows its path in the status box.
func SaveButton(look kit.ButtonLook, name string, content func() string, status *kit.Box) *kit.Button {
	onSaved := func(path string) {
		status.Set(kit.NewText("Saved to "+path, theme.Caption.WithColor(theme.Success)))
	}

	return kit.NewButton(look, "Save…", func() { kit.SaveFile(name, content(), onSaved) })
}
