package trafficview

import (
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

var kindNotes = map[traffic.Kind]string{
	traffic.GRPC:      "Protobuf messages are shown in their JSON mapping.",
	traffic.WebSocket: "The headers are those of the connection's handshake.",
	traffic.Webhook:   "This request came to A2A Desk.",
	"":                "Only the bodies of this exchange were recorded.",
}

// buildTab builds the request, response or timing tab. It reads bodies, so it runs in the background.
func buildTab(tab int, r traffic.Record) *kit.Box {
	switch tab {
	case requestTab:
		return requestView(r)
	case responseTab:
		return responseView(r)
	default:
		return timingView(r)
	}
}

func requestView(r traffic.Record) *kit.Box {
	requestLine := strings.TrimSpace(r.Method + " " + r.URL)
	body, err := r.Bodies.Request()

	return kit.Column(theme.Spacing,
		headersView(requestLine, r.Headers),
		bodyView(body, err),
		caption(kindNotes[r.Kind]),
	)
}

func responseView(r traffic.Record) *kit.Box {
	column := kit.Column(theme.Spacing)
	if r.Fault != nil {
		column.Add(kit.ErrorNotice(r.Fault))
	}
	for _, redirect := range r.Redirects {
		column.Add(caption("Redirected by " + redirect))
	}
	if r.Status == 0 && !r.Over {
		column.Add(caption("No answer yet"))
	}

	column.Add(
		caption(r.Note),
		headersView(r.StatusLine(), r.ReplyHeaders),
		bodyView(r.Page, nil),
	)

	switch {
	case r.Frames == 1:
		var body string
		err := r.EachFrame(func(f traffic.Frame) { body = f.Data })
		column.Add(bodyView(body, err))
	case r.Frames > 1:
		column.Add(caption("The body is under Frames."))
	}

	return column.Add(headersView("", r.Trailers))
}

func timingView(r traffic.Record) *kit.Box {
	summary := "Still open"
	if r.Over {
		summary = fmt.Sprintf("%s in all, for %s", traffic.FormatDuration(r.Timing.Total), human.Bytes(r.Bytes))
	}

	reusedConnection := r.Timing.Connect == 0 && r.Status != 0 && r.Kind != traffic.Webhook
	if reusedConnection {
		summary += ", on a connection that was open already"
	}

	return kit.Column(theme.Spacing, timingChart(r), caption(summary+"."))
}

// timingChart draws a row for each step of an exchange, with a bar that starts where the last one ended.
func timingChart(r traffic.Record) kit.View {
	const minBarWidth = 3

	steps := r.Timing.Steps()
	total := max(r.Timing.Total, r.Timing.FirstByte, 1)
	height := float32(len(steps)) * theme.RowHeight

	return kit.NewDrawing(0, height, func(p *kit.Pen, area kit.Rect) {
		var elapsed float32 // As a fraction of the total.
		for i, step := range steps {
			row := kit.Rect{X: area.X, Y: area.Y + float32(i)*theme.RowHeight, W: area.W, H: theme.RowHeight}
			p.Text(row.CutLeft(84), step.Name, theme.Body)
			durationArea := row.CutRight(76)

			fraction := float32(step.Duration) / float32(total)
			if step.Duration > 0 {
				track := row.W - minBarWidth
				bar := kit.Rect{X: row.X + elapsed*track, Y: row.Y + 10, W: max(fraction*track, minBarWidth), H: 8}
				p.Fill(bar, theme.Accent, 3)
				p.TextRight(durationArea, traffic.FormatDuration(step.Duration), theme.Code)
			} else {
				p.TextRight(durationArea, "none", theme.ID)
			}

			elapsed += fraction
		}
	})
}

// headersView shows a start line and headers as one text, so that they can be selected together.
// It returns nil if there are neither.
func headersView(startLine string, headers []traffic.Header) kit.View {
	if startLine == "" && len(headers) == 0 {
		return nil
	}

	var rich kit.RichText
	rich.Add(startLine, theme.Code.WithColor(theme.Accent))
	for i, header := range headers {
		if i > 0 || startLine != "" {
			rich.Add("\n", theme.Code)
		}
		rich.Add(header.Name+": ", theme.ID)
		rich.Add(header.Value, theme.Code)
	}

	return kit.Column(0, rich.View()).Pad(10, 8).Card()
}

// bodyView shows a body, or the error from reading it. It returns nil for an empty body.
func bodyView(body string, err error) kit.View {
	if err != nil {
		return kit.ErrorNotice(err)
	}
	if body == "" {
		return nil
	}
	return content.JSON(body)
}

// caption shows a small note. It returns nil for an empty one.
func caption(text string) kit.View {
	if text == "" {
		return nil
	}
	return kit.NewText(text, theme.Caption)
}
