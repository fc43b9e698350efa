// Package agents is the panes about an agent itself: adding it, reading its card, and its settings.
package agents

import (
	"context"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// AddPane is the first screen, and where any later agent is added.
type AddPane struct {
	*kit.Box
	bench  *workbench.Workbench
	added  func(agent saved.Agent, compose bool)
	signIn SignIn

	address *kit.Input
	add     *kit.Button
	outcome *kit.Box
	task    kit.Task
	// pasted shows a card that was pasted, which is too much for a box of one line.
	pasted *kit.Input
}

// SignIn opens the sign-in panel for an agent's home, and calls back once the user has signed in.
type SignIn func(home string, why *fault.Fault, then func())

// NewAddPane makes the pane. Added is called with each agent that it adds, and planTrip to show the demo team at work.
// Own lists the ways to run an agent of the user's own.
func NewAddPane(bench *workbench.Workbench, added func(agent saved.Agent, compose bool), planTrip, browse func(), own []kit.MenuItem, signIn SignIn) *AddPane {
	p := &AddPane{bench: bench, added: added, signIn: signIn, outcome: kit.Column(0)}
	p.address = kit.NewInput("localhost:8080, https://example.com/agent, or a card file")
	p.pasted = kit.Hidden(kit.NewInput("").Lines(6, 14).Monospace())
	p.address.OnPaste, p.address.OnChanged = p.paste, func(string) { p.pasted.Hide() }
	p.address.OnSubmitted, p.add = p.submit, kit.NewButton(kit.Primary, "Add agent", p.submit)
	ways := kit.Flow(theme.Gap).PadEach(4, 0, 0, 0)
	for _, way := range own {
		ways.Add(kit.NewButton(kit.Secondary, way.Label, way.Action))
	}

	column := kit.Column(10,
		kit.NewLabel("Add an agent", theme.Title),
		kit.NewText("Give its host, its endpoint or the URL of its card. You can also drop a card file on this window, or paste the JSON.", theme.Quiet),
		kit.Row(theme.Gap, kit.Grow(p.address), p.add).PadEach(4, 0, 0, 0),
		p.pasted,
		kit.Row(18, kit.NewButton(kit.Link, "Open a card file…", func() { kit.PickFile(func(path string) { p.Add(path, false) }) }), kit.NewButton(kit.Link, "Browse a catalog", browse)),
		p.outcome,
		kit.Column(0, kit.Rule()).Pad(0, 12),
		kit.NewLabel("No agent at hand?", theme.Heading),
		kit.NewText("Demo agents for weather, flights, hotels and more run inside this app, with no key and no network. A team of them can plan a trip together.", theme.Quiet),
		kit.Row(theme.Gap, kit.NewButton(kit.Secondary, "Plan a trip to Seattle", planTrip), kit.NewButton(kit.Secondary, "Start the demo agents", p.StartDemo)).PadEach(4, 0, 0, 0),
		kit.Column(0, kit.Rule()).Pad(0, 12),
		kit.NewLabel("Building one?", theme.Heading),
		kit.NewText("Serve the other side from this machine, before it exists.", theme.Quiet),
		ways,
	)

	p.Box = kit.Column(0, kit.Grow(kit.NewScroll(kit.Row(0, kit.Spacer(), kit.Fixed(560, column), kit.Spacer()).AlignTop().PadEach(72, 0, 24, 0))))
	return p
}

// Focus puts the keyboard in the box that is in use.
func (p *AddPane) Focus() {
	if p.pasted.Visible() {
		kit.Focus(p.pasted)
	} else {
		kit.Focus(p.address)
	}
}

// paste keeps a pasted card whole, so that an error in it has its true line and column.
func (p *AddPane) paste(clipboard fyne.Clipboard) bool {
	text := clipboard.Content()
	if ref, _ := client.ParseRef(text); ref.Pasted == "" {
		return false
	}

	p.address.SetText("")
	p.pasted.SetShown(len(text) <= kit.MaxEditable)
	if p.pasted.Visible() {
		p.pasted.SetText(text)
	} else {
		p.find(text, false) // Too long to show, and so to correct here.
	}

	return true
}

// Add adds the agent that a reference leads to, as if it had been typed.
func (p *AddPane) Add(text string, compose bool) {
	p.address.SetText(text)
	p.pasted.Hide()
	p.find(text, compose)
}

func (p *AddPane) submit() {
	if p.pasted.Visible() {
		p.find(p.pasted.Text(), false)
	} else {
		p.find(p.address.Text(), false)
	}
}

func (p *AddPane) find(text string, compose bool) {
	p.work("Looking for the card…", compose, func(ctx context.Context) (saved.Agent, error) {
		ref, err := client.ParseRef(text)
		if err != nil {
			return saved.Agent{}, err
		}

		agent, err := p.bench.Agents.Add(ctx, ref)
		if known, isSaved := p.bench.Agents.Match(ref, ""); err != nil && isSaved && compose {
			return known, nil // It is offline, but its last card is there to work with.
		}
		return agent, err
	})
}

// StartDemo serves the demo agents and adds them.
func (p *AddPane) StartDemo() { p.work("Starting the demo agents…", false, p.bench.StartDemo) }

func (p *AddPane) work(doing string, compose bool, find func(context.Context) (saved.Agent, error)) {
	p.address.SetInvalid(false)
	p.task.Run(p.outcome, doing, func(ctx context.Context) (func(), error) {
		agent, err := find(ctx)
		if err != nil { // The task's own notice would have no way to sign in.
			return func() { p.refuse(fault.From(err), compose) }, nil
		}

		return func() {
			p.address.SetText("")
			p.pasted.Hide()
			p.added(agent, compose)
		}, nil
	})
}

func (p *AddPane) refuse(why *fault.Fault, compose bool) {
	signIn := func() {
		ref, _ := client.ParseRef(p.address.Text())
		p.signIn(ref.Home(), why, func() { p.find(p.address.Text(), compose) })
	}

	p.outcome.Set(kit.Problem(why, kit.SignInButton(why, signIn)))
	p.address.SetInvalid(!p.pasted.Visible())
	p.Focus()
	if why.Code == fault.SignInNeeded {
		signIn()
	}
}
