package shell

import (
	"context"

	"a2adesk/core/run"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/feature/runs"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/player"
)

// runSlot is the part of a page in which a run is shown. It is the Host of that run's view.
type runSlot struct {
	*kit.Box
	shell *Shell
	// pageAllowsFocus reports whether the page lets a run take the keyboard focus.
	pageAllowsFocus func() bool
	// page is nil unless the slot is on an agent's page.
	page *agentPage
	// frame is nil unless the slot is beside a conversation, and then turnNumber is the turn that it shows.
	frame      runs.Frame
	turnNumber int

	// id is the run that is shown or being opened, or zero.
	id run.ID
	// view is nil until the run is open.
	view   *runs.View
	player *player.Player
	// match is the search match to go to once the run is open.
	match history.SearchPosition
	// waitingViews keeps the views of runs that have asked something, so that a half-typed answer is
	// still there when the user comes back.
	waitingViews map[run.ID]*runs.View
}

func newRunSlot(s *Shell, pageAllowsFocus func() bool) *runSlot {
	slot := &runSlot{
		Box:             kit.Column(0),
		shell:           s,
		pageAllowsFocus: pageAllowsFocus,
		waitingViews:    map[run.ID]*runs.View{},
	}
	slot.clear()

	return slot
}

func newAgentSlot(p *agentPage) *runSlot {
	slot := newRunSlot(p.shell, func() bool { return !p.composer.TypedSinceSend })
	slot.page = p

	return slot
}

func (slot *runSlot) newView(r *run.Run) *runs.View {
	if slot.frame == nil {
		return runs.NewView(r, slot)
	}

	view := runs.NewInspector(r, slot, slot.frame)
	view.ShowTurn(slot.turnNumber)

	return view
}

func neverTakeFocus() bool { return false }

func (slot *runSlot) clear() {
	if slot.player != nil {
		slot.player.Stop()
	}

	if view := slot.view; view != nil {
		view.Close()
		if view.State().Task().IsWaiting() && !view.Run.IsReplay() && slot.frame == nil {
			slot.waitingViews[slot.id] = view
		}
	}

	slot.id = 0
	slot.view = nil
	slot.Set(kit.EmptyState("No run shown", "Send a message, or pick a run, to see its timeline here."))
}

func (slot *runSlot) refresh() {
	if slot.view == nil {
		return
	}

	id := slot.id
	_, isStored := slot.shell.bench.Runs.Get(id)
	wasDeleted := !isStored && !slot.view.Run.Snapshot().Live
	if wasDeleted {
		slot.clear()
		delete(slot.waitingViews, id)

		return
	}

	slot.view.CatchUp()
	slot.shell.signIn.offerOnce(slot)
}

// show is setRun, followed by a refresh of the window.
func (slot *runSlot) show(r *run.Run) {
	slot.setRun(r)
	slot.shell.refresh()
}

func (slot *runSlot) setRun(r *run.Run) {
	slot.clear()
	slot.id = r.ID

	slot.view = slot.waitingViews[r.ID]
	if slot.view == nil || slot.view.Run != r {
		slot.view = slot.newView(r)
	}

	delete(slot.waitingViews, r.ID)
	slot.Set(kit.Grow(slot.view))
}

// open reads a stored run in the background, and shows it.
func (slot *runSlot) open(id run.ID) { slot.openAt(id, history.SearchPosition{}) }

// openAt is like open, but goes to a search's match in the run.
func (slot *runSlot) openAt(id run.ID, match history.SearchPosition) {
	slot.match = match

	if id == slot.id {
		if slot.view != nil && match.Phrase != "" {
			slot.view.Find(match.Phrase, match.Entry)
		}

		return
	}

	slot.clear()
	slot.id = id
	slot.Set(kit.EmptyState("Opening the run…", ""))

	loop.Go(func(context.Context) func() {
		r, err := slot.shell.bench.Runs.Open(id)

		return func() {
			if slot.id != id {
				return // The user has moved on to another run.
			}
			if err != nil {
				slot.Set(paddedProblem(err))
				return
			}

			slot.show(r)
			slot.view.Find(slot.match.Phrase, slot.match.Entry)
		}
	})
}

// paddedProblem shows an error that takes the place of a whole pane.
func paddedProblem(err error, actions ...kit.View) kit.View {
	return kit.Column(0, kit.ErrorNotice(err, actions...)).Pad(theme.Margin, theme.Margin)
}
