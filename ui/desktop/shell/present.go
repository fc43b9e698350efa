package shell

import (
	"maps"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

const presentTitle = "Present the team"

// minStageSize is the room that a presented team needs for its conversation beside its graph.
var minStageSize = fyne.NewSize(920, 570)

// presenter gives the whole window to one team's page, in large type. It changes nothing that is stored, so the
// user's own layout is back after a crash too.
type presenter struct {
	shell *Shell
	// page is nil unless a team is being presented.
	page *teamPage

	// splitters and wasFullScreen are what the user had before.
	splitters     map[string]float32
	wasFullScreen bool
	// fitted is the zoom that suited the window's size when that was last looked at.
	fitted   float32
	fitTimer loop.Timer
}

func (p *presenter) isOn() bool { return p.page != nil }

// toggleAction returns nil unless a team is on screen.
func (p *presenter) toggleAction() func() {
	page := p.shell.shownTeam()

	return onlyIf(page != nil, func() { p.toggle(page) })
}

func (p *presenter) toggle(page *teamPage) {
	if p.isOn() {
		p.leave()
	} else {
		p.enter(page)
	}
}

func (p *presenter) enter(page *teamPage) {
	s := p.shell
	s.showTeam(page.id) // It may be on the side that lacks the focus.
	s.tabs.keepCurrent()

	p.page = page
	p.wasFullScreen = s.window.FullScreen()
	p.splitters = maps.Clone(kit.SplitPositions)
	clear(kit.SplitPositions) // They were dragged for another zoom.
	kit.FunctionKeys[fyne.KeyEscape] = p.leave

	p.fitted = p.bestZoom()
	s.looks.setStageZoom(p.fitted)
	p.apply(p.page)
}

// leave does nothing unless a team is being presented.
func (p *presenter) leave() {
	page := p.page
	if page == nil {
		return
	}

	p.page = nil
	p.fitTimer.Stop()
	clear(kit.SplitPositions)
	maps.Copy(kit.SplitPositions, p.splitters)
	delete(kit.FunctionKeys, fyne.KeyEscape)

	s := p.shell
	s.looks.setStageZoom(0)
	if s.window.FullScreen() != p.wasFullScreen {
		s.window.SetFullScreen(p.wasFullScreen)
	}
	p.apply(page)
}

// close is for a window that is closing.
func (p *presenter) close() {
	p.fitTimer.Stop()
	delete(kit.FunctionKeys, fyne.KeyEscape)
}

func (p *presenter) apply(page *teamPage) {
	s := p.shell
	s.bench.SetPresenting(p.isOn())
	s.status.SetShown(!p.isOn())
	page.SetPresenting(p.isOn())

	if s.shownTeam() == page {
		s.refresh()
		page.Focus()
	}
}

// leaveIfElsewhere leaves once the user has gone to another page.
func (p *presenter) leaveIfElsewhere() {
	if p.page != p.shell.shownTeam() {
		p.leave()
	}
}

// usersSplitters returns a copy of the dividers' positions, without what was dragged while presenting.
func (p *presenter) usersSplitters() map[string]float32 {
	if p.isOn() {
		return maps.Clone(p.splitters)
	}

	return maps.Clone(kit.SplitPositions)
}

// bestZoom returns the largest zoom that leaves the page its room. It is at least the user's own.
func (p *presenter) bestZoom() float32 {
	const minZoom = 1.1

	looks := p.shell.looks
	size := scaled(p.shell.window.Canvas().Size(), looks.shownZoom())
	if looks.isZooming {
		size = looks.windowedSize
	}

	best := max(looks.zoom, minZoom)
	for _, zoom := range zoomLevels {
		if room := scaled(size, 1/zoom); room.Width >= minStageSize.Width && room.Height >= minStageSize.Height {
			best = max(best, zoom)
		}
	}

	return best
}

// fitSoon changes the zoom once the window has settled at a new size, such as a projector's.
func (p *presenter) fitSoon() {
	const settleTime = 200 * time.Millisecond

	needsFit := func() bool { return !p.shell.looks.isZooming && p.bestZoom() != p.fitted }
	if !needsFit() {
		return
	}

	p.fitTimer.Start(settleTime, func() {
		if needsFit() {
			p.fitted = p.bestZoom()
			p.shell.looks.setStageZoom(p.fitted)
		}
	})
}
