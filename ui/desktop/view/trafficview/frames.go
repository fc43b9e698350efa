package trafficview

import (
	"context"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// framesPane lists an exchange's frames above the one that is selected. It holds only those in sight.
type framesPane struct {
	*kit.Split
	list         *kit.List
	body         *kit.Box
	reads, picks loop.Queue

	record traffic.Record
	first  int
	frames []traffic.Frame
}

// frameMargin is how many frames either side of those in sight are read.
const frameMargin = 30

func newFramesPane() *framesPane {
	f := &framesPane{body: kit.Column(0).Pad(theme.Margin, theme.Gap)}
	f.list = kit.NewList(f.drawRow)
	f.list.OnPicked = f.pick
	f.Split = kit.Stacked("frames", f.list, kit.NewScroll(f.body), 6*theme.RowHeight, 56)
	return f
}

func (f *framesPane) show(record traffic.Record) {
	isAnother := record.ID != f.record.ID || f.record.Frames == 0
	f.record = record
	f.list.SetCount(record.Frames)
	if isAnother {
		f.frames = nil
		f.list.OnShown = f.read
		f.list.Select(0)
		f.list.Reveal(0)
		f.pick(0)
	}
}

func (f *framesPane) read(first, count int) {
	record := f.record
	if first >= f.first && min(first+count, record.Frames) <= f.first+len(f.frames) {
		return
	}

	first = max(first-frameMargin, 0)
	f.reads.Replace(func(context.Context) func() {
		frames, err := record.Bodies.Frames(first, count+2*frameMargin)
		return func() {
			if record.ID != f.record.ID {
				return
			}

			f.first = first
			f.frames = frames
			if err != nil {
				f.list.OnShown = nil // Asking again would fail again.
				f.body.Set(kit.Problem(err))
			}

			f.list.Refresh()
		}
	})
}

func (f *framesPane) pick(index int) {
	record := f.record
	f.picks.Replace(func(context.Context) func() {
		frames, err := record.Bodies.Frames(index, 1)
		view := body(append(frames[:len(frames):len(frames)], traffic.Frame{})[0].Data, err)
		return func() { f.body.Set(view) }
	})
}

func (f *framesPane) drawRow(p *kit.Pen, index int, r kit.Rect) {
	if index < f.first || index >= f.first+len(f.frames) {
		return
	}

	frame := f.frames[index-f.first]
	arrow := kit.IconReceived
	r = r.Inset(theme.Margin, 0)
	if frame.Sent {
		arrow = kit.IconSent
	}

	p.TextRight(r.CutLeft(54), human.Duration(frame.At), theme.ID)
	p.Icon(r.CutLeft(26), arrow, 11, theme.Muted)
	p.TextRight(r.CutRight(56), human.Bytes(int64(len(frame.Data))), theme.Caption)
	p.Text(r, human.Line(traffic.Gist(frame.Data), 200), theme.Code)
}
