package runs

import (
	"context"
	"fmt"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
	"a2adesk/ui/desktop/view/work"
)

// The formats in which a row or a result can be shown, in the order of their switch.
const (
	previewFormat = iota
	sourceFormat
	rawFormat
	// wireFormat is for beside a conversation, which has the preview: a row's source, or its first frame if it has many.
	wireFormat
)

const gapNote = "Status updates from here to the next row may be missing. The message was not sent again."

// detailPane shows the selected row's content, or its raw frame.
type detailPane struct {
	*kit.Box
	run     *run.Run
	header  *kit.Box
	hint    kit.View
	title   *kit.Label
	formats *kit.Switch
	body    *kit.Box
	scroll  *kit.Scroll
	jobs    loop.Queue
	// cache lets a streamed text grow in place. Only the jobs touch it.
	cache work.Cache

	row run.Row
	// format is the user's choice. A row with no content is shown raw whatever it is.
	format int
	// chunk is which of a row's frames the raw format shows.
	chunk int
	shown detailKey
	// textToCopy gives what the Copy button copies.
	textToCopy func() string

	isSearching bool
	// hasRevealedMatch is false until the pane has scrolled to the filter's phrase, which may be yet to come.
	hasRevealedMatch bool
}

// detailKey is everything that the pane's content depends on. The content is rebuilt only when it changes.
type detailKey struct {
	rowIndex   int
	format     int
	chunk      int
	chunkCount int
}

// noRow is the key of a pane that shows no row.
var noRow = detailKey{rowIndex: -1}

func newDetailPane(r *run.Run) *detailPane {
	d := &detailPane{
		run:        r,
		title:      kit.NewLabel("", theme.Strong),
		body:       kit.Column(0).PadEach(0, theme.Margin, theme.Margin, theme.Margin),
		hint:       kit.NewLabel("Select a row to see its frame", theme.MutedBody),
		shown:      noRow,
		textToCopy: func() string { return "" },
	}

	d.formats = kit.NewSwitch(kit.Segment, []string{"Preview", "Source", "Raw frame"}, func(format int) {
		d.format = format
		d.showRow(d.row)
	})

	copyButton := kit.NewButton(kit.SmallLink, "Copy", func() { kit.Copy(d.textToCopy()) })
	d.header = kit.Row(6, kit.Grow(d.title), d.formats, copyButton).PadEach(0, theme.Margin, theme.Spacing, theme.Margin)
	d.scroll = kit.NewScroll(d.body)
	d.Box = kit.Column(0, kit.Hidden(d.header), kit.Grow(d.scroll)).PadEach(theme.Spacing, 0, 0, 0)

	return d
}

// showPlaceholder shows an error or a remark instead of a row.
func (d *detailPane) showPlaceholder(view kit.View) {
	d.shown = noRow
	d.header.Hide()
	d.body.Set(view)
}

func (d *detailPane) showHint() { d.showPlaceholder(d.hint) }

func (d *detailPane) showRow(row run.Row) {
	if row.Index != d.row.Index {
		d.chunk = 0
	}
	d.row = row

	key := detailKey{rowIndex: row.Index, format: rawFormat, chunk: d.chunk}
	if len(row.Results) > 0 {
		key.format = d.format
		key.chunkCount = row.Chunks
	}

	switch {
	case key.format == wireFormat && d.isSearching: // The match may be in any frame, or in no single one.
		key.format = previewFormat
	case key.format == wireFormat && row.Chunks > 1:
		key.format = rawFormat
	case key.format == wireFormat:
		key.format = sourceFormat
	}

	if key == d.shown {
		return
	}

	// A text that has only grown keeps its scroll position.
	startsAtTop := key.rowIndex != d.shown.rowIndex || key.format != d.shown.format
	d.shown = key
	title := titleOf(&row)

	d.jobs.Replace(func(context.Context) func() {
		view, textToCopy := d.build(row, key)
		apply := d.cache.Finish()

		return func() {
			if d.shown == noRow {
				return // A placeholder has taken the row's place meanwhile.
			}

			apply()
			d.header.Show()
			d.showFormats(row, key.format)
			d.title.SetText(title)
			d.textToCopy = textToCopy
			d.body.Set(view)

			if startsAtTop {
				d.scroll.ToTop()
			}
			if startsAtTop || !d.hasRevealedMatch {
				d.hasRevealedMatch = d.scroll.RevealHighlight()
			}
		}
	})
}

// highlight marks a phrase in whatever the pane shows, and scrolls to it. An empty one removes the marks.
func (d *detailPane) highlight(phrase string) {
	d.isSearching = phrase != ""
	d.scroll.Highlight(phrase)
	d.hasRevealedMatch = d.scroll.RevealHighlight()
}

func titleOf(row *run.Row) string {
	if row.Kind == timeline.ArtifactRow {
		return row.Main().Title
	}

	return badgeOf(row).Label
}

// showFormats offers the formats that a row has, and selects one.
func (d *detailPane) showFormats(row run.Row, selected int) {
	hasContent := len(row.Results) > 0
	previewName, sourceName := content.ViewLabels(partsOf(row.Results))

	preview := d.formats.Button(previewFormat)
	preview.SetLabel(previewName)
	preview.SetShown(hasContent)

	source := d.formats.Button(sourceFormat)
	source.SetLabel(sourceName)
	source.SetShown(hasContent)

	// An entry that is our own note has no frame to show.
	d.formats.Button(rawFormat).SetShown(row.Entry.IsFrame())
	d.formats.Select(selected)
}

// build makes a row's view. It runs in the background.
func (d *detailPane) build(row run.Row, key detailKey) (view kit.View, textToCopy func() string) {
	column := kit.Column(10, work.SchemaMismatch(row.Verdict))
	for _, finding := range row.Event.Findings {
		column.Add(kit.FindingCard(finding))
	}

	if key.format != rawFormat {
		for i, result := range row.Results {
			if len(row.Results) > 1 {
				column.Add(kit.NewLabel(result.Title, theme.Strong))
			}
			column.Add(work.Description(result), d.buildParts(result, i, key.format))
		}

		return column, func() string { return content.PlainText(partsOf(row.Results)) }
	}

	if row.Kind == timeline.GapRow {
		column.Add(kit.Notice(row.Event.Fault, theme.Warning), kit.NewText(gapNote, theme.Caption))

		return column, func() string { return row.Summary }
	}

	entry := row.Entry
	if key.chunkCount > 1 {
		var err error
		entry, err = d.run.Chunk(row.Index, key.chunk)
		column.Add(kit.ErrorNotice(err), d.chunkStepper(key, entry))
	}
	column.Add(content.JSON(entry.Raw, row.Event.Findings...))

	return column, func() string { return entry.Raw }
}

func (d *detailPane) buildParts(result answer.Result, index, format int) kit.View {
	if format == sourceFormat {
		return work.Source(d.run, result)
	}
	if result.Chunks == 0 {
		return content.MaskedParts(result.Parts, d.run.Unmask(result).Parts, false)
	}

	return d.cache.Body(d.run, result, index, d.run.Snapshot().Live)
}

// chunkStepper moves between the frames of a row, and wraps around at either end.
func (d *detailPane) chunkStepper(key detailKey, entry timeline.Entry) kit.View {
	step := func(by int) {
		d.chunk = (key.chunk + by + key.chunkCount) % key.chunkCount
		d.showRow(d.row)
	}

	position := fmt.Sprintf("Chunk %s of %s, at %s",
		human.Number(key.chunk+1), human.Number(key.chunkCount), human.Duration(entry.At))

	return kit.Row(4,
		kit.NewIconButton(kit.IconLeft, "Previous chunk", func() { step(-1) }),
		kit.NewIconButton(kit.IconRight, "Next chunk", func() { step(1) }),
		kit.NewLabel(position, theme.Caption),
	)
}
