// Package tasks shows the tasks that an agent itself holds, whoever started them.
package tasks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/typed"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Host is what the view needs from the window around it.
type Host interface {
	// Target returns the interface that the agent's calls go to.
	Target() (client.Target, error)
	// Follow subscribes to a task, or polls it, as a run.
	Follow(taskID string)
	// SignIn opens the sign-in panel, and calls onSignedIn once the user has signed in.
	SignIn(reason *fault.Fault, onSignedIn func())
}

const pageSize = 25

// View shows a page of the agent's tasks, and the selected task beside it.
type View struct {
	*kit.Split
	host    Host
	client  *client.Client
	agentID string

	contextID    *kit.Input
	state        *kit.Select
	updatedAfter *kit.Input
	// listArea holds the list, or a placeholder or an error instead.
	listArea *kit.Box
	list     *kit.List
	pager    *kit.Box
	detail   *detailPane

	// stateIndex is the picked option of state. The first matches any state.
	stateIndex int
	filter     protocol.TaskFilter
	page       protocol.TaskPage
	// earlierTokens holds the tokens of the pages before this one.
	earlierTokens []string
	listCall      callSlot
}

// New makes the view. It sends no request until Reload.
func New(host Host, c *client.Client, agentID string) *View {
	v := &View{
		host:         host,
		client:       c,
		agentID:      agentID,
		contextID:    kit.NewInput("Context id").Monospace(),
		updatedAfter: kit.NewInput("Updated after"),
		listArea:     kit.Column(0),
		pager:        kit.Row(12).Pad(theme.Margin, 0).WithMinHeight(38).WithHairlines(kit.Top),
	}
	v.detail = newDetailPane(v)
	v.contextID.OnSubmitted = v.Reload
	v.updatedAfter.OnSubmitted = v.Reload

	v.state = kit.NewSelect(func(i int) {
		v.pickState(i)
		v.Reload()
	})
	v.pickState(0)

	v.list = kit.NewList(v.drawRow)
	v.list.RowHeight = kit.TallRowHeight
	v.list.Inset = theme.Spacing
	v.list.OnPicked = func(i int) { v.detail.open(v.page.Tasks[i].TaskID) }

	contextRow := kit.Row(theme.Spacing,
		kit.Grow(v.contextID),
		kit.NewButton(kit.Secondary, "List", v.Reload),
	).PadEach(12, theme.Margin, theme.Spacing, theme.Margin)
	filterRow := kit.Row(theme.Spacing,
		kit.Grow(v.state),
		kit.Grow(v.updatedAfter),
	).PadEach(0, theme.Margin, theme.Spacing, theme.Margin)
	left := kit.Column(0, contextRow, filterRow, kit.Grow(v.listArea), v.pager)

	v.Split = kit.SideBySide("tasks", left, v.detail, 500, 340, 320)
	return v
}

func stateBadge(state protocol.State) kit.Badge { return kit.StateBadge(timeline.State(state)) }

func (v *View) pickState(index int) {
	labels := []string{"Any state"}
	for _, state := range protocol.States {
		labels = append(labels, stateBadge(state).Label)
	}

	v.stateIndex = index
	v.state.SetOptions(labels, index, "")
}

// Reload lists the first page of the tasks that match the filters.
func (v *View) Reload() {
	v.filter = protocol.TaskFilter{ContextID: strings.TrimSpace(v.contextID.Text()), PageSize: pageSize}
	if v.stateIndex > 0 {
		v.filter.State = protocol.States[v.stateIndex-1]
	}

	var err error
	if text := strings.TrimSpace(v.updatedAfter.Text()); text != "" {
		v.filter.After, err = typed.ParseDateTime(text, time.Local)
	}
	v.updatedAfter.SetInvalid(err != nil)
	if err != nil {
		v.showListError(fault.New(fault.Usage, "Updated after: %v", err))
		return
	}

	v.loadPage("", nil)
}

func (v *View) showListError(err error) {
	notice := kit.Column(theme.Spacing,
		v.errorView(err, v.Reload),
		kit.NewText("A task can still be opened by its id.", theme.Caption),
	).Pad(theme.Margin, 4)

	v.pager.Hide()
	v.listArea.Set(notice)
}

func (v *View) loadPage(token string, earlierTokens []string) {
	filter := v.filter
	filter.PageToken = token
	v.listArea.Set(kit.EmptyState("Asking the agent…", ""))

	var page protocol.TaskPage
	fetch := func(ctx context.Context, target client.Target) (err error) {
		page, err = v.client.ListTasks(ctx, target, filter, protocol.Options{})
		return err
	}

	v.call(&v.listCall, fetch, func(err error) {
		if err != nil {
			v.showListError(err)
			return
		}

		v.filter = filter
		v.page = page
		v.earlierTokens = earlierTokens
		v.showPage()
		v.showPager()
	})
}

func (v *View) loadNextPage() {
	earlierTokens := append(slices.Clone(v.earlierTokens), v.filter.PageToken)
	v.loadPage(v.page.Next, earlierTokens)
}

func (v *View) loadPreviousPage() {
	last := len(v.earlierTokens) - 1
	v.loadPage(v.earlierTokens[last], v.earlierTokens[:last])
}

func (v *View) showPage() {
	v.list.SetCount(len(v.page.Tasks))
	v.list.Select(-1)
	v.list.Reveal(0)

	if len(v.page.Tasks) == 0 {
		v.listArea.Set(kit.EmptyState("No tasks", "The agent lists none that match the filters."))
	} else {
		v.listArea.Set(kit.Grow(v.list))
	}
}

func (v *View) showPager() {
	position := fmt.Sprintf("Page %d", len(v.earlierTokens)+1)
	if v.page.Total > 0 {
		position += " · " + human.Count(v.page.Total, "task") + " in all"
	}

	hasPrevious := len(v.earlierTokens) > 0
	views := []kit.View{kit.Grow(kit.NewLabel(position, theme.Caption))}
	if hasPrevious {
		views = append(views, kit.NewButton(kit.Link, "Previous", v.loadPreviousPage))
	}
	if v.page.Next != "" {
		views = append(views, kit.NewButton(kit.Link, "Next", v.loadNextPage))
	}

	v.pager.Set(views...)
	v.pager.SetShown(len(v.page.Tasks) > 0 || hasPrevious)
}

// updateRow selects and updates the row of a task that the detail pane has fetched, if it is listed.
func (v *View) updateRow(task protocol.Event) {
	i := slices.IndexFunc(v.page.Tasks, func(listed protocol.Event) bool { return listed.TaskID == task.TaskID })
	v.list.Select(i)
	if i >= 0 {
		v.page.Tasks[i] = task
		v.list.Refresh()
	}
}

func (v *View) drawRow(p *kit.Pen, i int, r kit.Rect) {
	task := &v.page.Tasks[i]

	updated := ""
	if moment, err := time.Parse(time.RFC3339, task.Status.Timestamp); err == nil {
		updated = moment.Local().Format("2 Jan 15:04:05")
	}

	p.TwoLineRow(r, taskTitle(task), stateBadge(task.Status.State), human.Line(task.TaskID, 80), updated)
}

// taskTitle summarises a task's first message, or else gives its id.
func taskTitle(task *protocol.Event) string {
	if len(task.History) > 0 {
		if summary := answer.Summarise(task.History[0].Parts); summary != "" {
			return summary
		}
	}
	return "Task " + human.Line(human.ShortID(task.TaskID), 20)
}
