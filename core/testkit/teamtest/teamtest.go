// Package teamtest serves scripted agents for the tests of teams, on the Go SDK's server.
// Each agent replies as its test says, and records what it was sent.
package teamtest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
)

// Agent is a scripted agent. Its one skill has the id "work", the agent's name and the tag "job".
type Agent struct {
	Name string
	// Tags are the skill's, in place of "job".
	Tags []string
	// Input and Output are the skill's schemas, or empty.
	Input  string
	Output string
	// Turns answer its messages in order, and the last one repeats. With none, it replies "NAME is done".
	Turns []Turn
	// URL is set once it is served.
	URL string

	mu       sync.Mutex
	messages []*protocol.Message
	cancels  int
	// next, if it is set, answers the next message in place of the Turns.
	next *Turn
}

// cardFormat takes the agent's name, its tags, and any further members of its skill.
const cardFormat = `{"name":%[1]q,"description":"For tests","version":"1","capabilities":{"streaming":true},
	"defaultInputModes":["text/plain","application/json"],"defaultOutputModes":["text/plain","application/json"],
	"skills":[{"id":"work","name":%[1]q,"description":"For tests","tags":%[2]s%[3]s}]}`

// Card returns the agent's card, without its addresses.
func (a *Agent) Card() *jsondoc.Value {
	schemas := ""
	if a.Input != "" {
		schemas += `,"inputSchema":` + a.Input
	}
	if a.Output != "" {
		schemas += `,"outputSchema":` + a.Output
	}

	tags := a.Tags
	if tags == nil {
		tags = []string{"job"}
	}

	return jsondoc.MustParse(fmt.Sprintf(cardFormat, a.Name, jsondoc.NewStrings(tags...), schemas))
}

// AnswerNextWith has the agent answer its next message with a turn of the test's choosing.
func (a *Agent) AnswerNextWith(turn Turn) {
	a.mu.Lock()
	defer a.mu.Unlock()

	a.next = &turn
}

// Messages returns what the agent has been sent.
func (a *Agent) Messages() []*protocol.Message {
	a.mu.Lock()
	defer a.mu.Unlock()

	return slices.Clone(a.messages)
}

// ReceivedTexts returns each message that the agent has been sent as one text, with " | " between its parts.
func (a *Agent) ReceivedTexts() []string {
	var texts []string
	for _, message := range a.Messages() {
		var parts []string
		for _, part := range message.Parts {
			parts = append(parts, part.Content)
		}
		texts = append(texts, strings.Join(parts, " | "))
	}
	return texts
}

// CancelCount counts the tasks that the agent was asked to cancel.
func (a *Agent) CancelCount() int {
	a.mu.Lock()
	defer a.mu.Unlock()

	return a.cancels
}

// Start serves scripted agents until the test ends, and sets their URLs.
func Start(t testing.TB, agents ...*Agent) {
	t.Helper()

	hosted := make([]host.Agent, len(agents))
	for i, a := range agents {
		hosted[i] = host.Agent{Path: fmt.Sprint("agent", i), Card: a.Card(), Executor: executor{agent: a}}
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

const (
	// waitTimeout is long because it is only there to end a test that hangs.
	waitTimeout  = 20 * time.Second
	pollInterval = 2 * time.Millisecond
)

// Eventually waits until a condition is true, and fails the test if that takes too long.
func Eventually(t testing.TB, description string, condition func() bool) {
	t.Helper()

	deadline := time.Now().Add(waitTimeout)
	for !condition() {
		if time.Now().After(deadline) {
			t.Fatal("this never came true: " + description)
		}
		time.Sleep(pollInterval)
	}
}
