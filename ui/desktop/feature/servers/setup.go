package servers

import (
	"context"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/serve/local"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// SignInFunc opens the sign-in panel for an account, and calls onSignedIn once the user has signed in.
// The reason may be nil.
type SignInFunc func(account string, reason *fault.Fault, onSignedIn func())

// setupDialog creates or changes a local agent's spec, and starts the agent.
type setupDialog struct {
	bench     *workbench.Workbench
	agentID   string
	spec      local.Spec
	signIn    SignInFunc
	onStarted func(agentID string)

	card        *kit.Input
	delay       *kit.Input
	mcpSource   *kit.Input
	module      *kit.Input
	memoryLimit *kit.Input
	timeLimit   *kit.Input
	outputLimit *kit.Input
	address     *kit.Input
	port        *kit.Input
	hostNames   *kit.Input

	popup   *kit.Popup
	outcome *kit.Box
	task    kit.BackgroundWork
}

// ShowSetup asks for the settings of a local agent, and starts it. The id is empty for a new agent.
func ShowSetup(
	bench *workbench.Workbench,
	agentID string,
	spec local.Spec,
	signIn SignInFunc,
	onStarted func(agentID string),
) {
	d := &setupDialog{
		bench:     bench,
		agentID:   agentID,
		spec:      spec,
		signIn:    signIn,
		onStarted: onStarted,
		outcome:   kit.Column(0),
	}
	d.createInputs()

	heading, fields := d.kindFields()
	listenFields := d.listenFields()
	listenToggle, setOpen := kit.Collapsible("Where it listens", listenFields)
	setOpen(spec.Address != "")

	buttons := kit.Row(theme.Spacing,
		kit.Spacer(),
		kit.NewButton(kit.Secondary, "Close", func() { d.popup.Close() }),
		kit.NewButton(kit.Primary, "Start serving", d.start),
	)
	body := kit.Column(12, heading, fields, listenToggle, listenFields, d.outcome, buttons).Pad(20, 18)

	d.popup = kit.ShowDialog(body, 560)
	d.popup.OnSubmit = d.start
	d.popup.OnClosed = d.task.Cancel
	d.popup.HasUnsavedWork = func() bool { return true }
}

func (d *setupDialog) createInputs() {
	spec := d.spec
	cardPlaceholder := "A card's file or URL"
	if spec.Card != nil {
		cardPlaceholder = "Keep the current card"
	}

	d.card = d.newInput(cardPlaceholder, "").WithFilePicker()
	d.delay = d.newInput("None (e.g. 5s)", spec.Behaviour.Delay.String())
	d.mcpSource = d.newInput("npx -y @modelcontextprotocol/server-everything", local.FormatSource(spec.MCP)).Monospace()

	d.module = d.newInput("agent.wasm", spec.Module).WithFilePicker()
	d.memoryLimit = d.newInput("64", strconv.Itoa(spec.Limits.MemoryMiB))
	d.timeLimit = d.newInput("5s", yamldoc.Span(spec.Limits.Time).String())
	d.outputLimit = d.newInput("4", strconv.Itoa(spec.Limits.OutputMiB))

	d.address = d.newInput("127.0.0.1", spec.Address)
	d.port = d.newInput("Any", strconv.Itoa(spec.Port))
	d.hostNames = d.newInput("None", strings.Join(spec.Names, ", "))
}

// newInput makes an input in which Enter starts the agent. Zero means the default, and leaves it empty.
func (d *setupDialog) newInput(placeholder, text string) *kit.Input {
	input := kit.NewInput(placeholder)
	input.OnSubmitted = d.start
	if text != "0" {
		input.SetText(text)
	}
	return input
}

// kindFields returns the parts of the dialog that depend on the kind of agent.
func (d *setupDialog) kindFields() (heading, fields kit.View) {
	switch {
	case d.spec.Kind == local.MCP:
		const about = "Its tools become an agent's skills, with forms, and can join teams."
		return headingView("Bridge an MCP server", about), d.mcpFields()
	case d.spec.Kind == local.WASM:
		const about = "Each task runs the WASI module afresh, with no files, network or environment."
		return headingView("Run a WASM module", about), d.wasmFields()
	case d.spec.Replay != 0:
		about := "Each task is answered as run " + d.spec.Replay.String() + " was."
		return headingView("Replay a run", about), kit.Labelled("Card", d.card)
	default:
		const about = "It checks input against the card's schemas, and answers with samples."
		return headingView("Mock a card", about), d.mockFields()
	}
}

func headingView(title, about string) kit.View {
	return kit.Column(4, kit.NewLabel(title, theme.Heading), kit.NewText(about, theme.MutedBody))
}

func (d *setupDialog) mcpFields() kit.View {
	return kit.Column(4,
		kit.Labelled("Command or URL", d.mcpSource),
		kit.NewText("A command runs as you, and again when A2A Desk starts, until you stop it.", theme.Caption),
	)
}

func (d *setupDialog) wasmFields() kit.View {
	limits := kit.Row(theme.Spacing,
		kit.Grow(kit.Labelled("Memory, in MiB", d.memoryLimit)),
		kit.Grow(kit.Labelled("Time", d.timeLimit)),
		kit.Grow(kit.Labelled("Output, in MiB", d.outputLimit)),
	)
	return kit.Column(10,
		kit.Labelled("Module", d.module),
		kit.Labelled("Card, if it has one", d.card),
		limits,
	)
}

func (d *setupDialog) mockFields() kit.View {
	return kit.Row(theme.Spacing,
		kit.Grow(kit.Labelled("Card", d.card)),
		kit.FixedWidth(150, kit.Labelled("Delay", d.delay)),
	)
}

func (d *setupDialog) listenFields() *kit.Box {
	const warning = "On any address but loopback, anyone who can reach it can call it, with no sign-in."

	inputs := kit.Row(theme.Spacing,
		kit.Grow(kit.Labelled("Address", d.address)),
		kit.FixedWidth(110, kit.Labelled("Port", d.port)),
		kit.Grow(kit.Labelled("Other host names", d.hostNames)),
	)
	return kit.Column(6, inputs, kit.NewText(warning, theme.Caption))
}

func (d *setupDialog) start() {
	spec, inputErr := d.readSpec()
	cardRef := strings.TrimSpace(d.card.Text())

	d.task.Run(d.outcome, "Starting…", func(ctx context.Context) (func(), error) {
		if inputErr != nil {
			return nil, inputErr
		}

		if cardRef != "" {
			doc, err := local.FindCard(ctx, d.bench.Client, cardRef)
			if err != nil {
				return nil, err
			}
			spec.Card = doc
		}

		agent, err := d.bench.StartLocal(ctx, d.agentID, spec)
		if failure := fault.From(err); failure.NeedsSignIn() {
			return func() { d.outcome.Set(startFailure(failure, spec, d.signIn, d.start)) }, nil
		}
		if err != nil {
			return nil, err
		}

		return func() {
			d.popup.Close()
			d.onStarted(agent.ID)
		}, nil
	})
}

// startFailure shows why an agent did not start. If its MCP server wants the user to sign in, it offers that, and
// then starts the agent again.
func startFailure(failure *fault.Fault, spec local.Spec, signIn SignInFunc, start func()) kit.View {
	account := spec.MCP.AccountID()
	if account == "" {
		return kit.ErrorNotice(failure)
	}

	return kit.ErrorNotice(failure, kit.SignInButton(failure, func() { signIn(account, failure, start) }))
}
