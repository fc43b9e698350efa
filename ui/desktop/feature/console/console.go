// Package console is the pane from which frames of the user's own go out on a WebSocket.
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
)

// Host is what the console needs from the window around it.
type Host interface {
	// ConsoleTarget reads a WebSocket's address as the agent's.
	ConsoleTarget(address string) (client.Target, error)
	// Connect opens a WebSocket as a run.
	Connect(client.Target) *run.Run
	// ShowRun puts a run on screen.
	ShowRun(*run.Run)
}

// Pane holds the socket's address and the next frame. The run beside it shows what is said.
type Pane struct {
	*kit.Box
	host           Host
	address, frame *kit.Input
	connect        *kit.Button
	notice         *kit.Box
	run            *run.Run
	sends          loop.Queue
}

// New makes a console that is not connected.
func New(host Host) *Pane {
	p := &Pane{host: host, address: kit.NewInput("wss://example.com/ws").Monospace(), frame: kit.NewInput(`{"type": "hello"}`).Lines(8, 24).Monospace()}
	p.notice = kit.Column(0).PadEach(0, theme.Margin, theme.Gap, theme.Margin)
	p.connect = kit.NewButton(kit.Secondary, "Connect", func() {
		if p.connected() {
			p.run.Abandon()
		} else {
			p.open()
		}
	})

	p.address.OnSubmitted = func() { p.open() }
	p.frame.OnChanged = func(string) { p.notice.Set() }
	p.Box = kit.Column(0,
		kit.Row(theme.Gap, kit.Grow(p.address), p.connect).PadEach(12, theme.Margin, 9, theme.Margin),
		kit.Grow(kit.NewScroll(kit.Column(3, kit.NewLabel("Frame", theme.Body), p.frame,
			kit.NewText("For a socket that does not speak A2A. Each frame, either way, is kept in the run.", theme.Caption)).Pad(theme.Margin, 2))),
		p.notice,
		kit.Row(theme.Gap, kit.NewButton(kit.Primary, "Send frame", p.Send), kit.NewLabel(kit.Chord(fyne.KeyReturn), theme.Caption)).Pad(theme.Margin, 5).AtLeast(51).Ruled(kit.Top))

	return p
}

// Suggest fills in an address, unless one is in use or the user has typed another and it is not to be replaced.
func (p *Pane) Suggest(address string, replace bool) {
	if !p.connected() && (replace || p.address.Text() == "") {
		p.address.SetText(address)
	}
}

// Focus puts the keyboard where there is something to type.
func (p *Pane) Focus() {
	if p.address.Text() == "" {
		kit.Focus(p.address)
	} else {
		kit.Focus(p.frame)
	}
}

func (p *Pane) connected() bool { return p.run != nil && p.run.Snapshot().Live }

// CatchUp shows whether the socket is open.
func (p *Pane) CatchUp() {
	p.connect.SetLabel(map[bool]string{true: "Disconnect", false: "Connect"}[p.connected()])
}

// open reports whether the address could be used.
func (p *Pane) open() bool {
	target, err := p.host.ConsoleTarget(p.address.Text())
	p.address.SetInvalid(err != nil)
	p.notice.Set(kit.Problem(err))
	if err != nil {
		return false
	}

	if !p.connected() || p.run.Setup.Target.URL != target.URL {
		if p.run != nil {
			p.run.Abandon()
		}
		p.run = p.host.Connect(target)
	}

	p.host.ShowRun(p.run)
	return true
}

// Send sends the frame if it is JSON, connecting first if need be.
func (p *Pane) Send() {
	text := strings.TrimSpace(strings.TrimPrefix(p.frame.Text(), "\ufeff"))
	if _, err := jsondoc.Parse(text); text == "" {
		p.notice.Set(kit.Problem(fault.New(fault.Usage, "There is nothing to send yet")))
	} else if err != nil {
		p.notice.Set(kit.Problem(fault.New(fault.Usage, "The frame is not valid JSON: %v", err), kit.NewButton(kit.Link, "Send it anyway", func() { p.send(text) })))
	} else {
		p.send(text)
	}
}

func (p *Pane) send(text string) {
	if !p.open() {
		return
	}

	r := p.run
	p.sends.Add(func(ctx context.Context) func() {
		defer context.AfterFunc(ctx, r.Abandon)()
		err := r.SendFrame(text)
		return func() { p.notice.Set(kit.Problem(err)) }
	})
}
