package teams

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/variable"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// maxCandidates is how many agents the panel offers to add.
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
		address: kit.NewInput("Or @NAME, a host, a URL or a card file"),
		status:  kit.Column(0),
	}
	m.address.OnSubmitted = m.addByAddress
	p.members = m
	m.update()

	list := kit.NewScroll(m.list).WithMaxHeight(460)
	addButton := kit.NewButton(kit.Secondary, "Add", m.addByAddress)
	addressRow := kit.Row(theme.Spacing, kit.Grow(m.address), addButton)
	body := kit.Column(10, list, m.status, addressRow).Pad(14, 12)

	kit.ShowPopupBelow(p.header.membersButton, body, 480)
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

// candidateChips offers the workspace's agents and the saved ones that are not in the team.
func (m *membersPanel) candidateChips() kit.View {
	chips := kit.Flow(6)
	offer := func(label, agentID string, member team.Member) {
		isMember := slices.ContainsFunc(m.page.roster, func(s team.Specialist) bool {
			return s.Agent == member.Agent || (agentID != "" && s.AgentID == agentID)
		})
		if !isMember && chips.Len() < maxCandidates {
			chips.Add(kit.NewButton(kit.Chip, "+ "+human.Line(label, 40), func() { m.add(member) }))
		}
	}

	for _, agent := range m.page.environment.Workspace.Agents {
		offer("@"+agent.Name, "", team.Member{Agent: "@" + agent.Name})
	}
	for _, agent := range m.page.bench.Agents.Saved() {
		offer(agent.Name(), agent.ID, team.Member{Name: agent.Nickname, Agent: m.page.bench.MentionOf(agent)})
	}

	return chips
}

func (m *membersPanel) add(member team.Member) {
	add := func(teams *teamfiles.Library, id string) error { return teams.AddMember(id, member) }

	m.page.changeTeam(add, func() {
		m.page.CatchUp()
		m.page.FetchCards()
	})
}

func (m *membersPanel) remove(specialist team.Specialist) {
	m.page.editTeam(func(t *team.Team) error {
		if i := slices.IndexFunc(t.Members, specialist.Is); i >= 0 {
			t.Members = slices.Delete(t.Members, i, i+1)
		}
		return nil
	}, nil)
}

// addByAddress fetches the agent's card first, so that a mistyped address does not become a member.
func (m *membersPanel) addByAddress() {
	address := strings.TrimSpace(m.address.Text())
	m.status.Set(kit.NewLabel("Looking for the card…", theme.MutedBody))

	loop.Go(func(ctx context.Context) func() {
		agent, err := m.page.bench.EnsureAgent(ctx, workbench.Mention{Text: address})

		return func() {
			m.status.Set(kit.ErrorNotice(err))
			if err != nil {
				return
			}

			m.address.SetText("")
			if !variable.IsUsedIn(address) {
				address = m.page.bench.MentionOf(agent)
			}
			m.add(team.Member{Agent: address})
		}
	})
}
