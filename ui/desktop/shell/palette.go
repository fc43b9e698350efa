package shell

import (
	"context"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"github.com/charlievieth/strcase"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// paletteRuns is how many runs the palette lists at a time.
const paletteRuns = 500

// everything lists the commands that apply, the agents, the skills of the one on screen, and recent runs.
func (s *Shell) everything(recent []recentRun) []kit.MenuItem {
	var items []kit.MenuItem
	for _, agent := range s.bench.Agents.List() {
		items = append(items, kit.MenuItem{Label: agent.Name(), Note: "Agent", Action: func() { s.showAgent(agent.ID).checkReach() }})
	}

	for _, saved := range s.bench.Teams.List() {
		items = append(items, kit.MenuItem{Label: saved.Name, Note: "Team", Action: func() { s.showTeam(saved.ID).Focus() }})
	}

	if shown, isTeam := s.page.(*teamPage); isTeam {
		items = append(items, slices.DeleteFunc(shown.Menu(), func(item kit.MenuItem) bool { return item.Action == nil })...)
	}

	if shown, _ := s.page.(*agentPage); shown != nil && shown.found.Card != nil {
		for _, skill := range shown.found.Card.Skills {
			items = append(items, kit.MenuItem{Label: skill.Name, Note: "Skill", Action: func() { shown.Compose(skill.ID, "") }})
		}
	}

	for _, c := range s.commands() {
		if c.action != nil && c.key != fyne.KeyK {
			items = append(items, c.item())
		}
	}

	for _, r := range recent {
		items = append(items, kit.MenuItem{Label: r.who + " · " + r.title, Note: "Run, " + string(r.state), Action: r.show})
	}

	return items
}

// deeper finds what everything leaves out: any agent's skills and tags, and older runs. It may read cards.
func (s *Shell) deeper(words []string, shownAgent string, newestOld time.Time) (items []kit.MenuItem) {
	if len(words) == 0 {
		return nil
	}

	for _, match := range s.bench.Agents.Search(strings.Join(words, " ")) {
		id := match.Agent.ID
		i := slices.IndexFunc(match.Hits, func(hit saved.Hit) bool { return hit.Field != saved.InName })
		if i < 0 || id == shownAgent && match.Hits[i].Field == saved.InSkill {
			continue
		}
		items = append(items, kit.MenuItem{Label: match.Agent.Name(), Note: human.Line(match.Why(), 50), Action: func() { s.showAgent(id).Compose(match.Hits[i].SkillID, "") }})
	}

	older, _ := s.bench.Runs.List(paletteRuns, func(r *run.Summary) bool { return r.Started.Before(newestOld) && hasAll(r.Agent+" "+r.Title, words) })
	for _, r := range older {
		items = append(items, kit.MenuItem{Label: r.Agent + " · " + r.Title, Note: "Run, " + string(r.State), Action: func() { s.showRun(r) }})
	}

	return items
}

func hasAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strcase.Contains(text, word) })
}

// remoteness puts a label that is the words before one that has them together, and that before the rest.
func remoteness(label string, words []string) int {
	switch phrase := strings.Join(words, " "); {
	case strcase.EqualFold(label, phrase):
		return 0
	case strcase.Contains(label, phrase):
		return 1
	}
	return 2
}

func (s *Shell) showPalette() {
	recent := s.recent(paletteRuns)
	shownAgent := s.place().Agent
	newestOld := time.Time{}
	if len(recent) == paletteRuns {
		newestOld = recent[paletteRuns-1].started
	}

	all := s.everything(recent)
	var matches []kit.MenuItem
	list := kit.NewList(func(p *kit.Pen, i int, r kit.Rect) {
		p.Line(r, theme.Color{}, human.Line(matches[i].Label, 120), matches[i].Note)
	})
	list.MaxRows = 12
	list.Inset = 6
	nothing := kit.Row(0, kit.NewLabel("Nothing matches", theme.Quiet)).Pad(14, 4)
	query := kit.NewInput("Find an agent, a skill, a tag, a run or a command")
	var searches loop.Queue

	show := func() {
		list.SetCount(len(matches))
		list.Select(max(list.Selected(), 0))
		nothing.SetShown(len(matches) == 0)
	}

	query.OnChanged = func(text string) {
		words := strings.Fields(text)
		matches = slices.DeleteFunc(slices.Clone(all), func(item kit.MenuItem) bool { return !hasAll(item.Label+" "+item.Note, words) })
		slices.SortStableFunc(matches, func(a, b kit.MenuItem) int { return remoteness(a.Label, words) - remoteness(b.Label, words) })
		show()
		list.Select(0)
		list.Reveal(0)

		searches.Replace(func(context.Context) func() {
			found := s.deeper(words, shownAgent, newestOld)
			return func() {
				if query.Text() == text {
					matches = append(matches, found...)
					show()
				}
			}
		})
	}

	query.OnKey = func(key *fyne.KeyEvent) bool {
		steers := slices.Contains([]fyne.KeyName{fyne.KeyUp, fyne.KeyDown, fyne.KeyReturn, fyne.KeyEnter}, key.Name)
		if steers {
			list.TypedKey(key)
		}
		return steers
	}

	query.OnChanged("")
	popup := kit.ShowDialog(kit.Column(6, kit.Column(0, query).Pad(6, 0), kit.Grow(list), nothing).Pad(0, 6), 560)
	list.OnActivated = func(i int) {
		popup.Close()
		matches[i].Action()
	}
}
