package yamldoc

import "strings"

// lineStart returns the offset at which the line with an offset starts.
func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// lineEnd returns the offset of the break that ends the line with an offset.
func lineEnd(text string, offset int) int {
	line, _, _ := strings.Cut(text[offset:], "\n")
	return offset + len(line)
}

func columnOf(text string, offset int) int { return offset - lineStart(text, offset) }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isBlank(text string) bool { return strings.Trim(text, " \t\n") == "" }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") }

// shift moves lines to the right, or to the left if by is negative.
func shift(lines string, by int) string {
	var out strings.Builder
	for line := range strings.Lines(lines) {
		if line != "\n" {
			indent := indentOf(line)
			line = spaces(max(indent+by, 0)) + line[indent:]
		}
		out.WriteString(line)
	}
	return out.String()
}

// overlay writes a prefix, such as a dash, over the indentation of the first line that has a value.
func overlay(lines, prefix string) string {
	offset := 0
	for line := range strings.Lines(lines) {
		if !isBlank(line) && !isComment(line) {
			return lines[:offset] + prefix + lines[offset+len(prefix):]
		}
		offset += len(line)
	}
	return lines
}

// restoreLineEnds gives an edited text the byte-order mark and the line ends of its source. If the source mixes
// line ends, the lines that are in both keep their own.
func restoreLineEnds(edited, source string) string {
	body, hasMark := strings.CutPrefix(source, byteOrderMark)
	mark := ""
	if hasMark {
		mark = byteOrderMark
	}

	switch {
	case !strings.Contains(body, "\r"):
		return mark + edited
	case !strings.Contains(body, "\n"):
		return mark + strings.ReplaceAll(edited, "\n", "\r")
	}

	usual := "\n"
	if 2*strings.Count(body, "\r\n") >= strings.Count(body, "\n") {
		usual = "\r\n"
	}

	originals := map[string][]string{}
	for line := range strings.Lines(body) {
		plain := lineEnds.Replace(line)
		originals[plain] = append(originals[plain], line)
	}

	var out strings.Builder
	for line := range strings.Lines(edited) {
		if same := originals[line]; len(same) > 0 {
			out.WriteString(same[0])
			originals[line] = same[1:]
		} else {
			out.WriteString(strings.Replace(line, "\n", usual, 1))
		}
	}
	return mark + out.String()
}

const byteOrderMark = "\ufeff"
