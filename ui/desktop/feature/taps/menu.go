package taps

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
)

func onlyIf(applies bool, action func()) func() {
	if !applies {
		return nil
	}
	return action
}

// Menu lists what else can be done with the tap and its trace.
func (p *Page) Menu() []kit.MenuItem {
	exports := p.exportItems()
	if p.state.ID == "" {
		return exports
	}

	toggle := kit.MenuItem{Label: "Start the tap", Action: onlyIf(p.mayChange(), p.start)}
	if p.state.IsRecording {
		toggle = kit.MenuItem{Label: "Stop the tap", Action: onlyIf(p.mayChange(), p.stop)}
	}

	exports[0].StartsGroup = true

	return slices.Concat(
		[]kit.MenuItem{{Label: "Rename the tap…", Action: onlyIf(p.mayChange(), p.askForName)}, toggle},
		exports,
		[]kit.MenuItem{{Label: "Delete the tap…", Action: onlyIf(p.mayChange(), p.confirmDelete), StartsGroup: true}},
	)
}

// PaletteItems is Menu with what the page has buttons for.
func (p *Page) PaletteItems() []kit.MenuItem {
	hasTap := p.state.ID != ""
	isMocked := slices.ContainsFunc(p.state.Agents, func(agent workbench.TappedAgent) bool { return agent.IsMocked })

	return append(p.Menu(),
		kit.MenuItem{Label: "Show the tap's addresses", Action: onlyIf(hasTap, p.ShowAddresses)},
		kit.MenuItem{Label: "Show the tap's faults", Action: onlyIf(hasTap, p.showFaults)},
		kit.MenuItem{Label: "Add a fault…", Action: onlyIf(p.faults.add.Enabled(), p.faults.add.OnTapped)},
		kit.MenuItem{Label: "Serve the trace as mocks…", Action: onlyIf(p.mayMock(), p.askForMocks)},
		kit.MenuItem{Label: stopMocksLink, Action: onlyIf(isMocked && p.mayChange(), p.stopMocks)},
		kit.MenuItem{Label: "Choose a trace…", Action: onlyIf(hasTap && p.HasTrace(), p.picker.OnTapped)},
		kit.MenuItem{Label: "Send the demo a request…", Action: p.DemoAction()},
	)
}

func (p *Page) stop() {
	p.changeOrSay(func(context.Context) error { return p.bench.Taps.Stop(p.id) })
}

func (p *Page) confirmDelete() {
	const consequence = "Nothing will answer at its addresses any more, and its faults are forgotten. " +
		"Its runs stay in the history."

	kit.Confirm("Delete "+shortName(p.state.Name)+"?", consequence, "Delete", func() {
		p.changeOrSay(func(context.Context) error { return p.bench.Taps.Delete(p.id) })
	})
}

// textDialog asks for one line of text, and stays open if what is done with that fails.
type textDialog struct {
	title string
	verb  string
	// help may be nil.
	help  kit.View
	input *kit.Input
	// use runs in the background, and onUsed afterwards if that went well.
	use    func(ctx context.Context, text string) error
	onUsed func()
}

func (p *Page) ask(d textDialog) {
	submit := func(done func(error, ...kit.View)) {
		text := strings.TrimSpace(d.input.Text())

		p.change(func(ctx context.Context) error { return d.use(ctx, text) }, func(err error) {
			done(err)
			if err == nil && d.onUsed != nil {
				d.onUsed()
			}
		})
	}

	fields := []kit.View{d.help, d.input}
	kit.FormDialog{Title: d.title, Verb: d.verb, Width: 480, Fields: fields, Submit: submit}.Show(d.input)
	d.input.SelectAll()
}

func (p *Page) askForName() {
	p.ask(textDialog{
		title: "Rename the tap",
		verb:  "Rename",
		input: newFilledInput(p.state.Name),
		use:   func(_ context.Context, name string) error { return p.bench.Taps.Rename(p.id, name) },
	})
}

func (p *Page) maySendDemo() bool {
	return p.state.DemoRequest != "" && p.state.IsRecording && p.mayChange()
}

// DemoAction returns what asks for another request to the demo's team, or nil if this is not its tap.
func (p *Page) DemoAction() func() { return onlyIf(p.maySendDemo(), p.askForDemoRequest) }

func (p *Page) askForDemoRequest() {
	p.ask(textDialog{
		title:  "Send the team a request",
		verb:   "Send",
		input:  newFilledInput(p.state.DemoRequest),
		use:    func(ctx context.Context, text string) error { return p.bench.Taps.SendDemoRequest(ctx, p.id, text) },
		onUsed: p.FollowNewest,
	})
}
