package shell

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/feature/runs"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/player"
	"a2adesk/ui/desktop/view/trafficview"
)

// runSlot is the place on a page where a run is shown.
type runSlot struct {
	*kit.Box
	shell    *Shell
	id       run.ID
	view     *runs.View
	mayFocus func() bool
	player   *player.Player
	// place is what to show of the run that is being opened.
	place history.Place
	// waiting keeps the views of runs that ask something, so that half an answer survives a look elsewhere.
	waiting map[run.ID]*runs.View
}

func newRunSlot(s *Shell, mayFocus func() bool) *runSlot {
	slot := &runSlot{Box: kit.Column(0), shell: s, mayFocus: mayFocus, waiting: map[run.ID]*runs.View{}}
	slot.clear()
	return slot
}

func (slot *runSlot) clear() {
	if slot.player != nil {
		slot.player.Stop()
	}

	if view := slot.view; view != nil {
		view.Close()
		if view.State().Task().Waiting() && !view.Run.IsReplay() {
			slot.waiting[slot.id] = view
		}
	}

	slot.id = 0
	slot.view = nil
	slot.Set(kit.Blank("No run shown", "Send a message, or pick a run, to see its timeline here."))
}

func (slot *runSlot) refresh() {
	if _, kept := slot.shell.bench.Runs.Get(slot.id); !kept && slot.view != nil && !slot.view.Run.Snapshot().Live { // It has been deleted.
		id := slot.id
		slot.clear()
		delete(slot.waiting, id)
	}

	if slot.view != nil {
		slot.view.CatchUp()
		slot.offerSignIn()
	}
}

func (slot *runSlot) show(r *run.Run) {
	slot.put(r)
	slot.shell.refresh()
}

func (slot *runSlot) put(r *run.Run) {
	slot.clear()
	slot.id = r.ID
	slot.view = slot.waiting[r.ID]
	if slot.view == nil || slot.view.Run != r {
		slot.view = runs.NewView(r, slot)
	}

	delete(slot.waiting, r.ID)
	slot.Set(kit.Grow(slot.view))
}

func (slot *runSlot) open(id run.ID) { slot.openAt(id, history.Place{}) }

func (slot *runSlot) openAt(id run.ID, place history.Place) {
	slot.place = place
	if id == slot.id {
		if slot.view != nil && place.Phrase != "" {
			slot.view.Find(place.Phrase, place.Entry)
		}
		return
	}

	slot.clear()
	slot.id = id
	slot.Set(kit.Blank("Opening the run…", ""))
	bench := slot.shell.bench
	loop.Go(func(context.Context) func() {
		r, err := bench.Runs.Open(id)
		return func() {
			switch {
			case slot.id != id:
			case err != nil:
				slot.Set(kit.Column(0, kit.Problem(err)).Pad(theme.Margin, theme.Margin))
			default:
				slot.show(r)
				slot.view.Find(slot.place.Phrase, slot.place.Entry)
			}
		}
	})
}

// Continue implements runs.Host.
func (slot *runSlot) Continue(r *run.Run, req request.Request) {
	next, err := slot.shell.bench.Continue(r, req)
	if err != nil {
		slot.shell.status.report(err)
		return
	}

	slot.show(next)
	slot.view.KeepTalking()
}

// Reply implements runs.Host.
func (slot *runSlot) Reply(r *run.Run, req request.Request) {
	slot.shell.status.report(slot.shell.bench.Reply(r, req))
}

// Replay implements runs.Host.
func (slot *runSlot) Replay(r *run.Run) {
	slot.clear()
	picture := r.Replay()
	slot.id, slot.view = r.ID, runs.NewView(picture, slot)
	slot.player = player.New(picture.PlayTo, slot.player, player.Actions{Moved: slot.shell.refresh, Again: func() { slot.Replay(r) }, Leave: func() { slot.show(r) }})
	slot.Set(kit.Grow(slot.view), slot.player)
}

// Traffic implements runs.Host.
func (slot *runSlot) Traffic(r *run.Run) trafficview.Source {
	c := slot.shell.bench.Client
	topic := "run-" + r.ID.String()
	home := r.Target().Home
	if r.Setup.IsImported() { // A file does not get to choose whose credentials go with a request.
		home = ""
	}

	return trafficview.Source{
		Client: c, Tap: traffic.Tap{Agent: r.Setup.AgentKey(), Topic: topic}, Home: home, Name: topic,
		Records: func() []traffic.Record { return append(r.Traffic(), c.Traffic.Of(topic)...) },
	}
}

// AgentName implements runs.Host.
func (slot *runSlot) AgentName(r *run.Run) string {
	return slot.shell.bench.Agents.NameOf(r.Setup.AgentID, r.Setup.Agent)
}

// MayTakeFocus implements runs.Host.
func (slot *runSlot) MayTakeFocus() bool {
	canvas := slot.shell.window.Canvas()
	return slot.shell.page.runs() == slot && canvas.Overlays().Top() == nil && slot.mayFocus() && !kit.HasFocus(slot.shell.sidebar)
}

// RunMenu implements runs.Host.
func (slot *runSlot) RunMenu(id run.ID) []kit.MenuItem { return slot.shell.runMenu(id) }

// Remedies implements runs.Host.
func (slot *runSlot) Remedies(r *run.Run, why *fault.Fault) []kit.View {
	p := slot.shell.agents[r.Setup.AgentID]
	if p != nil && why.Transient() {
		p.checkReach()
	}
	if why.NeedsSignIn() {
		return []kit.View{kit.SignInButton(why, func() { slot.SignIn(r) })}
	}
	if p == nil || p.found.Card == nil || slot != p.slot || r.Snapshot().State != timeline.Error || r.Setup.Delivery == run.Console {
		return nil
	}
	if why.Code == client.NotA2ASocket {
		return []kit.View{kit.NewButton(kit.Link, "Open the console", func() { p.openConsole(r.Setup.Target.URL) })}
	}

	var remedies []kit.View
	if origin := r.Setup.Target.AtCardOrigin(p.agent.CardURL); origin != "" && why.Code == fault.Unreachable {
		remedies = append(remedies, kit.NewButton(kit.Link, "Use the card's own origin: "+origin, func() {
			p.prefer(client.Preference{Endpoint: origin, Binding: r.Setup.Target.Binding, Version: r.Setup.Target.Version}, func() { slot.sendAgain(p, r) })
		}))
	}

	if why.Code == fault.Unreachable || why.Code == fault.BadReply || why.Code == protocol.MethodNotFound {
		remedies = append(remedies, kit.NewButton(kit.Link, "Change the endpoint…", p.editEndpoint))
	}

	return append(remedies, kit.NewButton(kit.Link, "Send again", func() { slot.sendAgain(p, r) }))
}

// sendAgain repeats a message that never became a task, to where the agent is now.
func (slot *runSlot) sendAgain(p *agentPage, r *run.Run) {
	agent, err := p.Agent()
	if err != nil {
		slot.shell.status.report(err)
		slot.shell.reopen(r.ID)
		return
	}

	if again := slot.shell.bench.SendAgain(agent, r); again != nil {
		slot.show(again)
	} else {
		slot.shell.reopen(r.ID)
	}
}
