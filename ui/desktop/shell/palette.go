package shell

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"github.com/charlievieth/strcase"

	"a2adesk/core/base/human"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// maxPaletteRuns is how many runs the palette lists at a time.
const maxPaletteRuns = 500

// palette is the dialog that finds a command, an agent, a team, a request, a skill or a run by its words.
// It filters a list of items at once, and adds the results of slower searches as they come.
type palette struct {
	shell *Shell
	// items is what can be found at once.
	items   []kit.MenuItem
	matches []kit.MenuItem

	// shownAgentID is the agent whose skills are among the items, if any.
	shownAgentID string
	// runCutoff is when the oldest run among the items started. It is zero if no run was left out.
	runCutoff time.Time
	searches  loop.Queue

	query   *kit.Input
	list    *kit.List
	noMatch *kit.Box
}

func showPalette(s *Shell) {
	recent := recentRuns(s, maxPaletteRuns)

	p := &palette{
		shell:   s,
		items:   paletteItems(s, recent),
		query:   kit.NewInput("Find an agent, a request, a skill, a tag, a conversation or a command"),
		noMatch: kit.Row(0, kit.NewLabel("Nothing matches", theme.MutedBody)).Pad(14, 4),
	}
	if shown := s.shownAgent(); shown != nil {
		p.shownAgentID = shown.agent.ID
	}
	if len(recent) == maxPaletteRuns {
		p.runCutoff = recent[len(recent)-1].started
	}

	p.list = kit.NewList(p.drawRow)
	p.list.MaxRows = 12
	p.list.Inset = 6
	p.query.OnChanged = p.search
	p.query.OnKey = p.handleKey
	p.search("")

	queryRow := kit.Column(0, p.query).Pad(6, 0)
	content := kit.Column(6, queryRow, kit.Grow(p.list), p.noMatch).Pad(0, 6)
	dialog := kit.ShowDialog(content, 560)

	p.list.OnActivated = func(index int) {
		dialog.Close()
		p.matches[index].Action()
	}
}

// paletteItems lists the agents, the teams, the tabs, what the page on screen offers, the commands that apply,
// and some runs.
func paletteItems(s *Shell, recent []recentRun) []kit.MenuItem {
	var items []kit.MenuItem

	for _, agent := range s.workspaces.shown.Workspace.Agents {
		pick := func() { s.pickAlias(agent.Name) }
		items = append(items, kit.MenuItem{Label: agent.Name, Note: "Agent", Action: pick})
	}

	for _, agent := range s.bench.Agents.Saved() {
		show := func() { s.showAgent(agent.ID).checkReach() }
		items = append(items, kit.MenuItem{Label: agent.Name(), Note: "Agent", Action: show})
	}

	for _, team := range s.bench.Teams.List() {
		show := func() { s.showTeam(team.ID).Focus() }
		items = append(items, kit.MenuItem{Label: team.Name, Note: "Team", Action: show})
	}

	items = append(items, s.tapActions.paletteItems()...)
	items = append(items, s.sidebar.pickers.paletteItems()...)

	captions := s.tabs.captions()
	for _, t := range s.tabs.set.All() {
		show := func() { s.tabs.goTo(t) }
		items = append(items, kit.MenuItem{Label: captions[t].Label, Note: "Open tab", Action: show})
	}

	if p := s.shownTeam(); p != nil {
		items = append(items, p.PaletteItems()...)
	}

	items = append(items, s.requests.PaletteItems()...)

	if p := s.shownAgent(); p != nil && p.found.Card != nil {
		for _, skill := range p.found.Card.Skills {
			compose := func() { p.Compose(skill.ID, "") }
			items = append(items, kit.MenuItem{Label: skill.Name, Note: "Skill", Action: compose})
		}
	}

	for _, c := range s.commands.all() {
		if c.action != nil && c.key != paletteKey {
			items = append(items, c.menuItem())
		}
	}

	for _, r := range recent {
		items = append(items, r.paletteItem())
	}

	return items
}

func (r recentRun) paletteItem() kit.MenuItem {
	return kit.MenuItem{Label: r.owner + " · " + r.title, Note: "Conversation, " + string(r.state), Action: r.show}
}

func (p *palette) drawRow(pen *kit.Pen, index int, r kit.Rect) {
	item := p.matches[index]
	pen.OneLineRow(r, item.NoteColor, human.Line(item.Label, 120), item.Note)
}

// handleKey passes the keys that move and choose to the list. It reports whether it did.
func (p *palette) handleKey(key *fyne.KeyEvent) bool {
	switch key.Name {
	case fyne.KeyUp, fyne.KeyDown, fyne.KeyReturn, fyne.KeyEnter:
		p.list.TypedKey(key)
		return true
	default:
		return false
	}
}

func (p *palette) search(text string) {
	words := strings.Fields(text)

	p.setMatches(matchingItems(p.items, words))
	p.list.Select(0)
	p.list.Reveal(0)

	p.searches.Replace(func(context.Context) func() {
		var more []kit.MenuItem
		if len(words) > 0 {
			more = slices.Concat(p.searchCards(words), p.shell.requests.Search(words), p.searchOlderRuns(words))
		}

		return func() {
			if p.query.Text() == text {
				p.setMatches(append(p.matches, more...))
			}
		}
	})
}

func (p *palette) setMatches(matches []kit.MenuItem) {
	p.matches = matches
	p.noMatch.SetShown(len(matches) == 0)

	p.list.SetCount(len(matches))
	if p.list.Selected() < 0 {
		p.list.Select(0)
	}
}

// searchCards finds agents by more than their names, such as skills and tags. It may read cards, so it
// runs in the background.
func (p *palette) searchCards(words []string) []kit.MenuItem {
	s := p.shell

	var items []kit.MenuItem
	for _, match := range s.bench.Agents.Search(strings.Join(words, " ")) {
		index := slices.IndexFunc(match.Hits, func(hit saved.Hit) bool { return hit.Field != saved.InName })
		if index < 0 || isElsewhere(match.Agent, s.bench.Workspaces.Current()) {
			continue
		}

		hit := match.Hits[index]
		if match.Agent.ID == p.shownAgentID && hit.Field == saved.InSkill {
			continue // That skill is among the items.
		}

		items = append(items, kit.MenuItem{
			Label:  match.Agent.Name(),
			Note:   human.Line(match.DescribeHits(), 50),
			Action: func() { s.showAgent(match.Agent.ID).Compose(hit.SkillID, "") },
		})
	}

	return items
}

// searchOlderRuns finds the conversations that are too old to be among the items, and the turns after a
// conversation's first. It runs in the background.
func (p *palette) searchOlderRuns(words []string) []kit.MenuItem {
	s := p.shell

	var items []kit.MenuItem
	for _, c := range s.bench.History.Conversations(math.MaxInt, nil) {
		if c.Last().Started.Before(p.runCutoff) && containsAll(c.Last().Agent+" "+c.Title, words) {
			items = append(items, recentConversation(s, &c).paletteItem())
		}

		for _, r := range slices.Backward(c.Runs) {
			if r.Title != c.Title && containsAll(r.Title, words) {
				items = append(items, kit.MenuItem{Label: r.Agent + " · " + r.Title, Note: "Turn", Action: func() { s.showRun(r) }})
			}
		}

		if len(items) >= maxPaletteRuns {
			break
		}
	}

	return items
}

// matchingItems returns the items that contain every word, the best matches first.
func matchingItems(items []kit.MenuItem, words []string) []kit.MenuItem {
	var matches []kit.MenuItem
	for _, item := range items {
		if containsAll(item.Label+" "+item.Note, words) {
			matches = append(matches, item)
		}
	}

	phrase := strings.Join(words, " ")
	slices.SortStableFunc(matches, func(a, b kit.MenuItem) int {
		return matchRank(a.Label, phrase) - matchRank(b.Label, phrase)
	})

	return matches
}

// matchRank puts a label that equals the phrase first, then one that contains it, and then the rest.
func matchRank(label, phrase string) int {
	switch {
	case strcase.EqualFold(label, phrase):
		return 0
	case strcase.Contains(label, phrase):
		return 1
	default:
		return 2
	}
}

func containsAll(text string, words []string) bool {
	for _, word := range words {
		if !strcase.Contains(text, word) {
			return false
		}
	}

	return true
}
