package trafficview

import (
	"context"
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// The sides of an exchange.
const (
	requestSide = iota
	responseSide
	framesSide
	timingSide
)

// detailPane shows one side of one exchange.
type detailPane struct {
	*kit.Box
	sides        *kit.Switch
	header, body *kit.Box
	resend, stop *kit.Button
	curl         *kit.Button
	frames       *framesPane
	jobs         loop.Queue

	record traffic.Record
	side   int
	shown  detailKey
}

// detailKey tells whether what is shown is still right.
type detailKey struct {
	id, side, status int
	over, hasBody    bool
}

func newDetailPane(v *View) *detailPane {
	d := &detailPane{body: kit.Column(0), frames: newFramesPane()}
	d.sides = kit.NewSwitch(kit.Segment, []string{"Request", "Response", "Frames", "Timing"}, func(side int) {
		d.side = side
		d.show(d.record)
	})

	d.curl = kit.NewButton(kit.SmallLink, "Copy as curl", func() { d.copyCurl(v) })
	d.resend = kit.NewButton(kit.SmallLink, "Edit and resend…", func() { v.edit(d.record) })
	d.stop = kit.NewButton(kit.SmallLink, "Hang up", func() { v.stopResent() })
	d.header = kit.Flow(16, d.sides, kit.Row(12, d.stop, d.curl, d.resend)).PadEach(12, theme.Margin, theme.Gap, theme.Margin-6)
	d.Box = kit.Column(0, d.header, kit.Grow(d.body))
	return d
}

func (d *detailPane) copyCurl(v *View) {
	record := d.record
	loop.Go(func(context.Context) func() {
		command, err := record.Curl()
		return func() {
			v.outcome.Set(kit.Problem(err))
			if err == nil && record.ID == d.record.ID {
				kit.Copy(command)
				d.curl.SetLabel("Copied")
			}
		}
	})
}

func (d *detailPane) clear() {
	d.shown = detailKey{}
	d.header.Hide()
	d.body.Set()
}

// isSeries reports whether an exchange's frames are a list, rather than one body.
func isSeries(e *traffic.Exchange) bool { return e.Frames > 1 || e.Kind == traffic.WebSocket }

func (d *detailPane) show(record traffic.Record) {
	d.record = record
	key := detailKey{record.ID, d.side, record.Status, record.Over, record.Frames == 1}
	if key.side == framesSide && !isSeries(&record.Exchange) {
		key.side = responseSide
	}

	d.header.Show()
	d.sides.Select(key.side)
	d.sides.Button(framesSide).SetShown(isSeries(&record.Exchange))
	d.sides.Button(framesSide).SetLabel(human.Tally("Frames", record.Frames))
	d.stop.SetShown(!record.Over && record.Title == "Resent")
	d.resend.SetShown(record.Method != "" && record.Kind != traffic.Webhook && record.Title != "Console")
	d.curl.SetShown(record.Method != "")
	if key.side == framesSide {
		d.frames.show(record)
	}
	if key == d.shown {
		return
	}

	d.shown = key
	d.curl.SetLabel("Copy as curl")
	if key.side == framesSide {
		d.body.Set(kit.Grow(d.frames))
		return
	}

	d.jobs.Replace(func(context.Context) func() {
		view := []func(traffic.Record) *kit.Box{requestSide: request, responseSide: response, timingSide: timing}[key.side](record)
		return func() {
			if d.shown == key {
				d.body.Set(kit.Grow(kit.NewScroll(view.PadEach(0, theme.Margin, theme.Margin, theme.Margin))))
			}
		}
	})
}

// head shows a first line and headers as one text, so that it can be selected as one.
func head(first string, headers []traffic.Header) kit.View {
	if first == "" && len(headers) == 0 {
		return nil
	}

	var rich kit.Rich
	rich.Add(first, theme.Code.In(theme.Accent))
	for i, h := range headers {
		if i > 0 || first != "" {
			rich.Add("\n", theme.Code)
		}
		rich.Add(h.Name+": ", theme.ID).Add(h.Value, theme.Code)
	}

	return kit.Column(0, rich.View()).Pad(10, 8).Card()
}

func caption(text string) kit.View {
	if text == "" {
		return nil
	}
	return kit.NewText(text, theme.Caption)
}

func body(text string, err error) kit.View {
	if text == "" || err != nil {
		return kit.Problem(err)
	}
	return content.JSON(text)
}

var kindNotes = map[traffic.Kind]string{
	traffic.GRPC:      "Protobuf messages are shown in their JSON mapping.",
	traffic.WebSocket: "The headers are those of the connection's handshake.",
	traffic.Webhook:   "This request came to A2A Desk.",
	"":                "Only the bodies of this exchange were recorded.",
}

// The sides are built in the background.

func request(r traffic.Record) *kit.Box {
	return kit.Column(theme.Gap, head(strings.TrimSpace(r.Method+" "+r.URL), r.Headers), body(r.Bodies.Request()), caption(kindNotes[r.Kind]))
}

func response(r traffic.Record) *kit.Box {
	column := kit.Column(theme.Gap)
	if r.Fault != nil {
		column.Add(kit.Problem(r.Fault))
	}

	for _, hop := range r.Redirects {
		column.Add(caption("Redirected by " + hop))
	}

	if r.Status == 0 && !r.Over {
		column.Add(caption("No answer yet"))
	}

	column.Add(caption(r.Note), head(r.StatusLine(), r.ReplyHeaders), body(r.Page, nil))
	if r.Frames == 1 {
		var only string
		err := r.EachFrame(func(f traffic.Frame) { only = f.Data })
		column.Add(body(only, err))
	} else if r.Frames > 1 {
		column.Add(caption("The body is under Frames."))
	}

	return column.Add(head("", r.Trailers))
}

func timing(r traffic.Record) *kit.Box {
	steps := r.Timing.Steps()
	total := max(r.Timing.Total, r.Timing.FirstByte, 1)
	column := kit.Column(theme.Gap, kit.NewDrawing(0, float32(len(steps))*theme.RowHeight, func(p *kit.Pen, area kit.Rect) {
		var before float32
		for i, step := range steps {
			row := kit.Rect{X: area.X, Y: area.Y + float32(i)*theme.RowHeight, W: area.W, H: theme.RowHeight}
			p.Text(row.CutLeft(84), step.Name, theme.Body)
			took := "none"
			share := float32(step.Took) / float32(total)
			if figure := row.CutRight(76); step.Took > 0 {
				took = traffic.Milliseconds(step.Took)
				p.Fill(kit.Rect{X: row.X + before*(row.W-3), Y: row.Y + 10, W: max(share*(row.W-3), 3), H: 8}, theme.Accent, 3)
				p.TextRight(figure, took, theme.Code)
			} else {
				p.TextRight(figure, took, theme.ID)
			}

			before += share
		}
	}))

	summary := "Still open"
	if r.Over {
		summary = fmt.Sprintf("%s in all, for %s", traffic.Milliseconds(r.Timing.Total), human.Bytes(r.Bytes))
	}
	if r.Timing.Connect == 0 && r.Status != 0 && r.Kind != traffic.Webhook {
		summary += ", on a connection that was open already"
	}

	return column.Add(caption(summary + "."))
}
