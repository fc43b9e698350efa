package shell

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/remedy"
)

// cardlessPage stands for one of the workspace's agents until its card has been fetched in the shown environment.
// It is made anew whenever the file or the environment changes.
type cardlessPage struct {
	*kit.Box
	shell       *Shell
	environment *workspace.Environment
	agent       workspace.LocatedAgent

	outcome *kit.Box
	work    kit.BackgroundWork
}

func newCardlessPage(s *Shell, name string) *cardlessPage {
	p := &cardlessPage{shell: s, environment: s.workspaces.shown, outcome: kit.Column(0)}

	var isDefined bool
	p.agent, isDefined = p.environment.LocatedAgent(name)
	if !isDefined {
		p.agent.Err = fault.New(fault.Usage, "%s has no agent named %s", workspace.FileName, human.Line(name, 80))
	}

	environment := kit.NewEnvironmentPill()
	environment.SetEnvironment(p.environment.Name, p.environment.IsProduction)
	column := kit.Column(10, kit.Row(theme.Spacing, kit.NewLabel(name, theme.Title), environment))
	edit := kit.NewButton(kit.Link, "Edit "+workspace.FileName, func() { s.agentActions.editAlias(name) })

	if p.agent.Err != nil {
		column.Add(remedy.AddressNotice(p.agent.Err, p.environment, doNothing), kit.Row(0, edit))
	} else {
		const explanation = "Its card has not been fetched from here. A workspace contacts no one until you ask."

		column.Add(
			kit.NewText(human.Line(p.agent.Ref.String(), 400), theme.Code),
			kit.NewText(explanation, theme.MutedBody),
			kit.Row(16, kit.NewButton(kit.Primary, "Fetch the card", p.fetch), edit).Pad(0, 4),
			p.outcome,
		)
	}

	centred := kit.Row(0, kit.Spacer(), kit.FixedWidth(560, column), kit.Spacer()).AlignTop().PadEach(72, 0, 24, 0)
	p.Box = kit.Column(0, kit.Grow(kit.NewScroll(centred)))

	return p
}

func (p *cardlessPage) fetch() {
	if p.agent.Err != nil {
		return
	}

	p.work.Run(p.outcome, "Looking for the card…", func(ctx context.Context) (func(), error) {
		if _, err := p.shell.bench.Agents.Add(ctx, p.agent.Ref); err != nil {
			return func() { p.showFailure(fault.From(err)) }, nil
		}

		return p.giveWay, nil
	})
}

func (p *cardlessPage) showFailure(failure *fault.Fault) {
	signIn := func() { p.shell.signIn.openForAccount(p.agent.Ref.AccountID(), failure, p.fetch) }
	p.outcome.Set(remedy.Notice(failure, p.environment, p.fetch, kit.SignInButton(failure, signIn)))
}

// giveWay lets the agent's own page take this one's place.
func (p *cardlessPage) giveWay() {
	if p.shell.tabs.findCards() {
		p.shell.tabs.present()
	}
}

// refresh notices a card that something else has fetched.
func (p *cardlessPage) refresh() {
	if _, hasCard := p.shell.agentWithAlias(p.agent.Name); hasCard {
		loop.Post(p.giveWay)
	}
}

func (*cardlessPage) visibleSlot() *runSlot { return nil }
