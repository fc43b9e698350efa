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
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// maxCandidates is how many saved agents the panel offers to add.
const maxCandidates = 60

// membersPanel lists the specialists and their overlapping skills, and adds and removes specialists.
type membersPanel struct {
	page    *Page
	list    *kit.Box
	address *kit.Input
	status  *kit.Box
}

func (p *Page) showMembers() {
	m := &membersPanel{
		page:    p,
		list:    kit.Column(theme.Spacing),
		address: kit.NewInput("Or a host, a URL or a card file"),
		status:  kit.Column(0),
	}
	m.address.OnSubmitted = m.addByAddress
	p.members = m
	m.update()

	list := kit.NewScroll(m.list).WithMaxHeight(460)
	addButton := kit.NewButton(kit.Secondary, "Add", m.addByAddress)
	addressRow := kit.Row(theme.Spacing, kit.Grow(m.address), addButton)
	body := kit.Column(10, list, m.status, addressRow).Pad(14, 12)

	kit.ShowPopupBelow(p.membersButton, body, 480)
	kit.Focus(m.address)
}

func (m *membersPanel) update() {
	roster := m.page.roster

	views := []kit.View{kit.NewLabel("SPECIALISTS", theme.Section)}
	for _, specialist := range roster {
		views = append(views, m.specialistRow(specialist))
	}
	if len(roster) == 0 {
		views = append(views, kit.NewLabel("None yet", theme.MutedBody))
	}

	if overlaps := m.page.overlaps; overlaps != nil {
		hint := strings.Join(overlaps, "\n")
		warning := fault.New(fault.Usage, "The same request may go to both of these").WithHint(hint)
		views = append(views, kit.Notice(warning, theme.Warning))
	}

	addHeading := kit.Row(0, kit.NewLabel("ADD A SPECIALIST", theme.Section)).PadEach(6, 0, 0, 0)
	views = append(views, addHeading, m.candidateChips())

	m.list.Set(views...)
}

func (m *membersPanel) specialistRow(specialist team.Specialist) kit.View {
	name := kit.NewLabel(specialist.Name, theme.Body)
	detail := kit.NewLabel(specialist.Agent, theme.Caption)
	if specialist.Fault != nil {
		detail = kit.NewLabel(specialist.Fault.Message, theme.Caption.WithColor(theme.Error))
	}
	remove := kit.NewIconButton(kit.IconClose, "Remove "+specialist.Name, func() { m.remove(specialist) })

	return kit.Row(theme.Spacing, name, kit.Grow(detail), remove)
}

// candidateChips offers the saved agents that are not in the team.
func (m *membersPanel) candidateChips() kit.View {
	chips := kit.Flow(6)
	for _, agent := range m.page.bench.Agents.List() {
		if chips.Len() == maxCandidates {
			break
		}

		isMember := slices.ContainsFunc(m.page.roster, func(s team.Specialist) bool { return s.AgentID == agent.ID })
		if isMember {
			continue
		}

		label := "+ " + human.Line(agent.Name(), 40)
		chips.Add(kit.NewButton(kit.Chip, label, func() {
			m.add(team.Member{Name: agent.Nickname, Agent: m.page.bench.MentionOf(agent)})
		}))
	}

	return chips
}

func (m *membersPanel) add(member team.Member) {
	m.page.editTeam(func(t *team.Team) error {
		if !slices.Contains(t.Members, member) {
			t.Members = append(t.Members, member)
		}
		return limit.CheckTeam(len(t.Members), 0)
	})
}

func (m *membersPanel) remove(specialist team.Specialist) {
	matches := func(member team.Member) bool {
		nameMatches := member.Name == "" || member.Name == specialist.Name
		return member.Agent == specialist.Agent && nameMatches
	}

	m.page.editTeam(func(t *team.Team) error {
		if i := slices.IndexFunc(t.Members, matches); i >= 0 {
			t.Members = slices.Delete(t.Members, i, i+1)
		}
		return nil
	})
}

// addByAddress fetches the agent's card first, so that a mistyped address does not become a member.
func (m *membersPanel) addByAddress() {
	address := m.address.Text()
	m.status.Set(kit.NewLabel("Looking for the card…", theme.MutedBody))

	loop.Go(func(ctx context.Context) func() {
		agent, err := m.saveAgent(ctx, address)

		return func() {
			m.status.Set(kit.ErrorNotice(err))
			if err != nil {
				return
			}

			m.address.SetText("")
			m.add(team.Member{Agent: m.page.bench.MentionOf(agent)})
		}
	})
}

// saveAgent adds the agent at an address to the saved agents. It runs in the background.
func (m *membersPanel) saveAgent(ctx context.Context, address string) (agents.Agent, error) {
	ref, err := client.ParseRef(address)
	if err != nil {
		return agents.Agent{}, err
	}

	return m.page.bench.Agents.Add(ctx, ref)
}
