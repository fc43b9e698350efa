package content

import (
	"context"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

// maxAverageLineLength is the length of line from which a file is indented before it is shown.
const maxAverageLineLength = 400

// MarkedSource shows a JSON file, scrolled to the value at a pointer and with that value's lines marked.
// The lines are numbered, unless the file had to be indented to be readable.
func MarkedSource(data []byte, pointer string, markColor theme.Color) kit.View {
	container := kit.Grow(kit.Column(0))

	loop.Go(func(context.Context) func() {
		viewer := newMarkedViewer(data, pointer, markColor)
		return func() { container.Set(kit.Grow(viewer)) }
	})

	return container
}

func newMarkedViewer(data []byte, pointer string, markColor theme.Color) *code.Editor {
	text, _ := jsondoc.DecodeText(data)
	firstNumber := 1
	if strings.Count(text, "\n") <= len(text)/maxAverageLineLength {
		text = jsondoc.Indent(text)
		firstNumber = 0
	}

	// For the root, or for a value that is missing, only the line where it would start is marked.
	position := jsondoc.Positions(text, []string{pointer})[0]
	marked := textedit.Range{Start: position.Start, End: position.Start}
	if doc, _ := jsondoc.Parse(text); pointer != "" && doc.At(pointer) != nil {
		marked.End = position.End
	}

	viewer := code.NewViewer(syntax.JSON, text).Rows(1, 1).Frameless()
	return viewer.NumberedFrom(firstNumber).WithMark(marked, markColor)
}
