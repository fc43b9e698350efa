package textedit

import (
	"errors"
	"strings"
	"unicode"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/ui/desktop/view/code/syntax"
)

var errFormatChangesMeaning = errors.New("indenting this text would change what it means")

// Format lays a text out with two spaces for each level. It keeps key order, digits and comments, and fails if the
// text does not parse.
func Format(language *syntax.Language, text string) (string, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return text, nil
	case language == syntax.JSON:
		text = strings.TrimPrefix(text, "\ufeff")
		return jsondoc.Indent(text), jsondoc.Check(text)
	case language == syntax.YAML:
		return formatYAML(text)
	default:
		return text, nil
	}
}

// Reformat replaces the text with another layout of it, and keeps the cursor beside the same character.
func (d *Document) Reformat(text string) {
	passed := 0
	for _, r := range d.text[:d.selection.Cursor] {
		if !unicode.IsSpace(r) {
			passed++
		}
	}

	cursor := len(text)
	for offset, r := range text {
		if passed == 0 {
			cursor = offset
			break
		}
		if !unicode.IsSpace(r) {
			passed--
		}
	}

	d.edit(Range{End: len(d.text)}, text, cursorAt(cursor), separateEdit)
}

// formatYAML only changes blanks, since writing the parsed value out again would lose its comments.
func formatYAML(text string) (string, error) {
	var before yamldoc.Value
	if err := yamldoc.Read([]byte(text), &before); err != nil {
		return "", err
	}

	var after yamldoc.Value
	formatted := reindentYAML(text)
	if err := yamldoc.Read([]byte(formatted), &after); err != nil || before.String() != after.String() {
		return "", errFormatChangesMeaning
	}
	return formatted, nil
}

// level is a column at which lines start, before and after formatting.
type level struct {
	from int
	to   int
}

// levels are those that enclose a line, outermost first.
type levels []level

// enter returns the levels for a line that starts at a column. The last is its own.
func (l levels) enter(column int) levels {
	for len(l) > 0 && l[len(l)-1].from > column {
		l = l[:len(l)-1]
	}

	switch {
	case len(l) == 0:
		return levels{{from: column}}
	case l[len(l)-1].from == column:
		return l
	default:
		return append(l[:len(l):len(l)], level{from: column, to: l[len(l)-1].to + len(indentUnit)})
	}
}

func (l levels) indentation() string { return strings.Repeat(" ", l[len(l)-1].to) }

func reindentYAML(text string) string {
	var out strings.Builder
	var open levels
	blockColumn := -1
	scanner := syntax.YAML.Scanner()

	for line := range strings.Lines(text) {
		end := scanner.Offset + len(line)
		startsInString := scanner.Next(text).Kind == syntax.String
		isBlockText := startsInString && scanner.InBlock()
		for scanner.Offset < end {
			scanner.Next(text)
		}

		content := strings.TrimLeft(line, " ")
		column := len(line) - len(content)

		switch {
		case strings.TrimSpace(line) == "":
			out.WriteString(content)
		case isBlockText: // Its lines move together, and keep their blanks.
			if blockColumn < 0 {
				blockColumn = column
			}
			out.WriteString(open.enter(blockColumn).indentation() + line[min(blockColumn, column):])
		case content[0] == '#':
			out.WriteString(open.enter(column).indentation() + trimLineEnd(content))
		default:
			blockColumn = -1
			open = open.enter(column)
			out.WriteString(open.indentation())

			for strings.HasPrefix(content, "- ") && strings.TrimSpace(content) != "-" {
				content = strings.TrimLeft(content[1:], " ")
				out.WriteString("- ")
				if !strings.ContainsAny(content[:1], "|>") {
					open = open.enter(len(line) - len(content))
				}
			}
			out.WriteString(trimLineEnd(content))
		}
	}

	return out.String()
}

// trimLineEnd removes the blanks before a line's break.
func trimLineEnd(line string) string {
	content := firstLine(line)
	return strings.TrimRight(content, " \t") + line[len(content):]
}
