package tasks

import (
	"cmp"
	"context"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
	"a2adesk/ui/desktop/view/work"
)

// The tabs of a task, in order.
const (
	contentTab = iota
	jsonTab
	pushConfigsTab
)

// detailPane fetches one task by its id, shows it, and acts on it.
type detailPane struct {
	*kit.Box
	view    *View
	idInput *kit.Input
	outcome *kit.Box
	header  *kit.Box
	body    *kit.Box
	tabs    *kit.Switch

	task     loadedTask
	taskCall callSlot
}

// loadedTask is a task with its views, which are built in the background.
type loadedTask struct {
	protocol.Event
	contentView kit.View
	jsonView    kit.View
	// fromSiteAgent is set for a site agent's task, which has no push configs and cannot be cancelled.
	fromSiteAgent bool
}

func newDetailPane(v *View) *detailPane {
	d := &detailPane{
		view:    v,
		idInput: kit.NewInput("Task id").Monospace(),
		outcome: kit.Column(0).Pad(theme.Margin, 4),
		header:  kit.Row(12).PadEach(2, theme.Margin, 0, theme.Margin),
		body:    kit.Column(0, kit.EmptyState("No task shown", "Pick one from the list, or give its id.")),
	}
	d.idInput.OnSubmitted = d.openTyped
	d.tabs = kit.NewSwitch(kit.Tab, []string{"Content", "JSON", "Push configs"}, d.showTab)

	idRow := kit.Row(theme.Spacing,
		kit.Grow(d.idInput),
		kit.NewButton(kit.Secondary, "Get task", d.openTyped),
	).PadEach(12, theme.Margin, theme.Spacing, theme.Margin)

	d.Box = kit.Column(0, idRow, d.outcome, d.header, kit.Grow(d.body))
	return d
}

func (d *detailPane) openTyped() {
	taskID := strings.TrimSpace(d.idInput.Text())
	d.idInput.SetInvalid(taskID == "")
	if taskID != "" {
		d.open(taskID)
	}
}

func (d *detailPane) open(taskID string) {
	d.idInput.SetText(taskID)
	d.header.Set()
	d.body.Set(kit.EmptyState("Getting the task…", ""))
	d.request(protocol.GetTask, taskID)
}

// request gets or cancels a task, and shows the task that the agent returns.
func (d *detailPane) request(operation protocol.Operation, taskID string) {
	d.outcome.Set()

	var loaded loadedTask
	fetch := func(ctx context.Context, target client.Target) error {
		task, err := d.view.client.Task(ctx, target, protocol.Call{Operation: operation, TaskID: taskID})
		if err != nil {
			return err
		}

		loaded = loadedTask{
			Event:         task,
			contentView:   newContentView(&task),
			jsonView:      content.JSON(task.BareJSON()),
			fromSiteAgent: target.Binding == card.Site,
		}
		return nil
	}

	retry := func() { d.request(operation, taskID) }
	d.view.call(&d.taskCall, fetch, func(err error) {
		d.outcome.Set(d.view.errorView(err, retry))
		switch {
		case err == nil:
			d.showTask(loaded)
		case operation == protocol.GetTask:
			d.header.Set()
			d.body.Set()
		}
	})
}

func (d *detailPane) showTask(task loadedTask) {
	d.task = task
	d.view.updateRow(task.Event)
	d.showHeader()
	d.tabs.Button(pushConfigsTab).SetShown(!task.fromSiteAgent)
	d.showTab(d.tabs.Selected())
}

func (d *detailPane) showHeader() {
	task := d.task
	views := []kit.View{kit.NewPill(stateBadge(task.Status.State))}
	if task.ContextID == "" {
		views = append(views, kit.Spacer())
	} else {
		views = append(views, kit.Grow(kit.NewLabel("context "+task.ContextID, theme.ID)))
	}

	unfinished := !task.Status.State.IsTerminal()
	if unfinished {
		subscribe := func() { d.view.host.Follow(task.TaskID) }
		views = append(views, kit.NewButton(kit.Link, "Subscribe", subscribe))
	}
	if unfinished && !task.fromSiteAgent {
		cancel := func() { d.request(protocol.CancelTask, task.TaskID) }
		views = append(views, kit.NewButton(kit.Link, "Cancel task", cancel))
	}

	d.header.Set(views...)
}

func (d *detailPane) showTab(tab int) {
	var pane kit.View
	switch tab {
	case contentTab:
		pane = d.task.contentView
	case jsonTab:
		pane = d.task.jsonView
	case pushConfigsTab:
		pane = newPushPane(d.view, d.task.TaskID)
	}

	tabBar := kit.Row(0, d.tabs).Pad(theme.Margin, 0).WithHairlines(kit.Bottom)
	padded := kit.Column(0, pane).Pad(theme.Margin, 12)
	d.body.Set(tabBar, kit.Grow(kit.NewScroll(padded)))
}

// maxShown is how many artifacts, and how many messages, get a view. The JSON tab has them all.
const maxShown = 50

// newContentView shows a task's findings, status message, artifacts and history. It runs in the background.
func newContentView(task *protocol.Event) kit.View {
	column := kit.Column(theme.Spacing)
	addParts := func(title string, parts []protocol.Part) {
		heading := kit.Row(0, kit.NewLabel(title, theme.Strong)).PadEach(4, 0, 0, 0)
		column.Add(heading, work.Parts(parts))
	}

	for _, found := range task.Findings {
		column.Add(kit.FindingCard(found))
	}
	if message := task.Status.Message; message != nil {
		addParts("Status message", message.Parts)
	}

	firstArtifacts := task.Artifacts[:min(len(task.Artifacts), maxShown)]
	for _, artifact := range firstArtifacts {
		title := cmp.Or(artifact.Name, human.ShortID(artifact.ID), "Artifact")
		addParts(title, answer.JoinTexts(artifact.Parts))
	}

	latestMessages := task.History[max(len(task.History)-maxShown, 0):]
	if len(latestMessages) > 0 {
		column.Add(kit.Row(0, kit.NewLabel("HISTORY", theme.Section)).PadEach(12, 0, 0, 0))
	}
	for _, message := range latestMessages {
		sender := "Agent"
		if message.FromUser {
			sender = "User"
		}
		addParts(sender, message.Parts)
	}

	switch {
	case column.Len() == 0:
		column.Add(kit.NewLabel("The task holds no messages and no artifacts.", theme.MutedBody))
	case len(task.History) > maxShown || len(task.Artifacts) > maxShown:
		column.Add(kit.NewLabel("There is more under JSON.", theme.Caption))
	}

	return column
}
