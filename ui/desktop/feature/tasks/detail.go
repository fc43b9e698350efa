package tasks

import (
	"cmp"
	"context"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// The ways to show a task.
const (
	asContent = iota
	asJSON
	asPushConfigs
)

// detailPane gets one task by its id, and acts on it.
type detailPane struct {
	*kit.Box
	view    *View
	id      *kit.Input
	header  *kit.Box
	outcome *kit.Box
	body    *kit.Box
	ways    *kit.Switch
	panes   [2]kit.View
	task    protocol.Event
	latest  request
}

func newDetailPane(v *View) *detailPane {
	d := &detailPane{view: v, id: kit.NewInput("Task id").Monospace(), header: kit.Row(12).PadEach(2, theme.Margin, 0, theme.Margin)}
	d.outcome = kit.Column(0).Pad(theme.Margin, 4)
	d.body = kit.Column(0, kit.Blank("No task shown", "Pick one from the list, or give its id."))

	d.id.OnSubmitted = func() {
		d.id.SetInvalid(strings.TrimSpace(d.id.Text()) == "")
		if strings.TrimSpace(d.id.Text()) != "" {
			d.open(strings.TrimSpace(d.id.Text()))
		}
	}

	d.ways = kit.NewSwitch(kit.Tab, []string{"Content", "JSON", "Push configs"}, d.showWay)
	d.Box = kit.Column(0,
		kit.Row(theme.Gap, kit.Grow(d.id), kit.NewButton(kit.Secondary, "Get task", d.id.OnSubmitted)).PadEach(12, theme.Margin, theme.Gap, theme.Margin),
		d.outcome, d.header, kit.Grow(d.body))
	return d
}

func (d *detailPane) open(taskID string) {
	d.id.SetText(taskID)
	d.header.Set()
	d.body.Set(kit.Blank("Getting the task…", ""))
	d.ask(protocol.GetTask, taskID)
}

func (d *detailPane) ask(operation protocol.Operation, taskID string) {
	var task protocol.Event
	var panes [2]kit.View
	isSite := false
	d.outcome.Set()

	d.view.call(&d.latest, func(ctx context.Context, target client.Target) (err error) {
		task, err = d.view.client.Task(ctx, target, protocol.Call{Operation: operation, TaskID: taskID})
		if err == nil {
			panes = [...]kit.View{contentOf(&task), content.JSON(task.BareJSON())}
			isSite = target.Binding == card.Site
		}
		return err
	}, func(err error) {
		d.outcome.Set(d.view.problem(err, func() { d.ask(operation, taskID) }))
		if err != nil {
			if operation == protocol.GetTask {
				d.header.Set()
				d.body.Set()
			}
			return
		}

		d.task = task
		d.panes = panes
		d.view.update(task)
		d.showHeader(isSite)
		d.ways.Button(asPushConfigs).SetShown(!isSite)
		d.showWay(d.ways.Selected())
	})
}

func (d *detailPane) showHeader(isSite bool) {
	task := d.task
	views := []kit.View{kit.NewPill(kit.StateBadge(timeline.State(task.Status.State))), kit.Spacer()}
	if task.ContextID != "" {
		views[1] = kit.Grow(kit.NewLabel("context "+task.ContextID, theme.ID))
	}

	if !task.Status.State.Terminal() {
		views = append(views, kit.NewButton(kit.Link, "Subscribe", func() { d.view.host.Follow(task.TaskID) }))
		if !isSite {
			views = append(views, kit.NewButton(kit.Link, "Cancel task", func() { d.ask(protocol.CancelTask, task.TaskID) }))
		}
	}

	d.header.Set(views...)
}

func (d *detailPane) showWay(way int) {
	var pane kit.View
	if way == asPushConfigs {
		pane = newPushPane(d.view, d.task.TaskID)
	} else {
		pane = d.panes[way]
	}

	d.body.Set(kit.Row(0, d.ways).Pad(theme.Margin, 0).Ruled(kit.Bottom), kit.Grow(kit.NewScroll(kit.Column(0, pane).Pad(theme.Margin, 12))))
}

// shownOfEach is how many artifacts, and how many messages, get a view. The JSON has them all.
const shownOfEach = 50

// contentOf runs in the background.
func contentOf(task *protocol.Event) kit.View {
	column := kit.Column(theme.Gap)
	add := func(title string, parts []protocol.Part) {
		column.Add(kit.Row(0, kit.NewLabel(title, theme.Strong)).PadEach(4, 0, 0, 0), content.Parts(parts, false))
	}
	for _, found := range task.Findings {
		column.Add(kit.FindingCard(found))
	}

	if said := task.Status.Message; said != nil {
		add("Status message", said.Parts)
	}

	for _, artifact := range task.Artifacts[:min(len(task.Artifacts), shownOfEach)] {
		add(cmp.Or(artifact.Name, human.ShortID(artifact.ID), "Artifact"), timeline.Join(artifact.Parts))
	}

	if len(task.History) > 0 {
		column.Add(kit.Row(0, kit.NewLabel("HISTORY", theme.Section)).PadEach(12, 0, 0, 0))
	}

	for _, message := range task.History[max(len(task.History)-shownOfEach, 0):] {
		add(map[bool]string{true: "User", false: "Agent"}[message.FromUser], message.Parts)
	}

	switch {
	case column.Len() == 0:
		column.Add(kit.NewLabel("The task holds no messages and no artifacts.", theme.Quiet))
	case max(len(task.History), len(task.Artifacts)) > shownOfEach:
		column.Add(kit.NewLabel("There is more under JSON.", theme.Caption))
	}

	return column
}
