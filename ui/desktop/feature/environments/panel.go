package environments

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/event"
	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/remedy"
)

// maxRows bounds each of the panel's lists, since the file may be anyone's.
const maxRows = 200

// panel shows the current environment's addresses, secrets and approvals.
type panel struct {
	*kit.Scroll
	bench    *workbench.Workbench
	sections *kit.Box
	notice   *kit.Box

	// entering is the input of the secret that is being typed, if any. It outlasts a change to anything else.
	entering    secretEntry
	reads       loop.Queue
	unsubscribe func()
}

type secretEntry struct {
	environment string
	name        string
	input       kit.View
}

// facts is what the panel shows. Finding it reads the disk.
type facts struct {
	environment *workspace.Environment
	agents      []workspace.LocatedAgent
	// sources has where each secret's value comes from.
	sources  map[string]string
	approved []string
	// unapproved are the agents' other origins.
	unapproved []string
	err        error
}

func newPanel(bench *workbench.Workbench) *panel {
	p := &panel{bench: bench, sections: kit.Column(20), notice: kit.Column(0)}
	p.Scroll = kit.NewScroll(kit.Column(12, p.notice, p.sections).Pad(theme.Margin, 14))

	p.unsubscribe = event.Subscribe(bench.Client.Events, func(workspace.Changed) { loop.Post(p.reload) })
	p.reload()

	return p
}

func (p *panel) reload() {
	p.reads.Replace(func(context.Context) func() {
		found := readFacts(p.bench.Workspaces.Current())
		return func() { p.show(found) }
	})
}

func readFacts(environment *workspace.Environment) facts {
	f := facts{environment: environment, agents: environment.LocatedAgents(), sources: map[string]string{}}
	for _, name := range firstRows(environment.Workspace.Secrets) {
		f.sources[name] = environment.SecretSource(name)
	}

	f.approved, f.err = environment.ApprovedOrigins()
	f.unapproved = slices.DeleteFunc(environment.AgentOrigins(), func(origin string) bool {
		return slices.Contains(f.approved, origin)
	})

	return f
}

func firstRows[T any](all []T) []T { return all[:min(len(all), maxRows)] }

func (p *panel) show(f facts) {
	environment := f.environment

	title := kit.Row(theme.Spacing, kit.NewLabel("No environment", theme.Heading))
	if environment.Name != "" {
		pill := kit.NewPill(kit.EnvironmentBadge(environment.Name, environment.IsProduction))
		title.Set(kit.NewLabel("In the environment", theme.Heading), pill)
	}

	const (
		secretsHelp = "The file lists their names under secrets. Each environment has its own values, in the keychain."
		originsHelp = "A secret goes only to an origin that you have approved for this environment."
	)

	p.notice.Set(kit.ErrorNotice(f.err))
	p.sections.Set(
		title,
		section("AGENTS", "", agentRows(f)),
		section("SECRETS", secretsHelp, p.secretRows(f)),
		section("APPROVED ORIGINS", originsHelp, p.originRows(f)),
	)
}

func section(title, help string, rows []kit.View) kit.View {
	column := kit.Column(6, kit.NewLabel(title, theme.Section))
	if help != "" {
		column.Add(kit.NewText(help, theme.Caption))
	}
	if rows == nil {
		return column.Add(kit.NewLabel("None yet", theme.MutedBody))
	}

	return column.Add(rows...)
}

func agentRows(f facts) (rows []kit.View) {
	for _, agent := range firstRows(f.agents) {
		address := kit.NewText(human.Line(agent.Ref.String(), 300), theme.ID)
		if agent.Err != nil {
			reason := strings.TrimPrefix(agent.Err.Error(), "@"+agent.Name+": ")
			address.SetText(human.Line(reason, 300), theme.Caption.WithColor(theme.Error))
		}

		rows = append(rows, kit.Column(1, kit.NewLabel("@"+agent.Name, theme.Body), address))
	}

	return rows
}

func (p *panel) secretRows(f facts) (rows []kit.View) {
	for _, name := range firstRows(f.environment.Workspace.Secrets) {
		rows = append(rows, p.secretRow(f.environment, name, f.sources[name]))
	}

	return rows
}

func (p *panel) secretRow(environment *workspace.Environment, name, source string) kit.View {
	state := kit.NewLabel("From "+source, theme.Caption)
	enterLabel := "Change…"

	switch source {
	case "":
		state = kit.NewLabel("No value", theme.Caption.WithColor(theme.Warning))
		enterLabel = "Enter…"
	case workspace.FromMemory:
		state.SetText("Kept until you quit")
	}

	line := kit.Row(10, kit.NewLabel(name, theme.Code), kit.Grow(state))
	entry := kit.Column(0)
	if p.entering.name == name && p.entering.environment == environment.Name {
		entry.Set(p.entering.input)
	}

	enter := kit.NewButton(kit.SmallLink, enterLabel, func() {
		input := remedy.SecretInput(environment, name, func() {
			p.entering = secretEntry{}
			p.reload()
		})

		p.entering = secretEntry{environment: environment.Name, name: name, input: input}
		entry.Set(input)
		kit.Focus(input)
	})

	switch source {
	case "":
		line.Add(enter)
	case workspace.FromKeychain, workspace.FromMemory:
		line.Add(enter, p.link("Forget", func() error { return environment.DeleteSecret(name) }))
	}

	return kit.Column(6, line, entry)
}

func (p *panel) originRows(f facts) (rows []kit.View) {
	environment := f.environment

	for _, origin := range f.approved {
		revoke := p.link("Revoke", func() error { return environment.Revoke(origin) })
		rows = append(rows, kit.Row(10, kit.Grow(kit.NewText(origin, theme.Code)), revoke))
	}

	if environment.Workspace.Secrets == nil {
		return rows
	}

	for _, origin := range firstRows(f.unapproved) {
		approve := p.link("Allow…", func() error { return environment.Approve(origin) })
		onConfirmed := approve.OnTapped
		approve.OnTapped = func() {
			kit.Ask("Approve "+origin+"?", remedy.ApprovalText(environment, origin), "Allow", onConfirmed)
		}

		state := kit.NewLabel("Not approved", theme.Caption)
		rows = append(rows, kit.Row(10, kit.Grow(kit.NewText(origin, theme.ID)), state, approve))
	}

	return rows
}

// link makes a change in the background. The workspace announces it, and the panel then follows.
func (p *panel) link(label string, change func() error) *kit.Button {
	return kit.NewButton(kit.SmallLink, label, func() {
		loop.Go(func(context.Context) func() {
			if err := change(); err != nil {
				return func() { p.notice.Set(kit.ErrorNotice(err)) }
			}

			return nil
		})
	})
}
