// Package player is the bar that plays a stored run again, at a speed of the user's choosing.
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
	usualSpeed = 3
	beat       = 40 * time.Millisecond
	// longestSilence is how long the screen may stand still. A task that slept for a day need not do so again.
	longestSilence = 4 * time.Second
)

// Actions are what the player asks of its owner.
type Actions struct{ Moved, Again, Leave func() }

// Player moves a replay on, from when it is made until it is stopped.
type Player struct {
	*kit.Box
	playTo  func(time.Duration) (next time.Duration, err error)
	actions Actions
	speed   *kit.Switch
	pause   *kit.Button
	clock   *kit.Label
	timer   loop.Timer

	at                    time.Duration
	paused, over, stopped bool
	// moves counts the starts, so that a move which was under way at a pause does not double the pace after it.
	moves int
}

// New starts a replay. PlayTo returns the time of the next event, or -1. The speed is that of the
// player before, which may be nil.
func New(playTo func(time.Duration) (time.Duration, error), before *Player, actions Actions) *Player {
	p := &Player{playTo: playTo, actions: actions, clock: kit.NewLabel("", theme.ID)}
	labels := make([]string, len(speeds))
	for i, speed := range speeds {
		labels[i] = fmt.Sprint(speed, "×")
	}

	p.speed = kit.NewSwitch(kit.Segment, labels, func(int) {}).Starting(usualSpeed)
	if before != nil {
		p.speed.Select(before.speed.Selected())
	}

	p.pause = kit.NewButton(kit.Link, "Pause", p.toggle)
	p.Box = kit.Row(12, kit.NewLabel("Replay", theme.Strong), kit.Grow(p.clock), p.speed, p.pause, kit.NewButton(kit.Link, "Leave", actions.Leave)).
		Pad(theme.Margin, 0).AtLeast(40).On(theme.Raised).Ruled(kit.Top)
	p.move(time.Now())
	return p
}

func (p *Player) toggle() {
	p.paused = !p.paused
	switch {
	case p.over:
		p.actions.Again()
	case p.paused:
		p.pause.SetLabel("Play")
	default:
		p.pause.SetLabel("Pause")
		p.move(time.Now())
	}
}

// move plays the time that has passed since the last move.
func (p *Player) move(last time.Time) {
	if p.paused || p.stopped {
		return
	}

	now := time.Now()
	speed := speeds[p.speed.Selected()]
	p.at += time.Duration(float64(now.Sub(last)) * speed)
	p.moves++
	at := p.at
	move := p.moves
	loop.Go(func(context.Context) func() {
		next, err := p.playTo(at)
		return func() {
			if p.stopped || move != p.moves {
				return
			}

			p.clock.SetText(human.Duration(at))
			p.actions.Moved()
			p.over = next < 0 || err != nil
			if err != nil {
				p.clock.SetText(err.Error())
			}

			if p.over {
				p.pause.SetLabel("Play again")
				return
			}

			p.at = max(p.at, next-time.Duration(float64(longestSilence)*max(speed, 1)))
			p.timer.Start(beat, func() { p.move(now) })
		}
	})
}

// Stop ends the replay.
func (p *Player) Stop() {
	p.stopped = true
	p.timer.Stop()
}
