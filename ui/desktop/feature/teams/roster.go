package teams

import (
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Reload looks the members up again, and drafts a new plan unless the user has edited the current one.
// It contacts no one.
func (p *Page) Reload() { p.loadRoster(p.bench.KnownRoster) }

// FetchCards is like Reload, but fetches the cards that are not yet known.
func (p *Page) FetchCards() { p.loadRoster(p.bench.LoadRoster) }

// IsOwn reports whether the team is not from a workspace that someone else may have written.
func (p *Page) IsOwn() bool { return p.saved.Path == "" || p.environment.Workspace.IsDefault }

func (p *Page) loadRoster(load func(context.Context, team.Team) team.Roster) {
	saved := p.saved
	plansFromCards := len(saved.Steps) == 0

	p.jobs.Add(func(ctx context.Context) func() {
		roster := load(ctx, saved.Team)

		var overlaps []string
		if plansFromCards { // A saved plan does no routing, so overlaps do not matter to it.
			overlaps = roster.DescribeOverlaps(saved.Team)
		}

		return func() {
			p.roster = roster
			p.overlaps = overlaps

			p.showSubtitle()
			p.header.overlapsButton.SetLabel(human.Count(len(overlaps), "overlap") + " of skills")

			p.planPane.redraft()
			if p.isReviewing && p.thread != nil {
				p.previewPane.redraft()
			}
			if p.members != nil {
				p.members.update()
			}
		}
	})
}

func (p *Page) showSubtitle() {
	var facts []string
	if p.saved.Fault == nil {
		facts = append(facts, human.Count(len(p.roster), "specialist"))
	}

	isCompared := len(p.saved.Steps) == 0 && len(p.roster) > 1 && unfetched(p.roster) == nil
	if isAllDemo(p.roster) {
		facts = append(facts, "sample data")
	} else if isCompared && p.overlaps == nil {
		facts = append(facts, "no overlapping skills")
	}
	if p.saved.BuiltIn != "" && p.saved.Path == "" && !p.environment.Workspace.IsDefault && !p.isPresenting {
		facts = append(facts, "built in; a change saves it in teams/")
	}

	p.header.subtitle.SetText(strings.Join(facts, " · "))
}

// unfetched returns the addresses of the members that have yet to be contacted.
func unfetched(roster team.Roster) []string {
	var addresses []string
	for _, s := range roster {
		if s.Fault != nil && s.Fault.Code == workbench.NotFetched {
			addresses = append(addresses, secret.Mask(nil).URL(s.Agent))
		}
	}
	return addresses
}

// unfetchedNotice offers to contact some members.
func (p *Page) unfetchedNotice(addresses []string) kit.View {
	notice := fault.New(workbench.NotFetched, "The plan needs the cards of %s", human.Count(len(addresses), "specialist")).
		WithHint("No one is contacted until you fetch them, or run the team.").
		WithDetails(addresses...)

	return kit.Notice(notice, theme.Warning, kit.NewButton(kit.Link, "Fetch the cards", p.FetchCards))
}
