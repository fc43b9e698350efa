// Package content shows the parts of messages and artifacts. Nothing here fetches anything, and
// its functions may run in a background job.
package content

import (
	"cmp"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Names says what to call the two ways of showing some parts, such as "Table" and "JSON".
func Names(parts []protocol.Part) (preview, source string) {
	switch {
	case len(parts) != 1, parts[0].MediaType == "application/schema+json":
	case parts[0].Kind == protocol.DataPart:
		return "Table", "JSON"
	case parts[0].Kind == protocol.TextPart:
		return "Markdown", "Text"
	}
	return "Preview", "Source"
}

// maxParts is how many parts get a view. The raw frame has the rest.
const maxParts = 200

// Parts shows parts for reading, or as their source.
func Parts(parts []protocol.Part, asSource bool) *kit.Box {
	column := kit.Column(10)
	for _, part := range parts[:min(len(parts), maxParts)] {
		switch {
		case part.Kind == protocol.LinkPart:
			column.Add(link(part))
		case part.Kind == protocol.FilePart:
			column.Add(file(part, asSource))
		case part.Kind == protocol.DataPart && asSource:
			column.Add(JSON(part.Content))
		case part.Kind == protocol.DataPart && (part.MediaType == "application/schema+json" || strings.Contains(part.Metadata, `"input_schema"`)):
			column.Add(kit.NewLabel("With a JSON Schema, which Source shows", theme.Caption))
		case part.Kind == protocol.DataPart:
			column.Add(data(part.Content))
		case part.Content == "":
			column.Add(kit.NewLabel("Empty text", theme.Quiet))
		case asSource:
			column.Add(Code(part.Content))
		case isJSON(part.Content):
			column.Add(data(part.Content))
		default:
			column.Add(Markdown(part.Content))
		}
	}

	if len(parts) > maxParts {
		column.Add(kit.NewLabel(human.Count(len(parts)-maxParts, "more part")+"; Copy takes them all", theme.Caption))
	}

	return column
}

func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}

	var reader jsondoc.Reader
	reader.Reset(text)
	reader.Raw()
	return reader.Finish() == nil
}

// PlainText is what Copy takes: the parts' text, JSON and addresses.
func PlainText(parts []protocol.Part) string {
	var texts []string
	for _, part := range parts {
		switch {
		case part.Kind == protocol.DataPart:
			texts = append(texts, jsondoc.Indent(part.Content))
		case utf8.ValidString(part.Content):
			texts = append(texts, part.Content)
		}
	}

	return strings.Join(texts, "\n")
}

func panel(text *kit.Text) kit.View { return kit.Column(0, text).Pad(10, 8).Card() }

// Code shows text exactly, in the font of code.
func Code(text string) kit.View { return panel(kit.NewText(text, theme.Code)) }

// JSON shows JSON laid out and in colour. Text that is not JSON is shown as it is.
func JSON(text string) kit.View {
	if start := strings.TrimSpace(text); start != "" && !strings.ContainsAny(start[:1], `{["`) {
		return Code(text)
	}
	return panel(kit.NewJSON(jsondoc.Indent(text)))
}

func link(part protocol.Part) kit.View {
	row := kit.Row(12, kit.Grow(kit.Column(2,
		kit.NewLabel(cmp.Or(part.Filename, "Linked file"), theme.Body),
		kit.NewText(human.Line(part.Content, 2000), theme.ID),
	))).Pad(10, 8).Card()

	if open := kit.Opener(part.Content); open != nil {
		row.Add(kit.NewButton(kit.Link, "Open in browser", open))
	}
	return row
}

func file(part protocol.Part, asSource bool) kit.View {
	mediaType := cmp.Or(part.MediaType, http.DetectContentType([]byte(part.Content[:min(len(part.Content), 512)])))
	name := part.Filename
	if extensions, _ := mime.ExtensionsByType(mediaType); name == "" && len(extensions) > 0 {
		name = "file" + extensions[len(extensions)-1]
	}

	outcome := kit.Column(0)
	column := kit.Column(theme.Gap, kit.Row(theme.Gap,
		kit.NewLabel(kit.SafeName(name), theme.Body),
		kit.Grow(kit.NewLabel(mediaType+" · "+human.Bytes(int64(len(part.Content))), theme.Caption)),
		SaveButton(kit.Link, name, func() string { return part.Content }, outcome),
	).Pad(10, 6).Card(), outcome)

	if picture := picture(part.Content); picture != nil && !asSource {
		return column.Add(picture)
	}
	if utf8.ValidString(part.Content) && !strings.ContainsRune(part.Content, 0) && part.Content != "" {
		column.Add(Code(part.Content))
	}

	return column
}

// SaveButton saves content to a file, and says in the outcome box where it went.
func SaveButton(look kit.Look, name string, content func() string, outcome *kit.Box) *kit.Button {
	return kit.NewButton(look, "Save…", func() {
		kit.SaveFile(name, content(), func(path string) { outcome.Set(kit.NewText("Saved to "+path, theme.Caption.In(theme.OK))) })
	})
}
