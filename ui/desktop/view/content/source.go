package content

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Source shows a JSON file with the place of a pointer marked, and scrolled to. Its lines are numbered,
// unless it had too few of them to read and was laid out.
func Source(data []byte, pointer string, mark theme.Color) kit.View {
	place := kit.Grow(kit.Column(0).PadEach(6, 0, 0, 0))
	loop.Go(func(context.Context) func() {
		text, _ := jsondoc.FileText(data)
		numbered := strings.Count(text, "\n") > len(text)/400
		if !numbered {
			text = jsondoc.Indent(text)
		}

		at := jsondoc.Positions(text, []string{pointer})[0]
		first := strings.Count(text[:at.Start], "\n")
		last := first + strings.Count(text[at.Start:at.End], "\n")
		lines := slices.Collect(strings.Lines(text))
		if doc, _ := jsondoc.Parse(text); pointer == "" || doc.At(pointer) == nil { // What is missing is marked where it would be.
			last = first
		}

		return func() {
			list := kit.NewList(func(p *kit.Pen, i int, r kit.Rect) {
				if i >= first && i <= last {
					p.Fill(r, mark.Opacity(0.14), 0)
				}

				r.CutLeft(theme.Gap)
				if numbered {
					p.TextRight(r.CutLeft(38), strconv.Itoa(i+1), theme.ID)
				}

				r.CutLeft(12)
				p.JSON(r, human.Line(strings.ReplaceAll(lines[i], "\t", "  "), 400))
			})

			list.RowHeight = theme.Code.LineHeight() + 2
			list.Menu = func(i int) []kit.MenuItem {
				return []kit.MenuItem{{Label: "Copy the line", Action: func() { kit.Copy(strings.TrimSpace(lines[i])) }}, {Label: "Copy the card", Action: func() { kit.Copy(text) }}}
			}
			list.SetCount(len(lines))
			list.StartAt(max(first-5, 0))
			place.Set(kit.Grow(list))
		}
	})

	return place
}
