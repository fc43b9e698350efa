// Package player is the bar that replays a stored run, at a speed that the user picks.
package player

import (
	"context"
	"fmt"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

var speeds = []float64{0.1, 0.25, 0.5, 1, 2, 10}

const (
	// defaultSpeedIndex is the index of normal speed in speeds.
	defaultSpeedIndex = 3
	tickInterval      = 40 * time.Millisecond
	// maxSilence is the longest wait for the next event, at normal speed or faster. A task that was
	// silent for a day does not take a day to replay.
	maxSilence = 4 * time.Second
)

// Actions are the player's callbacks to its owner.
type Actions struct {
	// OnAdvanced is called each time the replay has advanced.
	OnAdvanced func()
	// OnPlayAgain is called when the user asks to play a finished replay again.
	OnPlayAgain func()
	// OnLeave is called when the user leaves the replay.
	OnLeave func()
}

// Player advances a replay, from when it is made until it is stopped.
type Player struct {
	*kit.Box
	playTo  func(time.Duration) (next time.Duration, err error)
	actions Actions

	speed       *kit.Switch
	pauseButton *kit.Button
	clock       *kit.Label
	timer       loop.Timer

	position time.Duration
	paused   bool
	finished bool
	stopped  bool
	// ticks numbers the ticks, so that only the latest schedules another. Otherwise one that was
	// under way during a pause would double the rate after it.
	ticks int
}

// New starts a replay. The function playTo plays the events up to a time, and returns the time of
// the next one, or -1 at the end. The player takes its speed from the previous one, which may be nil.
func New(playTo func(time.Duration) (time.Duration, error), previous *Player, actions Actions) *Player {
	p := &Player{
		playTo:  playTo,
		actions: actions,
		speed:   newSpeedSwitch(),
		clock:   kit.NewLabel("", theme.ID),
	}
	p.pauseButton = kit.NewButton(kit.Link, "Pause", p.togglePause)
	if previous != nil {
		p.speed.Select(previous.speed.Selected())
	}

	bar := kit.Row(12,
		kit.NewLabel("Playback", theme.Strong),
		kit.Grow(p.clock),
		p.speed,
		p.pauseButton,
		kit.NewButton(kit.Link, "Leave", actions.OnLeave),
	)
	p.Box = bar.Pad(theme.Margin, 0).WithMinHeight(40).WithBackground(theme.Raised).WithHairlines(kit.Top)

	p.tick(time.Now())
	return p
}

func newSpeedSwitch() *kit.Switch {
	labels := make([]string, len(speeds))
	for i, speed := range speeds {
		labels[i] = fmt.Sprint(speed, "×")
	}

	// Each tick reads the speed, so there is nothing to do when it is picked.
	return kit.NewSwitch(kit.Segment, labels, func(int) {}).WithSelected(defaultSpeedIndex)
}

func (p *Player) togglePause() {
	p.paused = !p.paused

	switch {
	case p.finished:
		p.actions.OnPlayAgain()
	case p.paused:
		p.pauseButton.SetLabel("Play")
	default:
		p.pauseButton.SetLabel("Pause")
		p.tick(time.Now())
	}
}

// tick plays the time that has passed since the last tick, and schedules the next.
func (p *Player) tick(lastTick time.Time) {
	if p.paused || p.stopped {
		return
	}

	now := time.Now()
	speed := speeds[p.speed.Selected()]
	p.position += time.Duration(float64(now.Sub(lastTick)) * speed)
	p.ticks++

	position := p.position
	thisTick := p.ticks
	loop.Go(func(context.Context) func() {
		next, err := p.playTo(position)
		return func() {
			if p.stopped || thisTick != p.ticks {
				return
			}

			p.showProgress(position, next, err)
			if !p.finished {
				p.skipSilence(next, speed)
				p.timer.Start(tickInterval, func() { p.tick(now) })
			}
		}
	})
}

// showProgress shows the result of playing up to a position.
func (p *Player) showProgress(position, next time.Duration, err error) {
	p.clock.SetText(human.Duration(position))
	p.actions.OnAdvanced()
	if err != nil {
		p.clock.SetText(err.Error())
	}

	p.finished = next < 0 || err != nil
	if p.finished {
		p.pauseButton.SetLabel("Play again")
	}
}

// skipSilence jumps ahead if the next event is too far off.
func (p *Player) skipSilence(next time.Duration, speed float64) {
	maxWait := time.Duration(float64(maxSilence) * max(speed, 1))
	if next-p.position > maxWait {
		p.position = next - maxWait
	}
}

// Stop ends the replay.
func (p *Player) Stop() {
	p.stopped = true
	p.timer.Stop()
}
