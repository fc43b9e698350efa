package teams

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/client"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// edit changes the saved team in the background. Its YAML is written afresh.
func (p *Page) edit(change func(*team.Team) error, then func()) {
	id := p.saved.ID
	p.jobs.Add(func(context.Context) func() {
		saved, _ := p.bench.Teams.Get(id)
		saved.Members = slices.Clone(saved.Members)
		err := change(&saved.Team)
		saved.Source = saved.YAML()
		if err == nil {
			_, err = p.bench.Teams.Save(saved)
		}

		return func() {
			p.notice.Set(kit.Problem(err))
			if err == nil {
				then()
				p.host.Changed()
			}
		}
	})
}

// membersPanel lists the specialists and their overlaps, and adds and removes them.
type membersPanel struct {
	page    *Page
	content *kit.Box
	address *kit.Input
	outcome *kit.Box
}

func (p *Page) showMembers() {
	m := &membersPanel{page: p, content: kit.Column(theme.Gap), address: kit.NewInput("Or a host, a URL or a card file"), outcome: kit.Column(0)}
	m.address.OnSubmitted = m.addTyped
	p.members = m
	m.show()
	kit.ShowBelow(p.add, kit.Column(10, kit.NewScroll(m.content).UpTo(460), m.outcome,
		kit.Row(theme.Gap, kit.Grow(m.address), kit.NewButton(kit.Secondary, "Add", m.addTyped))).Pad(14, 12), 480)
	kit.Focus(m.address)
}

func (m *membersPanel) show() {
	p := m.page
	views := []kit.View{kit.NewLabel("SPECIALISTS", theme.Section)}
	for _, s := range p.roster {
		about := kit.NewLabel(s.Agent, theme.Caption)
		if s.Fault != nil {
			about = kit.NewLabel(s.Fault.Message, theme.Caption.In(theme.Bad))
		}

		views = append(views, kit.Row(theme.Gap, kit.NewLabel(s.Name, theme.Body), kit.Grow(about), kit.NewIconButton(kit.IconClose, "Remove "+s.Name, func() {
			p.edit(func(t *team.Team) error {
				if i := slices.IndexFunc(t.Members, func(member team.Member) bool {
					return member.Agent == s.Agent && (member.Name == "" || member.Name == s.Name)
				}); i >= 0 {
					t.Members = slices.Delete(t.Members, i, i+1)
				}
				return nil
			}, func() {})
		})))
	}

	if len(p.roster) == 0 {
		views = append(views, kit.NewLabel("None yet", theme.Quiet))
	}
	if p.overlaps != nil {
		views = append(views, kit.Notice(fault.New(fault.Usage, "The same request may go to both of these").WithHint(strings.Join(p.overlaps, "\n")), theme.Warn))
	}

	offered := kit.Flow(6)
	for _, agent := range p.bench.Agents.List() {
		if !slices.ContainsFunc(p.roster, func(s team.Specialist) bool { return s.AgentID == agent.ID }) && offered.Len() < 60 {
			offered.Add(kit.NewButton(kit.Chip, "+ "+human.Line(agent.Name(), 40), func() { m.add(team.Member{Name: agent.Nickname, Agent: workbench.RefOf(agent)}) }))
		}
	}

	m.content.Set(append(views, kit.Row(0, kit.NewLabel("ADD A SPECIALIST", theme.Section)).PadEach(6, 0, 0, 0), offered)...)
}

func (m *membersPanel) add(member team.Member) {
	m.page.edit(func(t *team.Team) error {
		if !slices.Contains(t.Members, member) {
			t.Members = append(t.Members, member)
		}
		return limit.CheckTeam(len(t.Members), 0)
	}, func() {})
}

// addTyped finds the agent first, so that a mistyped address does not become a member.
func (m *membersPanel) addTyped() {
	text := m.address.Text()
	m.outcome.Set(kit.NewLabel("Looking for the card…", theme.Quiet))
	loop.Go(func(ctx context.Context) func() {
		ref, err := client.ParseRef(text)
		var agent agents.Agent
		if err == nil {
			agent, err = m.page.bench.Agents.Add(ctx, ref)
		}

		return func() {
			m.outcome.Set(kit.Problem(err))
			if err == nil {
				m.address.SetText("")
				m.add(team.Member{Agent: workbench.RefOf(agent)})
			}
		}
	})
}
