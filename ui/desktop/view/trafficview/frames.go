package trafficview

import (
	"context"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// extraFrames is how many frames are loaded on each side of those in sight.
const extraFrames = 30

// framesPane lists an exchange's frames above the selected one. It only loads those in sight.
type framesPane struct {
	*kit.Split
	list      *kit.List
	body      *kit.Box
	rowLoads  loop.Queue
	bodyLoads loop.Queue

	record traffic.Record
	// loaded holds the frames from the index firstLoaded on.
	loaded      []traffic.Frame
	firstLoaded int
}

func newFramesPane() *framesPane {
	f := &framesPane{body: kit.Column(0).Pad(theme.Margin, theme.Spacing)}
	f.list = kit.NewList(f.drawRow)
	f.list.OnPicked = f.showFrame
	f.Split = kit.Stacked("frames", f.list, kit.NewScroll(f.body), 6*theme.RowHeight, 56)
	return f
}

func (f *framesPane) show(record traffic.Record) {
	startOver := record.ID != f.record.ID || f.record.Frames == 0
	f.record = record
	f.list.SetCount(record.Frames)
	if !startOver {
		return
	}

	f.loaded = nil
	f.list.OnRowsVisible = f.loadRows
	f.list.Select(0)
	f.list.Reveal(0)
	f.showFrame(0)
}

// loadRows loads the frames for the rows in sight, unless they are loaded already.
func (f *framesPane) loadRows(first, count int) {
	record := f.record
	end := min(first+count, record.Frames)
	if first >= f.firstLoaded && end <= f.firstLoaded+len(f.loaded) {
		return
	}

	start := max(first-extraFrames, 0)
	f.rowLoads.Replace(func(context.Context) func() {
		frames, err := record.Bodies.Frames(start, count+2*extraFrames)
		return func() {
			if record.ID != f.record.ID {
				return
			}

			f.firstLoaded = start
			f.loaded = frames
			if err != nil {
				f.list.OnRowsVisible = nil // Loading again would fail again.
				f.body.Set(kit.ErrorNotice(err))
			}

			f.list.Refresh()
		}
	})
}

// showFrame loads a frame and shows it below the list.
func (f *framesPane) showFrame(index int) {
	record := f.record
	f.bodyLoads.Replace(func(context.Context) func() {
		frames, err := record.Bodies.Frames(index, 1)

		var data string
		if len(frames) > 0 {
			data = frames[0].Data
		}

		view := bodyView(data, err)
		return func() { f.body.Set(view) }
	})
}

func (f *framesPane) drawRow(p *kit.Pen, index int, r kit.Rect) {
	if index < f.firstLoaded || index >= f.firstLoaded+len(f.loaded) {
		return
	}

	frame := f.loaded[index-f.firstLoaded]
	arrow := kit.IconReceived
	if frame.Sent {
		arrow = kit.IconSent
	}

	r = r.Inset(theme.Margin, 0)
	p.TextRight(r.CutLeft(54), human.Duration(frame.At), theme.ID)
	p.Icon(r.CutLeft(26), arrow, 11, theme.Muted)
	p.TextRight(r.CutRight(56), human.Bytes(int64(len(frame.Data))), theme.Caption)
	p.Text(r, human.Line(traffic.TrimEnvelope(frame.Data), 200), theme.Code)
}
