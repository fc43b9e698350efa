package shell

import (
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/event"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/loop"
)

// maxNotifications is how many are sent at once. More than that are replaced by one that counts them.
const maxNotifications = 3

// holdTime is how long a run that has ended is given to appear on its agent's page.
const holdTime = time.Second

// notificationTitles has a title for each state that is worth a notification.
var notificationTitles = map[protocol.State]string{
	protocol.Completed:          "A task is complete",
	protocol.Failed:             "A task has failed",
	protocol.Rejected:           "A task was rejected",
	protocol.Canceled:           "A task was canceled",
	protocol.InputRequired:      "A task needs your answer",
	protocol.AuthRequired:       "A task needs you to sign in",
	timeline.Interrupted.Task(): "A task was interrupted",
	timeline.Partial.Task():     "A task has ended with a partial answer",
}

// notifier sends a desktop notification when a run that the user is not looking at ends or needs them.
//
// An agent's text never goes into a notification: on Windows it would end up in a PowerShell script.
type notifier struct {
	shell *Shell
	// The inboxes hold the endings that have not been looked at yet.
	endedRuns     *event.Inbox[run.Ended]
	endedTeamRuns *event.Inbox[team.RunEnded]
	// held has the endings of runs that may be about to appear: a quick one can end before its page has shown it.
	held      []run.Ended
	holdTimer loop.Timer
	// userIsAway is set while another program has the keyboard focus.
	userIsAway bool
}

func newNotifier(s *Shell) *notifier {
	events := s.bench.Client.Events
	n := &notifier{
		shell:         s,
		endedRuns:     event.NewInbox[run.Ended](events),
		endedTeamRuns: event.NewInbox[team.RunEnded](events),
	}

	lifecycle := fyne.CurrentApp().Lifecycle()
	lifecycle.SetOnExitedForeground(func() { n.userIsAway = true })
	lifecycle.SetOnEnteredForeground(func() { n.userIsAway = false })

	return n
}

// sendPending notifies the user of the runs that have ended since the last call.
func (n *notifier) sendPending() {
	var endings []run.Ended
	for _, ended := range n.endedRuns.Take() {
		if ended.Tap != "" { // It is another program's task.
			continue
		}

		if n.isWatching(func(t *openTab) bool { return t.isComposingTo(ended.AgentID) }) && !n.isWatched(ended) {
			n.held = append(n.held, ended)
			n.holdTimer.Start(holdTime, n.sendHeld)
		} else {
			endings = append(endings, ended)
		}
	}

	sendNotifications(append(n.forRuns(endings), n.takeForTeamRuns()...))
}

func (n *notifier) sendHeld() {
	sendNotifications(n.forRuns(n.held))
	n.held = nil
}

func sendNotifications(notifications []*fyne.Notification) {
	if len(notifications) > maxNotifications {
		title := fmt.Sprintf("%d tasks have updates", len(notifications))
		summary := fyne.NewNotification(title, "They have ended or are waiting for you.")
		notifications = []*fyne.Notification{summary}
	}

	for _, notification := range notifications {
		app := fyne.CurrentApp()

		// On a desktop with no notification service, sending may take a long time to fail.
		loop.Detach(func() { app.SendNotification(notification) })
	}
}

func (n *notifier) forRuns(endings []run.Ended) []*fyne.Notification {
	var notifications []*fyne.Notification

	for _, ended := range endings {
		title := notificationTitles[ended.State.Task()]
		if title == "" || n.isWatched(ended) || isTeamStep(ended.Team) {
			continue
		}

		text := fmt.Sprintf("Run %s, started %s", ended.ID, formatStart(ended.Started))
		notifications = append(notifications, fyne.NewNotification(title, text))
	}

	return notifications
}

func (n *notifier) takeForTeamRuns() []*fyne.Notification {
	var notifications []*fyne.Notification

	for _, ended := range n.endedTeamRuns.Take() {
		title := notificationTitles[ended.State.Task()]
		isWatched := n.isWatching(func(t *openTab) bool {
			shown, isTeam := t.page.(*teamPage)
			return isTeam && shown.shownRunID() == ended.ID
		})
		if title == "" || isWatched {
			continue
		}

		text := "A team's run, started " + formatStart(ended.Started)
		notifications = append(notifications, fyne.NewNotification(title, text))
	}

	return notifications
}

// isWatching reports whether the user is at the window, and either side shows a tab that matches.
func (n *notifier) isWatching(matches func(*openTab) bool) bool {
	return !n.userIsAway && slices.ContainsFunc(n.shell.tabs.shown(), matches)
}

func (n *notifier) isWatched(ended run.Ended) bool {
	return n.isWatching(func(t *openTab) bool { return n.shell.showsRun(t, &ended.Summary) })
}

func (t *openTab) isComposingTo(agentID string) bool {
	p := t.agentPage()

	return p != nil && p.agent.ID == agentID && p.tabs.Selected() == composeTab
}

// showsRun reports whether a tab's page has a run in sight, by itself or in its conversation.
func (s *Shell) showsRun(t *openTab, summary *run.Summary) bool {
	if t.page == nil {
		return false
	}

	if t.isComposingTo(summary.AgentID) {
		return s.conversationIn(t) == conversationIDOf(summary)
	}

	slot := t.page.visibleSlot()

	return slot != nil && slot.id == summary.ID
}

func formatStart(started time.Time) string { return started.Local().Format("2 Jan 15:04") }
