package servers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/local"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// setup is the dialog that makes or changes a spec.
type setup struct {
	bench *workbench.Workbench
	spec  local.Spec

	card, source, module, delay *kit.Input
	memory, time, output        *kit.Input
	address, port, names        *kit.Input
}

// ShowSetup asks for what a kind of agent needs, and starts it: a new one or, given its id, a saved one.
func ShowSetup(bench *workbench.Workbench, agentID string, spec local.Spec, started func(agentID string)) {
	var task kit.Task
	var popup *kit.Popup
	s := &setup{bench: bench, spec: spec}
	outcome := kit.Column(0)
	start := func() {
		read := s.read()
		task.Run(outcome, "Starting…", func(ctx context.Context) (func(), error) {
			spec, err := read(ctx)
			if err != nil {
				return nil, err
			}

			agent, err := bench.StartLocal(ctx, agentID, spec)
			return func() {
				popup.Close()
				started(agent.ID)
			}, err
		})
	}

	title, about, fields := s.fields(start)
	where := kit.Column(6,
		kit.Row(theme.Gap, kit.Grow(kit.Labelled("Address", s.address)), kit.Fixed(110, kit.Labelled("Port", s.port)), kit.Grow(kit.Labelled("Other host names", s.names))),
		kit.NewText("On any address but loopback, anyone who can reach it can call it, with no sign-in.", theme.Caption))
	toggle, unfold := kit.Fold("Where it listens", where)
	unfold(spec.Address != "")
	popup = kit.ShowDialog(kit.Column(12, kit.Column(4, kit.NewLabel(title, theme.Heading), kit.NewText(about, theme.Quiet)), fields, toggle, where, outcome,
		kit.Row(theme.Gap, kit.Spacer(), kit.NewButton(kit.Secondary, "Close", func() { popup.Close() }), kit.NewButton(kit.Primary, "Start serving", start))).Pad(20, 18), 560)
	popup.Submit = start
	popup.OnClosed = task.Cancel
	popup.Keep = func() bool { return true }
}

func (s *setup) fields(start func()) (title, about string, fields kit.View) {
	spec := s.spec
	box := func(placeholder, text string) *kit.Input {
		in := kit.NewInput(placeholder)
		in.OnSubmitted = start
		if text != "0" {
			in.SetText(text)
		}
		return in
	}

	cardHint := map[bool]string{true: "The one that it has", false: "A card's file or URL"}[spec.Card != nil]
	s.card = box(cardHint, "").ForFile()
	s.module = box("agent.wasm", spec.Module).ForFile()
	s.delay = box("None, or such as 5s", spec.Behaviour.Delay.String())
	s.source = box("npx -y @modelcontextprotocol/server-everything", local.SourceText(spec.MCP)).Monospace()
	s.memory = box("64", strconv.Itoa(spec.Limits.MemoryMiB))
	s.time = box("5s", yamldoc.Span(spec.Limits.Time).String())
	s.output = box("4", strconv.Itoa(spec.Limits.OutputMiB))
	s.address = box("127.0.0.1", spec.Address)
	s.port = box("Any", strconv.Itoa(spec.Port))
	s.names = box("None", strings.Join(spec.Names, ", "))

	switch spec.Kind {
	case local.MCP:
		return "Bridge an MCP server", "Its tools become an agent's skills, with forms, and can join teams.", kit.Column(4, kit.Labelled("Command or URL", s.source),
			kit.NewText("A command runs as you, and again when A2A Desk starts, until you stop it.", theme.Caption))
	case local.WASM:
		return "Run a WASM module", "Each task runs the WASI module afresh, with no files, network or environment.", kit.Column(10,
			kit.Labelled("Module", s.module), kit.Labelled("Card, if it has one", s.card),
			kit.Row(theme.Gap, kit.Grow(kit.Labelled("Memory, in MiB", s.memory)), kit.Grow(kit.Labelled("Time", s.time)), kit.Grow(kit.Labelled("Output, in MiB", s.output))))
	default:
		if spec.Replay != 0 {
			return "Replay a run", "Each task is answered as run " + spec.Replay.String() + " was.", kit.Labelled("Card", s.card)
		}
		return "Mock a card", "It checks input against the card's schemas, and answers with samples.",
			kit.Row(theme.Gap, kit.Grow(kit.Labelled("Card", s.card)), kit.Fixed(150, kit.Labelled("Delay", s.delay)))
	}
}

// read takes what the boxes hold, and returns the rest of the work, which may fetch a card.
func (s *setup) read() func(context.Context) (local.Spec, error) {
	spec := s.spec
	cardText := strings.TrimSpace(s.card.Text())
	var problem error

	note := func(in *kit.Input, label string, err error) {
		in.SetInvalid(err != nil)
		if err != nil && problem == nil {
			problem = fault.New(fault.Usage, "%s: %v", label, err)
		}
	}

	number := func(in *kit.Input, label string) int {
		n, err := strconv.Atoi(cmp.Or(strings.TrimSpace(in.Text()), "0"))
		if err != nil {
			err = fmt.Errorf("%q is not a whole number", in.Text())
		}
		note(in, label, err)
		return n
	}

	span := func(in *kit.Input, label string) yamldoc.Span {
		length, err := yamldoc.ParseSpan(in.Text())
		note(in, label, err)
		return length
	}

	spec.Address = strings.TrimSpace(s.address.Text())
	spec.Port = number(s.port, "Port")
	spec.Names = strings.Fields(strings.ReplaceAll(s.names.Text(), ",", " "))

	switch spec.Kind {
	case local.MCP:
		var err error
		spec.MCP, err = local.ParseSource(s.source.Text())
		note(s.source, "Command or URL", err)
	case local.WASM:
		spec.Module = client.LocalPath(strings.TrimSpace(s.module.Text()))
		if strings.TrimSpace(s.module.Text()) == "" {
			note(s.module, "Module", errors.New("choose a .wasm file"))
		}

		spec.Limits.MemoryMiB = number(s.memory, "Memory")
		spec.Limits.Time = time.Duration(span(s.time, "Time"))
		spec.Limits.OutputMiB = number(s.output, "Output")
	default:
		spec.Behaviour.Delay = span(s.delay, "Delay")
	}

	return func(ctx context.Context) (_ local.Spec, err error) {
		if problem == nil && cardText != "" {
			spec.Card, problem = local.FindCard(ctx, s.bench.Client, cardText)
		}
		return spec, problem
	}
}
