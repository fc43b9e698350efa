// Package content shows the parts of messages and artifacts. It never fetches anything, and its
// functions may run in a background job.
package content

import (
	"slices"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code/syntax"
)

// maxParts is how many parts are shown. The rest are only in the raw frame.
const maxParts = 200

const schemaMediaType = "application/schema+json"

// ViewLabels returns the labels for the two ways of showing some parts, such as "Table" and "JSON".
func ViewLabels(parts []protocol.Part) (preview, source string) {
	if len(parts) == 1 && IsCSV(parts[0]) {
		return "Table", "CSV"
	}

	if len(parts) == 1 && parts[0].MediaType != schemaMediaType {
		switch parts[0].Kind {
		case protocol.DataPart:
			return "Table", "JSON"
		case protocol.TextPart:
			return "Markdown", "Text"
		}
	}

	return "Preview", "Source"
}

// Parts shows parts for reading, or as their source.
func Parts(parts []protocol.Part, asSource bool) *kit.Box { return MaskedParts(parts, parts, asSource) }

// MaskedParts is like Parts for a masked copy. A file is saved from the original that is at the same position.
func MaskedParts(parts, originals []protocol.Part, asSource bool) *kit.Box {
	if len(originals) != len(parts) {
		originals = parts
	}

	column := kit.Column(10)
	for i, part := range parts[:min(len(parts), maxParts)] {
		column.Add(partView(part, originals[i], asSource))
	}

	if len(parts) > maxParts {
		note := human.Count(len(parts)-maxParts, "more part") + "; Copy takes them all"
		column.Add(kit.NewLabel(note, theme.Caption))
	}

	return column
}

func partView(part, original protocol.Part, asSource bool) kit.View {
	switch part.Kind {
	case protocol.LinkPart:
		return linkPartView(part, original)
	case protocol.FilePart:
		return filePartView(part, original, asSource)
	case protocol.DataPart:
		return dataPartView(part, asSource)
	default:
		return textPartView(part, asSource)
	}
}

func dataPartView(part protocol.Part, asSource bool) kit.View {
	if asSource {
		return JSON(part.Content)
	}

	isSchema := part.MediaType == schemaMediaType || strings.Contains(part.Metadata, `"input_schema"`)
	if isSchema {
		return kit.NewLabel("With a JSON Schema, which Source shows", theme.Caption)
	}
	return dataTables(part.Content)
}

func textPartView(part protocol.Part, asSource bool) kit.View {
	text := part.Content

	switch {
	case text == "":
		return kit.NewLabel("Empty text", theme.MutedBody)
	case asSource:
		return Code(text)
	case IsCSV(part):
		return csvTable(text)
	case isJSONObjectOrArray(text):
		return dataTables(text)
	default:
		return Markdown(text)
	}
}

func isJSONObjectOrArray(text string) bool {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}

	return jsondoc.Check(text) == nil
}

// PlainText returns the parts' text, JSON and URLs, for the clipboard. It leaves out binary content.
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

// Code shows text as it is, in the monospace font, a page at a time.
func Code(text string) kit.View {
	return newPagedText(syntax.Plain, slices.Values([]string{text}), nil)
}

// JSON shows JSON indented and in colour, a page at a time, with any findings at their lines. Text that is not JSON
// is shown as it is.
func JSON(text string, findings ...finding.Finding) kit.View {
	trimmed := strings.TrimSpace(text)
	mayBeJSON := trimmed == "" || strings.ContainsAny(trimmed[:1], `{["`)
	if !mayBeJSON {
		return Code(text)
	}

	return newPagedText(syntax.JSON, jsondoc.LayOut(text).Pieces, findings)
}
