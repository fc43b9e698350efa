package trafficview

import (
	"context"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// edit reads a request's body, then offers the request for editing.
func (v *View) edit(record traffic.Record) {
	loop.Go(func(context.Context) func() {
		body, err := record.Bodies.Request()
		if indented := jsondoc.Indent(body); len(indented) <= kit.MaxEditable {
			body = indented
		}

		return func() {
			v.outcome.Set(kit.Problem(err))
			if err == nil {
				v.showEditor(record, body)
			}
		}
	})
}

func (v *View) showEditor(record traffic.Record, body string) {
	box := func(input *kit.Input, text string) *kit.Input {
		input.Monospace().SetText(text)
		return input
	}

	method := box(kit.NewInput("POST"), record.Method)
	address := box(kit.NewInput("URL"), record.URL)
	headers := box(kit.NewInput("Name: value").Lines(3, 7), traffic.Lines(record.Chosen()))
	text := kit.NewInput("No body").Lines(6, 15)
	note := "It is sent exactly as you leave it, valid or not."
	switch {
	case len(body) > kit.MaxEditable:
		text.Hide()
		note = human.Bytes(int64(len(body))) + " is too much to edit here; it is sent as it was."
	case record.Kind == traffic.GRPC:
		note = "It is encoded as protobuf, so it has to fit the method's request."
	}

	if text.Visible() {
		box(text, body).OnChanged = func(edited string) { body = edited }
	}

	outcome := kit.Column(0)
	masks := ""
	if strings.Contains(address.Text()+headers.Text(), secret.Masked) {
		masks = "A mask stands for your credentials. Take it out to send without them."
	}

	var dialog *kit.Popup
	send := kit.NewButton(kit.Primary, "Send request", func() {
		request, err := client.Edited(v.source.Home, record.Kind, method.Text(), address.Text(), headers.Text(), body)
		outcome.Set(kit.Problem(err))
		if err == nil {
			dialog.Close()
			v.resend(request)
		}
	})

	dialog = kit.ShowDialog(kit.Column(theme.Gap,
		kit.NewLabel("Edit and resend", theme.Heading), kit.Row(theme.Gap, kit.Fixed(84, method), kit.Grow(address)),
		kit.Row(6, kit.NewLabel("Headers", theme.Body), kit.NewLabel(masks, theme.Caption)), headers, kit.Row(6, kit.NewLabel("Body", theme.Body), kit.NewLabel(note, theme.Caption)), text, outcome,
		kit.Row(theme.Gap, kit.Spacer(), kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() }), send).PadEach(4, 0, 0, 0),
	).Pad(20, 18), 720)

	dialog.Keep = func() bool { return true }
	dialog.Submit = send.OnTapped
	kit.Focus(text)
}

func (v *View) resend(request client.Request) {
	v.stopResent()
	wanted, stop := context.WithCancelCause(context.Background())
	hangUp := func() { stop(traffic.ErrHungUp) }
	v.stopResent = hangUp
	v.picked = 0
	v.detail.side = responseSide
	v.filter.SetText("")
	v.list.FollowTail()

	loop.Go(func(ctx context.Context) func() {
		defer context.AfterFunc(ctx, hangUp)()
		_ = v.source.Client.Exchange(traffic.With(wanted, v.source.Tap), request, func([]string) {}) // Its record says how it went.
		return v.CatchUp
	})
}
