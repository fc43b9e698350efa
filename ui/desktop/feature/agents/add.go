// Package agents holds the panes about an agent itself: adding it, reading its card, and its settings.
package agents

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// AddPane is where an agent is added. It is also the first screen.
type AddPane struct {
	*kit.Box
	// OnAddedToWorkspace is called with the name of an agent that has been written into the workspace's file.
	OnAddedToWorkspace func(name string)

	bench   *workbench.Workbench
	onAdded func(agent saved.Agent, openComposer bool)
	signIn  SignInFunc

	address *kit.Input
	// pastedCard shows a pasted card, which would not fit in the one-line address input.
	pastedCard  *code.Editor
	destination *destination
	outcome     *kit.Box
	task        kit.BackgroundWork
}

// SignInFunc opens the sign-in panel for an account, and calls onSignedIn once the user has signed in.
type SignInFunc func(account string, reason *fault.Fault, onSignedIn func())

// Demos are the ways to show the demo team at work.
type Demos struct {
	PlanTrip func()
	Tap      func()
}

// NewAddPane makes the pane. It calls onAdded with each agent that it adds, and browseCatalog to open the catalogs
// page. LocalAgents lists the ways to serve an agent from this machine.
func NewAddPane(
	bench *workbench.Workbench,
	onAdded func(agent saved.Agent, openComposer bool),
	demos Demos,
	browseCatalog func(),
	localAgents []kit.MenuItem,
	signIn SignInFunc,
) *AddPane {
	p := &AddPane{
		bench:      bench,
		onAdded:    onAdded,
		signIn:     signIn,
		address:    kit.NewInput("localhost:8080, https://example.com/agent, or a card file"),
		pastedCard: kit.Hidden(code.NewEditor(syntax.JSON, "").Rows(6, 14)),
		outcome:    kit.Column(0),
	}
	p.destination = newDestination(p.submit)
	kit.WithVariables(p.address, func() *variable.Set { return bench.Workspaces.Current().Variables() })
	p.address.OnPaste = p.paste
	p.address.OnChanged = func(string) { p.pastedCard.Hide() }
	p.address.OnSubmitted = p.submit

	column := kit.Column(10)
	column.Add(p.addressSection(browseCatalog)...)
	column.Add(p.demoSection(demos)...)
	column.Add(localAgentsSection(localAgents)...)

	centred := kit.Row(0, kit.Spacer(), kit.FixedWidth(560, column), kit.Spacer()).AlignTop().PadEach(72, 0, 24, 0)
	p.Box = kit.Column(0, kit.Grow(kit.NewScroll(centred)))
	return p
}

func (p *AddPane) addressSection(browseCatalog func()) []kit.View {
	const help = "Give its host, its endpoint or the URL of its card. " +
		"You can also drop a card file on this window, or paste the JSON."

	add := kit.NewButton(kit.Primary, "Add agent", p.submit)
	openFile := kit.NewButton(kit.Link, "Open a card file…", p.pickCardFile)
	browse := kit.NewButton(kit.Link, "Browse a catalog", browseCatalog)

	return []kit.View{
		kit.NewLabel("Add an agent", theme.Title),
		kit.NewText(help, theme.MutedBody),
		kit.Row(theme.Spacing, kit.Grow(p.address), add).PadEach(4, 0, 0, 0),
		p.pastedCard,
		p.destination,
		kit.Row(18, openFile, browse),
		p.outcome,
	}
}

func (p *AddPane) demoSection(demos Demos) []kit.View {
	const help = "Demo agents for weather, flights, hotels and more run inside this app, " +
		"with no key and no network. A team of them can plan a trip together."

	plan := kit.NewButton(kit.Secondary, "Plan a trip to Seattle", demos.PlanTrip)
	tap := kit.NewButton(kit.Secondary, "Watch them call each other", demos.Tap)
	start := kit.NewButton(kit.Secondary, "Start the demo agents", p.StartDemo)

	return []kit.View{
		divider(),
		kit.NewLabel("No agent at hand?", theme.Heading),
		kit.NewText(help, theme.MutedBody),
		kit.Flow(theme.Spacing, plan, tap, start).PadEach(4, 0, 0, 0),
	}
}

func localAgentsSection(items []kit.MenuItem) []kit.View {
	buttons := kit.Flow(theme.Spacing).PadEach(4, 0, 0, 0)
	for _, item := range items {
		buttons.Add(kit.NewButton(kit.Secondary, item.Label, item.Action))
	}

	return []kit.View{
		divider(),
		kit.NewLabel("Building one?", theme.Heading),
		kit.NewText("Serve an agent from this machine, even before the real one exists.", theme.MutedBody),
		buttons,
	}
}

func divider() kit.View { return kit.Column(0, kit.Separator()).Pad(0, 12) }

// Focus gives the keyboard to the input that is in use.
func (p *AddPane) Focus() { kit.Focus(p.activeInput()) }

func (p *AddPane) activeInput() kit.TextField {
	if p.pastedCard.Visible() {
		return p.pastedCard
	}
	return p.address
}

// paste keeps a pasted card's line breaks, so that an error in it has the right line and column.
// It reports whether the clipboard held a card.
func (p *AddPane) paste(clipboard fyne.Clipboard) bool {
	text := clipboard.Content()
	if ref, _ := client.ParseRef(text); ref.Pasted == "" || isAddressWithVariable(text) {
		return false
	}

	p.address.SetText("")
	p.pastedCard.SetText(text)
	p.pastedCard.Show()

	return true
}

func (p *AddPane) pickCardFile() {
	kit.PickFile(func(path string) { p.Add(path, false) })
}

// Add adds the agent that a reference leads to, as if the user had typed it.
func (p *AddPane) Add(text string, openComposer bool) {
	p.address.SetText(text)
	p.pastedCard.Hide()
	p.addFromText(text, openComposer)
}

func (p *AddPane) submit() {
	text := strings.TrimSpace(p.activeInput().Text())

	isAddress := !p.pastedCard.Visible() && !strings.HasPrefix(text, "@")
	if isAddress && (p.destination.isWorkspace || isAddressWithVariable(text)) {
		p.addToWorkspace(text)
		return
	}

	p.addFromText(p.activeInput().Text(), false)
}

func (p *AddPane) addFromText(text string, openComposer bool) {
	p.runAdd("Looking for the card…", openComposer, func(ctx context.Context) (saved.Agent, error) {
		if strings.HasPrefix(text, "@") {
			return p.bench.EnsureAgent(ctx, workbench.Mention{Text: text})
		}

		ref, err := client.ParseRef(text)
		if err != nil {
			return saved.Agent{}, err
		}

		agent, err := p.bench.Agents.Add(ctx, ref)
		if err == nil || !openComposer {
			return agent, err
		}

		// A saved agent that is offline still has its last card to compose with.
		if known, isSaved := p.bench.Agents.Match(ref, ""); isSaved {
			return known, nil
		}
		return agent, err
	})
}

// StartDemo serves the demo agents and adds them.
func (p *AddPane) StartDemo() { p.runAdd("Starting the demo agents…", false, p.bench.StartDemo) }

// runAdd calls add in the background, and shows a status until it returns.
func (p *AddPane) runAdd(status string, openComposer bool, add func(context.Context) (saved.Agent, error)) {
	p.address.SetInvalid(false)
	p.task.Run(p.outcome, status, func(ctx context.Context) (func(), error) {
		agent, err := add(ctx)
		if err != nil { // The task's own error notice would have no sign-in button.
			return func() { p.showFailure(fault.From(err), openComposer) }, nil
		}

		return func() {
			p.address.SetText("")
			p.pastedCard.Hide()
			p.onAdded(agent, openComposer)
		}, nil
	})
}

func (p *AddPane) showFailure(failure *fault.Fault, openComposer bool) {
	retry := func() { p.addFromText(p.address.Text(), openComposer) }
	signIn := func() {
		ref, _ := client.ParseRef(p.address.Text())
		p.signIn(ref.AccountID(), failure, retry)
	}

	p.outcome.Set(kit.ErrorNotice(failure, kit.SignInButton(failure, signIn)))
	p.address.SetInvalid(!p.pastedCard.Visible())
	p.Focus()

	if failure.Code == fault.SignInNeeded {
		signIn()
	}
}
