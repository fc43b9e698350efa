// Package tasks shows the tasks that an agent itself holds, whoever started them.
package tasks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/typed"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Host is what the view needs from the window around it.
type Host interface {
	// Target is where the agent's calls go now.
	Target() (client.Target, error)
	// Follow subscribes to a task, or polls it, as a run.
	Follow(taskID string)
	// SignIn opens the sign-in panel, and calls back once the user has.
	SignIn(why *fault.Fault, then func())
}

const pageSize = 25

// View is a page of the agent's tasks beside the one that is selected.
type View struct {
	*kit.Split
	host    Host
	client  *client.Client
	agentID string

	state          *kit.Select
	context, after *kit.Input
	list           *kit.List
	rows, pager    *kit.Box
	detail         *detailPane

	stateIndex int
	filter     protocol.TaskFilter
	page       protocol.TaskPage
	// earlier holds the tokens of the pages before this one.
	earlier []string
	listing request
}

// New makes the view. It asks the agent nothing until Reload.
func New(host Host, c *client.Client, agentID string) *View {
	v := &View{host: host, client: c, agentID: agentID, rows: kit.Column(0), pager: kit.Row(12).Pad(theme.Margin, 0).AtLeast(38).Ruled(kit.Top)}
	v.context = kit.NewInput("Context id").Monospace()
	v.after = kit.NewInput("Updated after")

	v.state = kit.NewSelect(func(i int) {
		v.pickState(i)
		v.Reload()
	})

	v.pickState(0)
	v.context.OnSubmitted = v.Reload
	v.after.OnSubmitted = v.Reload
	v.list = kit.NewList(v.drawRow)
	v.list.RowHeight = kit.TallRow
	v.list.Inset = theme.Gap
	v.detail = newDetailPane(v)
	v.list.OnPicked = func(i int) { v.detail.open(v.page.Tasks[i].TaskID) }

	left := kit.Column(0,
		kit.Row(theme.Gap, kit.Grow(v.context), kit.NewButton(kit.Secondary, "List", v.Reload)).PadEach(12, theme.Margin, theme.Gap, theme.Margin),
		kit.Row(theme.Gap, kit.Grow(v.state), kit.Grow(v.after)).PadEach(0, theme.Margin, theme.Gap, theme.Margin),
		kit.Grow(v.rows), v.pager)

	v.Split = kit.SideBySide("tasks", left, v.detail, 500, 340, 320)
	return v
}

func (v *View) pickState(index int) {
	labels := []string{"Any state"}
	for _, state := range protocol.States {
		labels = append(labels, kit.StateBadge(timeline.State(state)).Word)
	}
	v.stateIndex = index
	v.state.SetOptions(labels, index, "")
}

// request is the latest call of its kind. Starting another gives up on it.
type request struct{ cancel context.CancelFunc }

// patience is how long an agent may take over a call that starts no work.
const patience = 2 * time.Minute

// call runs work against the agent in the background, and hands its error to done unless another call has replaced it.
func (v *View) call(latest *request, work func(context.Context, client.Target) error, done func(error)) {
	if latest.cancel != nil {
		latest.cancel()
	}

	wanted, cancel := context.WithCancel(traffic.For(context.Background(), v.agentID))
	latest.cancel = cancel
	target, err := v.host.Target()
	loop.Go(func(ctx context.Context) func() {
		defer context.AfterFunc(ctx, cancel)()

		limited, stop := context.WithTimeoutCause(wanted, patience, fault.New(fault.Timeout, "The agent did not answer in %s", human.Duration(patience)))
		defer stop()

		if err == nil {
			err = work(limited, target)
		}

		return func() {
			if wanted.Err() == nil {
				done(err)
			}
		}
	})
}

// Reload lists the first page of the tasks that pass the filters.
func (v *View) Reload() {
	v.filter = protocol.TaskFilter{ContextID: strings.TrimSpace(v.context.Text()), PageSize: pageSize}
	if v.stateIndex > 0 {
		v.filter.State = protocol.States[v.stateIndex-1]
	}

	var err error
	if text := strings.TrimSpace(v.after.Text()); text != "" {
		v.filter.After, err = typed.Moment(text, time.Local)
	}

	v.after.SetInvalid(err != nil)
	if err != nil {
		v.fail(fault.New(fault.Usage, "Updated after: %v", err))
		return
	}

	v.load("", nil)
}

// problem shows an error, with the way to sign in and try again if that is what it needs.
func (v *View) problem(err error, again func()) kit.View {
	why := fault.From(err)
	return kit.Problem(err, kit.SignInButton(why, func() { v.host.SignIn(why, again) }))
}

func (v *View) fail(err error) {
	v.pager.Hide()
	v.rows.Set(kit.Column(theme.Gap, v.problem(err, v.Reload), kit.NewText("A task can still be opened by its id.", theme.Caption)).Pad(theme.Margin, 4))
}

func (v *View) load(token string, earlier []string) {
	filter := v.filter
	filter.PageToken = token
	v.rows.Set(kit.Blank("Asking the agent…", ""))
	var page protocol.TaskPage

	v.call(&v.listing, func(ctx context.Context, target client.Target) (err error) {
		page, err = v.client.Tasks(ctx, target, filter, protocol.Options{})
		return err
	}, func(err error) {
		if err != nil {
			v.fail(err)
			return
		}

		v.filter = filter
		v.page = page
		v.earlier = earlier
		v.list.SetCount(len(page.Tasks))
		v.list.Select(-1)
		v.list.Reveal(0)
		v.rows.Set(kit.Grow(v.list))
		if len(page.Tasks) == 0 {
			v.rows.Set(kit.Blank("No tasks", "The agent lists none that pass the filters."))
		}

		v.showPager()
	})
}

func (v *View) showPager() {
	where := fmt.Sprintf("Page %d", len(v.earlier)+1)
	if v.page.Total > 0 {
		where += " · " + human.Count(v.page.Total, "task") + " in all"
	}

	views := []kit.View{kit.Grow(kit.NewLabel(where, theme.Caption))}
	if last := len(v.earlier) - 1; last >= 0 {
		views = append(views, kit.NewButton(kit.Link, "Previous", func() { v.load(v.earlier[last], v.earlier[:last]) }))
	}
	if v.page.Next != "" {
		views = append(views, kit.NewButton(kit.Link, "Next", func() { v.load(v.page.Next, append(slices.Clip(v.earlier), v.filter.PageToken)) }))
	}

	v.pager.Set(views...)
	v.pager.SetShown(len(v.page.Tasks) > 0 || len(v.earlier) > 0)
}

// update keeps a task's row in step with what its own pane has learnt.
func (v *View) update(task protocol.Event) {
	i := slices.IndexFunc(v.page.Tasks, func(listed protocol.Event) bool { return listed.TaskID == task.TaskID })
	v.list.Select(i)
	if i >= 0 {
		v.page.Tasks[i] = task
		v.list.Refresh()
	}
}

func (v *View) drawRow(p *kit.Pen, i int, r kit.Rect) {
	task := &v.page.Tasks[i]
	about := ""
	when := ""
	if len(task.History) > 0 {
		about = timeline.Summarise(task.History[0].Parts)
	}
	if updated, err := time.Parse(time.RFC3339, task.Status.Timestamp); err == nil {
		when = updated.Local().Format("2 Jan 15:04:05")
	}

	p.TwoLines(r, cmp.Or(about, "Task "+human.Line(human.ShortID(task.TaskID), 20)), kit.StateBadge(timeline.State(task.Status.State)), human.Line(task.TaskID, 80), when)
}
