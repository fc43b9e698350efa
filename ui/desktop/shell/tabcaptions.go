package shell

import (
	"cmp"
	"path"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	maxTabLabelLength = 80
	// maxTitleLength leaves room for the agent's name after that of a conversation.
	maxTitleLength = 20
)

// conversationID tells a conversation from those of every agent.
type conversationID struct {
	agentID string
	key     string
}

func conversationIDOf(summary *run.Summary) conversationID {
	return conversationID{agentID: summary.AgentID, key: summary.ConversationKey()}
}

// conversationIn returns the id of the conversation that a tab has open, or the zero value.
func (s *Shell) conversationIn(t *openTab) conversationID {
	summary, found := s.bench.Runs.Get(t.location().Run)
	if !found || t.origin.Agent == "" {
		return conversationID{}
	}

	return conversationIDOf(&summary)
}

// captions returns each tab's label and dot. It needs none of their pages.
func (m *tabManager) captions() map[*openTab]kit.StripTab {
	s := m.shell
	tabs := m.set.All()
	conversations := m.openConversations()

	tabsOfAgent := map[string]int{}
	for _, t := range tabs {
		if !t.origin.isRequest() {
			tabsOfAgent[t.origin.Agent]++
		}
	}

	captions := map[*openTab]kit.StripTab{}
	for _, t := range tabs {
		name, state := s.describe(t)

		conversation, hasConversation := conversations[s.conversationIn(t)]
		if hasConversation {
			state = conversation.Last().State
		}
		if t.origin.Agent != "" && !t.origin.isRequest() && tabsOfAgent[t.origin.Agent] > 1 {
			name = human.Line(cmp.Or(conversation.Title, "New"), maxTitleLength) + " · " + name
		}

		dot := tabDot(state)
		if dot == theme.None && t.hasUnsavedEdits() {
			dot = theme.Warning
		}

		if dot == theme.None && s.isLeftInProduction(t.origin) {
			dot = theme.Error
		}

		captions[t] = kit.StripTab{
			Label:     human.Line(name, maxTabLabelLength),
			Dot:       dot,
			IsPreview: m.set.IsPreview(t),
		}
	}

	return captions
}

// openConversations finds the conversations of all the tabs in one pass over the history.
func (m *tabManager) openConversations() map[conversationID]history.Conversation {
	agents := map[string]bool{}
	wanted := map[conversationID]bool{}
	for _, t := range m.set.All() {
		if id := m.shell.conversationIn(t); id != (conversationID{}) {
			agents[id.agentID] = true
			wanted[id] = true
		}
	}

	if len(wanted) == 0 {
		return nil
	}

	isWanted := func(r *run.Summary) bool { return agents[r.AgentID] && wanted[conversationIDOf(r)] }

	found := map[conversationID]history.Conversation{}
	for _, conversation := range m.shell.bench.History.Conversations(len(wanted), isWanted) {
		found[conversationIDOf(&conversation.Runs[0])] = conversation
	}

	return found
}

// describe returns the name of what a tab shows and, for a team, the state of its latest run.
func (s *Shell) describe(t *openTab) (name string, state timeline.State) {
	switch at := t.origin; {
	case at.isRequest():
		return at.Request.Name(), ""
	case at.isSuite():
		return path.Base(at.Request.File), ""
	case at.isAgent():
		return s.agentCaption(at), ""
	case at.Workspace:
		return "Workspace", ""
	case at.Team != "":
		if latest := s.bench.TeamRuns.List(1, at.Team); len(latest) > 0 {
			state = latest[0].State
		}

		saved, isListed := s.bench.Teams.Get(at.Team)
		if p := s.teamPages[at.Team]; !isListed && p != nil { // Its file has gone.
			saved.Name, _, _ = p.Current()
		}

		return saved.Name, state
	case at.Tap != "":
		tap, _ := s.bench.Taps.Get(at.Tap)
		return tap.Name, ""
	case at.History:
		return "History", ""
	case at.Editor:
		return "Card editor", ""
	case at.Checks:
		return "All checks", ""
	case at.Catalog:
		return "Catalogs", ""
	default:
		return string(at.Transient), ""
	}
}

// tabDot marks a run that is live or needs the user.
func tabDot(state timeline.State) theme.Color {
	switch {
	case state.Task().IsWaiting():
		return theme.NeedsInput
	case state.Active():
		return theme.Accent
	default:
		return theme.None
	}
}
