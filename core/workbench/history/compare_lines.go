package history

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/protocol"
)

// diffParts lays out the data of both sides in the same way, so that only their content can differ.
func diffParts(first, second []protocol.Part) Passages {
	isPacked := slices.ContainsFunc(first, isLargeData) || slices.ContainsFunc(second, isLargeData)
	passages := diffLines(partLines(first, isPacked), partLines(second, isPacked))

	for i, passage := range passages {
		if passage.Differs && !isPacked {
			passages[i].Words = diffWords(passage.Lines[0], passage.Lines[1])
		}
	}

	return passages
}

func isLargeData(part protocol.Part) bool {
	return part.Kind == protocol.DataPart && len(part.Content) > limit.FormattedData
}

// partLines returns parts as lines to diff. A file becomes its name, size and hash. Data has
// its keys sorted, since their order means nothing and gRPC does not keep it.
func partLines(parts []protocol.Part, isPacked bool) []string {
	var lines []string
	for _, part := range parts {
		var data *jsondoc.Value
		if part.Kind == protocol.DataPart {
			data, _ = jsondoc.Parse(part.Content)
		}

		switch {
		case part.Kind == protocol.FilePart:
			lines = append(lines, describeFile(part))
		case data == nil:
			lines = append(lines, strings.Split(strings.TrimRight(part.Content, "\n"), "\n")...)
		case isPacked:
			lines = appendPackedLines(lines, data.SortedString())
		default:
			lines = append(lines, strings.Split(jsondoc.Indent(data.SortedString()), "\n")...)
		}
	}
	return lines
}

func describeFile(part protocol.Part) string {
	name := cmp.Or(part.Filename, "A file")
	size := human.Bytes(int64(len(part.Content)))
	hash := sha256.Sum256([]byte(part.Content))
	return fmt.Sprintf("%s (%s, SHA-256 %.6x…)", name, size, hash)
}

// A line of packed data has many values, because a line for each could take ten times the size of the data.
const (
	minPackedLine = 64
	maxPackedLine = 1000
	// A line ends at one comma in so many, which is picked by the text before it.
	commasPerLineEnd = 16
	lineEndContext   = 32
)

// appendPackedLines cuts compact JSON into lines. Where they end depends on the text nearby and not on its
// offset, so the lines after an insertion are soon the same again.
func appendPackedLines(lines []string, text string) []string {
	context := make([]byte, lineEndContext)
	for text != "" {
		end := min(minPackedLine, len(text))
		for ; end < len(text); end++ {
			if end >= maxPackedLine && utf8.RuneStart(text[end]) {
				break
			}
			if text[end-1] != ',' {
				continue
			}

			copy(context, text[end-lineEndContext:])
			if crc32.ChecksumIEEE(context)%commasPerLineEnd == 0 {
				break
			}
		}

		lines = append(lines, text[:end])
		text = text[end:]
	}
	return lines
}

func diffLines(first, second []string) Passages {
	var passages Passages
	addShared := func(lines []string) {
		if len(lines) > 0 {
			passages = append(passages, Passage{Lines: [2][]string{lines, lines}})
		}
	}

	next := 0
	for _, edit := range lcs.DiffLines(first, second) {
		addShared(first[next:edit.Start])

		removed := first[edit.Start:edit.End]
		added := second[edit.ReplStart:edit.ReplEnd]
		passages = append(passages, Passage{Lines: [2][]string{removed, added}, Differs: true})
		next = edit.End
	}
	addShared(first[next:])

	return passages
}
