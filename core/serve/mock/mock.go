// Package mock serves any card with made-up answers, and misbehaves on request.
package mock

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Behaviour is how the mock treats each task. It is stored as JSON.
type Behaviour struct {
	// Delay is how long a task works.
	Delay yamldoc.Span `json:"delay,omitempty"`
	// Asks has it ask a question first, Cuts has it drop the stream while it works on, and Fails has it end so.
	Asks  bool `json:"asks,omitempty"`
	Cuts  bool `json:"cuts,omitempty"`
	Fails bool `json:"fails,omitempty"`
}

// Mock is an agent whose behaviour can be changed while it is served.
type Mock struct {
	card      *card.Card
	script    Script
	behaviour atomic.Pointer[Behaviour]
	// cuts holds the ids of the tasks whose streams are about to be dropped.
	cuts sync.Map
}

// New makes a mock of a card. If there is a script, each task plays that instead.
func New(c *card.Card, behaviour Behaviour, script Script) *Mock {
	m := &Mock{card: c, script: script}
	m.Behave(behaviour)
	return m
}

// Behave applies to the turns that begin from now on.
func (m *Mock) Behave(behaviour Behaviour) { m.behaviour.Store(&behaviour) }

// Agent returns the mock as something to serve. Its card must be 1.0, without addresses.
func (m *Mock) Agent() host.Agent {
	return host.Agent{Path: "mock", Card: m.card.Doc, Executor: host.Work(m.work), Around: m.cutting}
}

func (m *Mock) work(ctx context.Context, t *host.Turn) {
	if m.script != nil {
		m.script.play(ctx, t)
		return
	}

	behaviour := m.behaviour.Load()
	skill := t.Admit(m.card)
	switch {
	case skill == nil:
		return
	case behaviour.Asks && t.Earlier == nil:
		t.Say(protocol.InputRequired, "This mock was told to ask a question. Shall it go on?")
		return
	}

	pause := time.Duration(behaviour.Delay) / 3
	if behaviour.Cuts { // There must be a task at work to find again.
		pause = max(pause, 150*time.Millisecond)
	}

	for i, step := range []string{"Reading the request", "Working on it", "Preparing the answer"} {
		if i == 1 && behaviour.Cuts {
			m.cuts.Store(t.TaskID, true)
			defer m.cuts.Delete(t.TaskID)
		}

		t.Say(protocol.Working, step)
		if clock.Sleep(ctx, clock.System, pause) != nil {
			return
		}
	}

	if behaviour.Fails {
		t.Say(protocol.Failed, "This mock was told to fail.")
		return
	}

	parts, err := answer(skill, t.First())
	if err != nil {
		t.Say(protocol.Failed, "No sample of the output schema could be made: "+err.Error())
		return
	}

	t.Artifact(protocol.Artifact{Name: "result", Parts: parts})
	t.Status(protocol.Completed)
}

// answer is a sample of the output schema or, if there is none, an echo.
func answer(skill *card.Skill, asked *protocol.Message) ([]protocol.Part, error) {
	if !skill.Output.Binding() {
		return asked.Parts, nil
	}

	loaded, err := skill.Output.Schema()
	if err != nil {
		return nil, err
	}

	sample, err := loaded.Sample(0, time.Now())
	return []protocol.Part{skill.Output.Part(sample)}, err
}
