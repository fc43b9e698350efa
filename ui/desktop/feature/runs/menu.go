package runs

import (
	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
)

// ShowMenu lists what can be done with the run.
func (v *View) ShowMenu() {
	v.reveal()
	kit.ShowMenu(v.header.more, v.menu()...)
}

func (v *View) menu() []kit.MenuItem {
	snapshot := v.snapshot

	var items []kit.MenuItem
	if snapshot.TaskID != "" {
		items = append(items, copyIDItem("Copy the task id", snapshot.TaskID))
	}
	if snapshot.ContextID != "" {
		items = append(items, copyIDItem("Copy the context id", snapshot.ContextID))
	}

	if v.Run.IsReplay() {
		return items
	}

	if snapshot.Live && !snapshot.IsElsewhere && !v.Run.Setup.IsReadOnly() {
		items = append(items, kit.MenuItem{Label: "Stop following", Action: v.Run.StopFollowing})
	}
	if !snapshot.Live {
		items = append(items, kit.MenuItem{Label: "Play back the recording", Action: func() { v.host.Replay(v.Run) }})
	}

	hasUnfinishedTask := snapshot.TaskID != "" && !snapshot.State.Task().IsTerminal()
	if hasUnfinishedTask && !snapshot.Live && !v.Run.Setup.IsReadOnly() {
		items = append(items, kit.MenuItem{Label: "Check on the task", Action: v.Run.Resume})
	}

	return append(items, v.host.RunMenu(v.Run.ID)...)
}

func copyIDItem(label, id string) kit.MenuItem {
	return kit.MenuItem{
		Label:  label,
		Note:   human.Line(human.ShortID(id), 20),
		Action: func() { kit.Copy(id) },
	}
}
