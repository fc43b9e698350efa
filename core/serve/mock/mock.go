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
	"a2adesk/core/spec/schema/sample"
)

// Behaviour says how the mock treats each task. It is stored as JSON.
type Behaviour struct {
	// Delay is how long a task works.
	Delay yamldoc.Span `json:"delay,omitempty"`
	// AsksQuestion makes the mock ask a question first.
	AsksQuestion bool `json:"asks,omitempty"`
	// DropsStream makes the mock drop the stream while the task keeps working.
	DropsStream bool `json:"cuts,omitempty"`
	// Fails makes the task end as failed.
	Fails bool `json:"fails,omitempty"`
}

// progressSteps are the status messages of each task.
var progressSteps = []string{"Reading the request", "Working on it", "Preparing the answer"}

const (
	// dropStep is the index of the step at which a stream is dropped.
	dropStep = 1
	// minPauseWhenDropping keeps the task working long enough for the client to reconnect to it.
	minPauseWhenDropping = 150 * time.Millisecond
	// maxStreamLag is how long after a task's end its stream may still be written, and so be dropped.
	maxStreamLag = time.Minute
)

// Mock is an agent whose behaviour can be changed while it is served.
type Mock struct {
	card      *card.Card
	script    Script
	behaviour atomic.Pointer[Behaviour]
	// streamsToDrop is the set of the ids of tasks whose streams are about to be dropped.
	streamsToDrop sync.Map
}

// New returns a mock of a card. If script is not nil, each task replays it, and the behaviour is ignored.
func New(c *card.Card, behaviour Behaviour, script Script) *Mock {
	m := &Mock{card: c, script: script}
	m.SetBehaviour(behaviour)
	return m
}

// SetBehaviour sets the behaviour of the turns that begin after the call.
func (m *Mock) SetBehaviour(behaviour Behaviour) {
	m.behaviour.Store(&behaviour)
}

// Agent returns the mock as an agent to serve. Its card must be 1.0, without addresses.
func (m *Mock) Agent() host.Agent {
	return host.Agent{
		Path:       "mock",
		Card:       m.card.Doc,
		Executor:   host.TurnFunc(m.handleTurn),
		Middleware: m.dropStreams,
	}
}

func (m *Mock) handleTurn(ctx context.Context, t *host.Turn) {
	if m.script != nil {
		m.script.play(ctx, t)
		return
	}

	behaviour := m.behaviour.Load()
	skill := t.SelectSkill(m.card)
	if skill == nil {
		return
	}

	if behaviour.AsksQuestion && t.EarlierMessages == nil {
		t.SendStatusText(protocol.InputRequired, "This mock was told to ask a question. Shall it go on?")
		return
	}

	pause := time.Duration(behaviour.Delay) / time.Duration(len(progressSteps))
	if behaviour.DropsStream {
		pause = max(pause, minPauseWhenDropping)
		m.streamsToDrop.Store(t.TaskID, true)
		defer time.AfterFunc(maxStreamLag, func() { m.streamsToDrop.Delete(t.TaskID) })
	}

	for _, step := range progressSteps {
		t.SendStatusText(protocol.Working, step)
		if err := clock.Sleep(ctx, clock.System, pause); err != nil {
			return
		}
	}

	if behaviour.Fails {
		t.SendStatusText(protocol.Failed, "This mock was told to fail.")
		return
	}

	parts, err := makeAnswer(skill, t.FirstMessage())
	if err != nil {
		t.SendStatusText(protocol.Failed, "No sample of the output schema could be made: "+err.Error())
		return
	}

	t.SendArtifact(protocol.Artifact{Name: "result", Parts: parts})
	t.SendStatus(protocol.Completed)
}

// makeAnswer returns a sample of the skill's output schema or, if it has none, the parts of the message.
func makeAnswer(skill *card.Skill, message *protocol.Message) ([]protocol.Part, error) {
	if !skill.Output.IsEnforced() {
		return message.Parts, nil
	}

	outputSchema, err := skill.Output.Schema()
	if err != nil {
		return nil, err
	}

	value, err := sample.GenerateOutput(outputSchema, 0, time.Now())
	if err != nil {
		return nil, err
	}
	return []protocol.Part{skill.Output.Part(value)}, nil
}
