// Package console is the pane in which the user sends raw frames on a WebSocket.
package console

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// Host is what the console needs from the window around it.
type Host interface {
	// ConsoleTarget parses a WebSocket's address as a target of the agent.
	ConsoleTarget(address string) (client.Target, error)
	// Connect opens a WebSocket as a run.
	Connect(client.Target) *run.Run
	// ShowRun puts a run on screen.
	ShowRun(*run.Run)
}

// Pane holds the socket's address and the next frame to send. The run beside it shows the frames so far.
type Pane struct {
	*kit.Box
	host Host
	run  *run.Run

	address *kit.Input
	toggle  *kit.Button
	frame   *code.Editor
	notice  *kit.Box
	sends   loop.Queue
}

// New makes a console that is not connected.
func New(host Host) *Pane {
	const help = "For a socket that does not speak A2A. The run records every frame, sent or received."

	p := &Pane{
		host:    host,
		address: kit.NewInput("wss://example.com/ws").Monospace(),
		frame:   code.NewEditor(syntax.JSON, `{"type": "hello"}`).Rows(8, 24),
		notice:  kit.Column(0).PadEach(0, theme.Margin, theme.Spacing, theme.Margin),
	}
	p.toggle = kit.NewButton(kit.Secondary, "Connect", p.toggleConnection)
	p.address.OnSubmitted = func() { p.connect() }
	p.frame.OnChanged = func(string) { p.notice.Set() }

	addressRow := kit.Row(theme.Spacing, kit.Grow(p.address), p.toggle).PadEach(12, theme.Margin, 9, theme.Margin)
	editor := kit.Column(3,
		kit.NewLabel("Frame", theme.Body),
		p.frame,
		kit.NewText(help, theme.Caption),
	).Pad(theme.Margin, 2)
	footer := kit.Row(theme.Spacing,
		kit.NewButton(kit.Primary, "Send frame", p.Send),
		kit.NewLabel(kit.ShortcutLabel(fyne.KeyReturn), theme.Caption),
	).Pad(theme.Margin, 5).WithMinHeight(51).WithHairlines(kit.Top)

	p.Box = kit.Column(0, addressRow, kit.Grow(kit.NewScroll(editor)), p.notice, footer)
	return p
}

// SuggestAddress fills in an address, unless the console is connected. It overwrites another only if replace is set.
func (p *Pane) SuggestAddress(address string, replace bool) {
	if p.connected() {
		return
	}
	if replace || p.address.Text() == "" {
		p.address.SetText(address)
	}
}

// Focus gives the keyboard to the address if that is empty, and otherwise to the frame.
func (p *Pane) Focus() {
	if p.address.Text() == "" {
		kit.Focus(p.address)
	} else {
		kit.Focus(p.frame)
	}
}

// CatchUp shows whether the socket is open.
func (p *Pane) CatchUp() {
	if p.connected() {
		p.toggle.SetLabel("Disconnect")
	} else {
		p.toggle.SetLabel("Connect")
	}
}

func (p *Pane) connected() bool { return p.run != nil && p.run.Snapshot().Live }

func (p *Pane) toggleConnection() {
	if p.connected() {
		p.run.StopFollowing()
	} else {
		p.connect()
	}
}

// connect opens a socket to the address, unless one is open already. It reports whether the address is valid.
func (p *Pane) connect() bool {
	target, err := p.host.ConsoleTarget(p.address.Text())
	p.address.SetInvalid(err != nil)
	p.notice.Set(kit.ErrorNotice(err))
	if err != nil {
		return false
	}

	alreadyOpen := p.connected() && p.run.Setup.Target.URL == target.URL
	if !alreadyOpen {
		if p.run != nil {
			p.run.StopFollowing()
		}
		p.run = p.host.Connect(target)
	}

	p.host.ShowRun(p.run)
	return true
}

// Send sends the frame if it is valid JSON, connecting first if necessary.
func (p *Pane) Send() {
	const byteOrderMark = "\ufeff"

	text := strings.TrimPrefix(p.frame.Text(), byteOrderMark)
	text = strings.TrimSpace(text)
	if text == "" {
		p.notice.Set(kit.ErrorNotice(fault.New(fault.Usage, "There is nothing to send yet")))
		return
	}

	if _, err := jsondoc.Parse(text); err != nil {
		invalid := fault.New(fault.Usage, "The frame is not valid JSON: %v", err)
		sendAnyway := kit.NewButton(kit.Link, "Send it anyway", func() { p.sendFrame(text) })
		p.notice.Set(kit.ErrorNotice(invalid, sendAnyway))
		return
	}

	p.sendFrame(text)
}

func (p *Pane) sendFrame(text string) {
	if !p.connect() {
		return
	}

	r := p.run
	p.sends.Add(func(ctx context.Context) func() {
		stop := context.AfterFunc(ctx, r.StopFollowing)
		defer stop()

		err := r.SendFrame(text)
		return func() { p.notice.Set(kit.ErrorNotice(err)) }
	})
}
