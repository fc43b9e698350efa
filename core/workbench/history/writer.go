package history

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"iter"
	"strconv"
	"unicode/utf8"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/timeline"
)

const (
	// pieceBytes is how much of an entry is encoded at a time, so that a long one is never copied whole.
	// Base64 pads nothing but the last piece, because this is a multiple of three.
	pieceBytes = 48 << 10

	// longEntryBytes is the size from which a line's length matters more than that a person can read it.
	longEntryBytes = 1 << 20
)

// entryWriter writes entries in the form of an entryLine. Its output keeps the first error, so only the last
// write of a line is checked.
type entryWriter struct {
	out     *bufio.Writer
	scratch []byte
}

func (w *entryWriter) write(entry timeline.Entry) error {
	head := append(w.out.AvailableBuffer(), `{"micros":`...)
	head = strconv.AppendInt(head, entry.At.Microseconds(), 10)
	head = append(head, `,"kind":"`...)
	head = append(head, entry.Kind.String()...)
	head = append(head, `","operation":"`...)
	head = append(head, entry.Operation.String()...)
	head = append(head, '"')
	if entry.Tap != (timeline.TapMarks{}) {
		marks, _ := json.Marshal(entry.Tap) // Numbers always encode.
		head = append(append(head, `,"tap":`...), marks...)
	}
	_, _ = w.out.Write(head)

	if w.suitsText(entry.Raw) {
		_, _ = w.out.WriteString(`,"raw":"`)
		for piece := range w.escaped(entry.Raw) {
			_, _ = w.out.WriteString(piece)
		}
	} else {
		_, _ = w.out.WriteString(`,"base64":"`)
		w.writeBase64(entry.Raw)
	}

	_, err := w.out.WriteString("\"}\n")
	return err
}

// suitsText is false for bytes that are not UTF-8, and for a long text that escapes would make longer than its
// base64. An escape takes up to six bytes, and an import holds a whole line in memory.
func (w *entryWriter) suitsText(raw string) bool {
	if !utf8.ValidString(raw) {
		return false
	}
	if len(raw) < longEntryBytes {
		return true
	}

	room := base64.StdEncoding.EncodedLen(len(raw))
	for piece := range w.escaped(raw) {
		room -= len(piece)
		if room < 0 {
			return false
		}
	}

	return true
}

// escaped yields the pieces of a text as a JSON string, without the quotes. The text must be UTF-8.
func (w *entryWriter) escaped(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			end := min(pieceBytes, len(rest))
			for end < len(rest) && !utf8.RuneStart(rest[end]) {
				end++
			}

			w.scratch = jsondoc.AppendString(w.scratch[:0], rest[:end])
			unquoted := w.scratch[1 : len(w.scratch)-1]
			if !yield(jsondoc.EscapeControls(string(unquoted))) {
				return
			}

			rest = rest[end:]
		}
	}
}

func (w *entryWriter) writeBase64(raw string) {
	for raw != "" {
		end := min(pieceBytes, len(raw))
		w.scratch = append(w.scratch[:0], raw[:end]...)
		_, _ = w.out.Write(base64.StdEncoding.AppendEncode(w.out.AvailableBuffer(), w.scratch))

		raw = raw[end:]
	}
}
