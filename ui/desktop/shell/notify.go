package shell

import (
	"fmt"

	"fyne.io/fyne/v2"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/loop"
)

// tidings words the states that are worth a notification.
var tidings = map[protocol.State]string{
	protocol.Completed: "A task is complete", protocol.Failed: "A task has failed", protocol.Rejected: "A task was rejected",
	protocol.Canceled: "A task was canceled", protocol.InputRequired: "A task needs your answer", protocol.AuthRequired: "A task needs you to sign in",
	timeline.Interrupted.Task(): "A task was interrupted", timeline.Partial.Task(): "A task has ended with a part missing",
}

// watchFocus notes when the user is in another program.
func (s *Shell) watchFocus() {
	lifecycle := fyne.CurrentApp().Lifecycle()
	lifecycle.SetOnExitedForeground(func() { s.away = true })
	lifecycle.SetOnEnteredForeground(func() { s.away = false })
}

// notify tells of the runs that have ended, or need the user, out of their sight. No word of an agent's
// goes into a notification: on Windows it would end up in a PowerShell script.
func (s *Shell) notify() {
	var unseen []*fyne.Notification
	for _, ended := range s.endedRuns.Take() {
		slot := s.page.runs()
		if title := tidings[ended.State.Task()]; title != "" && ended.Team == (run.Link{}) && (s.away || slot == nil || slot.id != ended.ID) {
			unseen = append(unseen, fyne.NewNotification(title, fmt.Sprintf("Run %s, started %s", ended.ID, ended.Started.Local().Format("2 Jan 15:04"))))
		}
	}

	shownRun := ""
	if shown, isTeam := s.page.(*teamPage); isTeam {
		_, shownRun, _ = shown.Showing()
	}

	for _, news := range s.endedTeamRuns.Take() {
		if title := tidings[news.State.Task()]; title != "" && (s.away || news.ID != shownRun) {
			unseen = append(unseen, fyne.NewNotification(title, "A team's run, started "+news.Started.Local().Format("2 Jan 15:04")))
		}
	}

	if len(unseen) > 3 {
		unseen = []*fyne.Notification{fyne.NewNotification(fmt.Sprintf("%d tasks have news", len(unseen)), "They have ended, or need you.")}
	}

	for _, notification := range unseen {
		app := fyne.CurrentApp()
		loop.Detach(func() { app.SendNotification(notification) }) // A desktop with no one listening may take long to say so.
	}
}
