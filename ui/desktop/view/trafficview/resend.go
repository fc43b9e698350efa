package trafficview

import (
	"context"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// maxIndentedBody is the size of the largest body that is indented for editing. That can triple what is sent.
const maxIndentedBody = 1 << 20

// editAndResend loads a request's body, and then opens the request for editing.
func (v *View) editAndResend(record traffic.Record) {
	loop.Go(func(context.Context) func() {
		body, err := record.Bodies.Request()
		if len(body) <= maxIndentedBody {
			body = jsondoc.Indent(body)
		}

		return func() {
			v.status.Set(kit.ErrorNotice(err))
			if err == nil {
				v.showResendDialog(record, body)
			}
		}
	})
}

func (v *View) showResendDialog(record traffic.Record, body string) {
	methodInput := kit.NewInput("POST").Monospace()
	methodInput.SetText(record.Method)

	urlInput := kit.NewInput("URL").Monospace()
	urlInput.SetText(record.URL)

	headersInput := kit.NewInput("Name: value").MultiLine(3, 7).Monospace()
	headersInput.SetText(traffic.FormatHeaders(record.ExplicitHeaders()))

	bodyInput := code.NewEditor(languageOf(body), "No body").Rows(6, 15)
	bodyInput.SetText(body)

	var dialog *kit.Popup
	status := kit.Column(0)
	cancel := kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() })
	send := kit.NewButton(kit.Primary, "Send request", func() {
		request, err := client.NewEditedRequest(
			v.source.AccountID,
			record.Kind,
			methodInput.Text(),
			urlInput.Text(),
			headersInput.Text(),
			bodyInput.Text(),
		)
		status.Set(kit.ErrorNotice(err))
		if err != nil {
			return
		}

		dialog.Close()
		v.resend(request)
	})

	content := kit.Column(theme.Spacing,
		kit.NewLabel("Edit and resend", theme.Heading),
		kit.Row(theme.Spacing, kit.FixedWidth(84, methodInput), kit.Grow(urlInput)),
		labelWithNote("Headers", maskNote(urlInput.Text(), headersInput.Text())),
		headersInput,
		labelWithNote("Body", bodyNote(record.Kind)),
		bodyInput,
		status,
		kit.Row(theme.Spacing, kit.Spacer(), cancel, send).PadEach(4, 0, 0, 0),
	)

	dialog = kit.ShowDialog(content.Pad(20, 18), 720)
	dialog.HasUnsavedWork = func() bool { return true }
	dialog.OnSubmit = send.OnTapped
	kit.Focus(bodyInput)
}

func labelWithNote(label, note string) kit.View {
	return kit.Row(6, kit.NewLabel(label, theme.Body), kit.NewLabel(note, theme.Caption))
}

// maskNote explains the masks in a request's URL or headers. It is empty if there are none.
func maskNote(address, headers string) string {
	if strings.Contains(address, secret.Masked) || strings.Contains(headers, secret.Masked) {
		return "A mask stands for your credentials. Take it out to send without them."
	}
	return ""
}

// languageOf takes a body for JSON unless it starts as something else, such as a form does.
func languageOf(body string) *syntax.Language {
	if body == "" || body[0] == '{' || body[0] == '[' {
		return syntax.JSON
	}
	return syntax.Plain
}

// bodyNote explains how a request's body will be sent.
func bodyNote(kind traffic.Kind) string {
	if kind == traffic.GRPC {
		return "It is encoded as protobuf, so it has to fit the method's request."
	}
	return "It is sent exactly as you leave it, valid or not."
}

// resend hangs up on the last resent request, sends this one, and shows its response.
func (v *View) resend(request client.Request) {
	v.hangUp()

	ctx, cancel := context.WithCancelCause(context.Background())
	hangUp := func() { cancel(traffic.ErrNoLongerNeeded) }
	v.hangUp = hangUp

	v.pickedID = 0
	v.detail.pickedTab = responseTab
	v.words.SetText("")
	v.list.FollowTail()

	loop.Go(func(loopCtx context.Context) func() {
		stop := context.AfterFunc(loopCtx, hangUp)
		defer stop()

		// The exchange's record holds the frames and any error, so neither is needed here.
		ignoreFrames := func([]string) {}
		_ = v.source.Client.Exchange(traffic.WithCapture(ctx, v.source.Capture), request, ignoreFrames)

		return v.CatchUp
	})
}
