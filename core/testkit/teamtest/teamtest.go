// Package teamtest serves specialists for the tests of teams, on the Go SDK's server. Each does what
// its test says, and keeps what it was sent.
package teamtest

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
)

// Agent has one skill, with the agent's name and the tag "job".
type Agent struct {
	Name string
	// Input and Output are the skill's schemas, or empty.
	Input, Output string
	// Turns answer its messages in order, and the last one any more. With none, it says that it is done.
	Turns []Turn
	// URL is set once it is served.
	URL string

	mu       sync.Mutex
	messages []*protocol.Message
	cancels  int
}

// Card is the agent's card, less its addresses.
func (a *Agent) Card() *jsondoc.Value {
	schemas := ""
	for _, schema := range [][2]string{{"inputSchema", a.Input}, {"outputSchema", a.Output}} {
		if schema[1] != "" {
			schemas += fmt.Sprintf(",%q:%s", schema[0], schema[1])
		}
	}

	return jsondoc.MustParse(fmt.Sprintf(`{"name":%q,"description":"For tests","version":"1","capabilities":{"streaming":true},
		"defaultInputModes":["text/plain","application/json"],"defaultOutputModes":["text/plain","application/json"],
		"skills":[{"id":"work","name":%[1]q,"description":"For tests","tags":["job"]%s}]}`, a.Name, schemas))
}

// Start serves the agents until the test ends.
func Start(t testing.TB, agents ...*Agent) {
	t.Helper()
	hosted := make([]host.Agent, len(agents))
	for i, a := range agents {
		hosted[i] = host.Agent{Path: fmt.Sprint("agent", i), Card: a.Card(), Executor: executor{a}}
	}

	server := Serve(t, 0, hosted...)
	for i, a := range agents {
		a.URL = server.URL(hosted[i])
	}
}

// Serve serves any agents until the test ends.
func Serve(t testing.TB, port int, agents ...host.Agent) *host.Server {
	t.Helper()
	server, err := host.Start(port, nil, agents...)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})

	return server
}

// Messages returns what the agent has been sent.
func (a *Agent) Messages() []*protocol.Message {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.messages)
}

// Heard spells each of the agent's messages as its parts, with a bar between them.
func (a *Agent) Heard() (messages []string) {
	for _, message := range a.Messages() {
		var parts []string
		for _, part := range message.Parts {
			parts = append(parts, part.Content)
		}
		messages = append(messages, strings.Join(parts, " | "))
	}
	return messages
}

// Cancels counts the tasks that the agent was asked to cancel.
func (a *Agent) Cancels() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.cancels
}

// Eventually waits for something to come true. Its patience is only there to end a test that hangs.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("this never came true: " + what)
		}
	}
}

type executor struct{ *Agent }

func (e executor) hear(message *a2a.Message) Turn {
	e.mu.Lock()
	defer e.mu.Unlock()

	e.messages = append(e.messages, host.ReadMessage(message))
	if len(e.Turns) == 0 {
		return Says(e.Name + " is done")
	}
	return e.Turns[min(len(e.messages), len(e.Turns))-1]
}

func (e executor) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		turn := e.hear(request.Message)
		if request.StoredTask == nil && !yield(a2a.NewSubmittedTask(request, request.Message), nil) ||
			!yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateWorking, nil), nil) {
			return
		}

		if turn.wait != nil {
			select {
			case <-turn.wait():
			case <-ctx.Done():
				return
			}
		}

		var words *a2a.Message
		if turn.state != "" {
			words = a2a.NewMessageForTask(a2a.MessageRoleAgent, request, host.Parts(turn.part)...)
		} else if !yield(a2a.NewArtifactEvent(request, host.Parts(turn.part)...), nil) {
			return
		}

		yield(a2a.NewStatusUpdateEvent(request, cmp.Or(turn.state, a2a.TaskStateCompleted), words), nil)
	}
}

func (e executor) Cancel(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		e.mu.Lock()
		e.cancels++
		e.mu.Unlock()
		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCanceled, nil), nil)
	}
}
