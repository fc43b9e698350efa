package runs

import (
	"context"
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// The ways to show a row.
const (
	asPreview = iota
	asSource
	asRawFrame
)

// detailPane shows the selected row's content, or its raw frame.
type detailPane struct {
	*kit.Box
	run    *run.Run
	title  *kit.Label
	ways   *kit.Switch
	body   *kit.Box
	scroll *kit.Scroll
	jobs   loop.Queue

	row run.Row
	// way is the user's choice, which a row with no content overrides.
	way, chunk int
	shown      detailKey
	copyText   func() string
}

// detailKey tells whether what is shown is still right.
type detailKey struct{ index, chunks, way, chunk int }

func newDetailPane(r *run.Run) *detailPane {
	d := &detailPane{run: r, title: kit.NewLabel("", theme.Strong), body: kit.Column(0), shown: detailKey{index: -1}, copyText: func() string { return "" }}
	d.ways = kit.NewSwitch(kit.Segment, []string{"Preview", "Source", "Raw frame"}, func(way int) {
		d.way = way
		d.show(d.row)
	})

	d.scroll = kit.NewScroll(d.body.PadEach(0, theme.Margin, theme.Margin, theme.Margin))
	d.Box = kit.Column(0,
		kit.Row(6, kit.Grow(d.title), d.ways, kit.NewButton(kit.SmallLink, "Copy", func() { kit.Copy(d.copyText()) })).Pad(theme.Margin, theme.Gap),
		kit.Grow(d.scroll))
	return d
}

func (d *detailPane) fail(err error) { d.instead(kit.Problem(err)) }

func (d *detailPane) say(text string) { d.instead(kit.NewLabel(text, theme.Quiet)) }

// instead shows something in the place of a row.
func (d *detailPane) instead(view kit.View) {
	d.shown = detailKey{index: -1}
	d.title.SetText("")
	d.body.Set(view)
}

func partsOf(results []timeline.Result) (parts []protocol.Part) {
	for _, result := range results {
		parts = append(parts, result.Parts...)
	}
	return parts
}

func (d *detailPane) show(row run.Row) {
	if row.Index != d.row.Index {
		d.chunk = 0
	}

	d.row = row
	key := detailKey{row.Index, 0, d.way, d.chunk}
	title := badgeOf(&row).Word
	hasContent := len(row.Results) > 0
	if hasContent {
		key.chunks = row.Results[0].Chunks
	} else {
		key.way = asRawFrame
	}

	if key == d.shown {
		return
	}
	if row.Kind == timeline.ArtifactRow {
		title = row.Results[0].Title
	}

	isAnother := key.index != d.shown.index || key.way != d.shown.way
	d.shown = key
	d.jobs.Replace(func(context.Context) func() {
		view, copyText := d.build(row, key)
		return func() {
			preview, source := content.Names(partsOf(row.Results))
			for way, name := range []string{preview, source} {
				d.ways.Button(way).SetLabel(name)
				d.ways.Button(way).SetShown(hasContent)
			}

			d.ways.Button(asRawFrame).SetShown(row.Entry.IsFrame()) // That is our own note, not a frame.
			d.ways.Select(key.way)
			d.title.SetText(title)
			d.copyText = copyText
			d.body.Set(view)
			if isAnother {
				d.scroll.ToTop()
			}
		}
	})
}

const gapNote = "Status updates from here to the next row may be missing. The message was not sent again."

// build runs in the background.
func (d *detailPane) build(row run.Row, key detailKey) (kit.View, func() string) {
	column := kit.Column(10, mismatch(row.Verdict))
	for _, found := range row.Event.Findings {
		column.Add(kit.FindingCard(found))
	}

	if key.way != asRawFrame {
		for _, result := range row.Results {
			if len(row.Results) > 1 {
				column.Add(kit.NewLabel(result.Title, theme.Strong))
			}
			column.Add(describe(result), content.Parts(result.Parts, key.way == asSource))
		}
		return column, func() string { return content.PlainText(partsOf(row.Results)) }
	}

	if row.Kind == timeline.GapRow {
		column.Add(kit.Notice(row.Event.Fault, theme.Warn), kit.NewText(gapNote, theme.Caption))
		return column, func() string { return row.Summary }
	}

	entry := row.Entry
	err := error(nil)
	if key.chunks > 1 {
		entry, err = d.run.Chunk(row.Index, key.chunk)
		column.Add(kit.Problem(err), d.stepper(key, entry))
	}

	return column.Add(content.JSON(entry.Raw)), func() string { return entry.Raw }
}

func (d *detailPane) stepper(key detailKey, entry timeline.Entry) kit.View {
	step := func(to int) func() {
		return func() {
			d.chunk = (to + key.chunks) % key.chunks
			d.show(d.row)
		}
	}

	return kit.Row(4,
		kit.NewIconButton(kit.IconLeft, "Previous chunk", step(key.chunk-1)), kit.NewIconButton(kit.IconRight, "Next chunk", step(key.chunk+1)),
		kit.NewLabel(fmt.Sprintf("Chunk %s of %s, at %s", human.Number(key.chunk+1), human.Number(key.chunks), human.Duration(entry.At)), theme.Caption))
}

func describe(result timeline.Result) kit.View {
	if result.Description == "" {
		return nil
	}
	return kit.NewText(result.Description, theme.Quiet)
}

// mismatch lists where a result differs from the output schema, or is nil.
func mismatch(verdict run.Verdict) kit.View {
	if len(verdict.Problems) == 0 {
		return nil
	}

	var rich kit.Rich
	rich.Add("Differs from the output schema in "+human.Count(len(verdict.Problems), "place"), theme.Body.In(theme.Bad))
	for _, problem := range verdict.Problems[:min(len(verdict.Problems), 20)] {
		rich.Add("\n"+human.Line(problem.Pointer, 200), theme.Code).Add(strings.Repeat(" ", min(len(problem.Pointer), 2))+problem.Message, theme.Quiet)
	}
	return kit.Column(0, rich.View()).Pad(12, 9).Tinted(theme.Bad)
}
