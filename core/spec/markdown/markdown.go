// Package markdown writes what an agent said as Markdown. Nothing in it can become a link, an image or HTML, or
// change the structure around it.
package markdown

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/protocol"
)

// Document joins blocks, and makes their control characters visible.
func Document(blocks []string) string {
	// An empty block ends the text with two line feeds. Adding one afterwards would copy it all again.
	text := strings.Join(append(blocks, ""), "\n\n")
	return human.Visible(strings.TrimSuffix(text, "\n"))
}

// Part renders a part as blocks of Markdown.
func Part(part protocol.Part) []string {
	switch part.Kind {
	case protocol.FilePart:
		name := Code(cmp.Or(part.Filename, "unnamed"))
		size := human.Bytes(int64(len(part.Content)))
		return []string{fmt.Sprintf("File %s (%s)", name, size)}
	case protocol.LinkPart:
		return []string{"Link " + Code(part.Content)}
	case protocol.TextPart:
		return []string{Quote(part.Content)}
	default:
		return Data(part.Content)
	}
}

// Data renders a list of records as a table, an object as tables and a list, and other JSON as code.
// Large data is always code, as it was written: a table of it could be many times its size.
func Data(content string) []string {
	if len(content) > limit.FormattedData {
		fence := codeDelimiter(content, 3)
		return []string{fence, content, fence} // Making one block of them would copy the data.
	}

	data, _ := jsondoc.Parse(content)
	if table, ok := asTable(data); ok {
		return []string{table}
	}
	if len(data.Members()) == 0 {
		return []string{CodeBlock(jsondoc.Indent(content))}
	}

	var blocks, listItems []string
	for _, m := range data.Members() {
		if table, ok := asTable(m.Value); ok {
			blocks = append(blocks, table)
		} else {
			listItems = append(listItems, "- "+Line(m.Key)+": "+Line(plainText(m.Value)))
		}
	}

	if listItems != nil {
		blocks = append(blocks, strings.Join(listItems, "\n"))
	}

	return blocks
}

// plainText returns a value as text. A list of strings is written without its brackets and quotes.
func plainText(value *jsondoc.Value) string {
	var texts []string
	for _, item := range value.Items() {
		if item.Kind() != jsondoc.String {
			return value.Text()
		}
		texts = append(texts, item.Str())
	}

	if joined := strings.Join(texts, "; "); joined != "" {
		return joined
	}
	return value.Text()
}

// asTable renders a list of records. It returns false for any other value, or if there are too many columns.
func asTable(records *jsondoc.Value) (table string, ok bool) {
	columns, truncated := records.Columns()
	if columns == nil || truncated {
		return "", false
	}

	header := tableRow(columns, Line)
	divider := "|" + strings.Repeat(" --- |", len(columns))

	rows := []string{header, divider}
	for _, record := range records.Items() {
		row := tableRow(columns, func(column string) string {
			return Line(record.Get(column).Text())
		})
		rows = append(rows, row)
	}

	return strings.Join(rows, "\n"), true
}

func tableRow(columns []string, cell func(column string) string) string {
	row := "|"
	for _, column := range columns {
		row += " " + cell(column) + " |"
	}
	return row
}

var markupEscaper = strings.NewReplacer(
	"`", "&#96;", // An escaped backtick would still close a code span, so it is written as an entity.
	`\`, `\\`,
	"*", `\*`,
	"_", `\_`,
	"<", `\<`,
	">", `\>`,
	"[", `\[`,
	"]", `\]`,
	"|", `\|`,
	"&", `\&`,
	"~", `\~`,
	"#", `\#`,
)

// autolink matches the text that GitHub turns into a link. A backslash does not prevent that for an
// e-mail address, but a code span does.
var autolink = regexp.MustCompile("(?i)[^\\s|`\\\\]*(?:://|www\\.|@)[^\\s|`\\\\]*")

// oneLine puts a text on one line, without shortening it.
func oneLine(text string) string { return human.Line(text, len(text)+1) }

// Line turns a text into one line of Markdown that renders literally.
func Line(text string) string {
	text = oneLine(text)

	var out strings.Builder
	written := 0
	for _, match := range autolink.FindAllStringIndex(text, -1) {
		start := match[0]
		end := match[1]

		out.WriteString(markupEscaper.Replace(text[written:start]))
		out.WriteString(Code(text[start:end]))
		written = end
	}

	return out.String() + markupEscaper.Replace(text[written:])
}

// Quote quotes an agent's text, and keeps its Markdown. Text that could hold a link or HTML becomes a code block.
func Quote(text string) string {
	text = human.Visible(strings.TrimSpace(text))
	if strings.ContainsAny(text, "<[") || autolink.MatchString(html.UnescapeString(text)) {
		return CodeBlock(text)
	}

	quoted := "> " + strings.ReplaceAll(text, "\n", "\n> ")
	return strings.ReplaceAll(quoted, "> \n", ">\n")
}

// codeDelimiter returns at least minLength backticks, and more than the text has in a row.
func codeDelimiter(text string, minLength int) string {
	length := minLength
	inRow := 0
	for i := range len(text) {
		if text[i] != '`' {
			inRow = 0
			continue
		}

		inRow++
		length = max(length, inRow+1)
	}
	return strings.Repeat("`", length)
}

// CodeBlock puts a text in a fence that it cannot close.
func CodeBlock(text string) string {
	fence := codeDelimiter(text, 3)
	return fence + "\n" + text + "\n" + fence
}

// Code puts a text in a code span, on one line.
func Code(text string) string {
	text = oneLine(text)
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}

	delimiter := codeDelimiter(text, 1)
	return delimiter + text + delimiter
}
