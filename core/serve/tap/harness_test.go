package tap_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/tap"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/replay"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/storage"
)

const patience = time.Minute

// bench is a tap on one agent over a real store, with a caller.
type bench struct {
	*testing.T
	runs   *run.Manager
	tap    *tap.Tap
	agent  relay.Agent
	url    string
	caller *client.Client
	// targets are the interfaces on the tap's card.
	targets []client.Target
	// stopAgent switches the agent off.
	stopAgent func()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}

	return value
}

// tapScript taps the scripted agent, which has every binding.
func tapScript(t *testing.T) *bench {
	t.Helper()

	agent := hosttest.Agent()
	server := must(host.Start(0, nil, agent))

	return tapAgent(t, server.URL(agent), func() { _ = server.Close() })
}

func tapAgent(t *testing.T, url string, stopAgent func()) *bench {
	t.Helper()

	store := must(storage.Open(t.TempDir()))
	own := client.New("test")
	b := &bench{T: t, runs: must(run.NewManager(own, store)), caller: client.New("test"), stopAgent: stopAgent}

	found := must(own.FindCard(t.Context(), client.Ref{URL: url}))
	b.agent = relay.Agent{Found: found, Name: "Agent"}
	b.start()

	t.Cleanup(func() {
		b.stop()
		b.runs.Close()
		own.Close()
		b.caller.Close()
		stopAgent()

		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})

	return b
}

func (b *bench) start() {
	b.tap = tap.New("tap", b.runs)
	b.url = must(b.tap.Add(b.agent, host.ListenConfig{})).URL
	b.targets = client.AllTargets(must(b.caller.FindCard(b.Context(), client.Ref{URL: b.url})).Card)
}

// stop waits until every call is recorded.
func (b *bench) stop() {
	if err := b.tap.Close(); err != nil {
		b.Error(err)
	}
}

// restart starts another tap once the calls so far have ended and are recorded.
func (b *bench) restart() {
	b.await("the calls to end", func() bool {
		_, open := b.runs.List(0, func(s *run.Summary) bool { return s.State.Active() })
		return b.recordedCalls() >= b.tap.Counts().Calls && (open == 0 || b.allExchangesAreOver())
	})

	b.stop()
	b.start()
}

func (b *bench) recordedCalls() (count int) {
	for _, id := range b.runs.IDs(nil) {
		count += len(must(b.runs.Open(id)).Traffic())
	}

	return count
}

func (b *bench) allExchangesAreOver() bool {
	for _, id := range b.runs.IDs(nil) {
		for _, record := range must(b.runs.Open(id)).Traffic() {
			if !record.Over {
				return false
			}
		}
	}

	return true
}

// mockAll switches the agent off, and has all that it has answered replayed.
func (b *bench) mockAll() {
	b.restart()
	b.stopAgent()

	whole := new(trace.Trace)
	ids := b.runs.IDs(nil)
	for i := range ids {
		whole.Calls = append(whole.Calls, &trace.Call{Run: ids[len(ids)-1-i], Agent: b.agent.Name})
	}

	b.tap.SetMocks(must(replay.Load(b.runs, whole, []string{b.agent.Name})))
}

func (b *bench) inject(texts ...string) {
	var rules []faults.Rule
	for _, text := range texts {
		rules = append(rules, must(must(faults.Parse(text)).For(b.tap.Agents()))...)
	}

	b.tap.Faults.Replace(nil)
	b.tap.Faults.Replace(rules)
}

func (b *bench) await(what string, condition func() bool) {
	b.Helper()

	for deadline := time.Now().Add(patience); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatal("gave up waiting for " + what)
		}
	}
}

// findings returns "rule: message" for each recorded finding whose rule has a prefix.
func (b *bench) findings(prefix string) (lines []string) {
	b.restart()

	for _, id := range b.runs.IDs(nil) {
		for _, found := range must(b.runs.Open(id)).Snapshot().Findings {
			if strings.HasPrefix(found.Rule, prefix) {
				lines = append(lines, found.Rule+": "+found.Message)
			}
		}
	}

	return lines
}

func saying(operation protocol.Operation, text string) protocol.Call {
	return sending(operation, protocol.Part{Content: text})
}

func sending(operation protocol.Operation, parts ...protocol.Part) protocol.Call {
	message := protocol.Message{ID: uuid.NewString(), FromUser: true, Parts: parts}
	return protocol.Call{Operation: operation, Message: message}
}

// answer is what a caller got.
type answer struct {
	events []protocol.Event
	frames []string
	// err is the exchange's, or else that of its last frame.
	err error
}

func (b *bench) call(target client.Target, call protocol.Call) answer {
	ctx, cancel := context.WithTimeout(b.Context(), patience)
	defer cancel()

	return b.follow(ctx, target, call, func(protocol.Event) {})
}

func (b *bench) follow(
	ctx context.Context, target client.Target, call protocol.Call, see func(protocol.Event),
) (a answer) {
	decoder := target.Decoder()

	a.err = b.caller.Probe(ctx, must(target.Encode(call)), func(frames []string) {
		for _, frame := range frames {
			a.frames = append(a.frames, strings.Clone(frame))
			a.events = append(a.events, decoder.Decode(call.Operation, a.frames[len(a.frames)-1]))
			see(a.events[len(a.events)-1])
		}
	})

	if last := len(a.events) - 1; last >= 0 && a.events[last].Fault != nil {
		a.err = a.events[last].Fault
		a.events = a.events[:last]
	}
	return a
}

func (a answer) taskID() string { return a.events[0].TaskID }

// String gives the last state and the texts of the results, or the error.
func (a answer) String() string {
	if a.err != nil {
		return "error: " + a.err.Error()
	}

	state := protocol.State("message")
	text := ""
	for _, event := range a.events {
		if event.Status.State != "" {
			state = event.Status.State
		}
		if event.Kind == protocol.TaskEvent {
			text = ""
		}

		text += event.Message.Text() + event.Status.Message.Text()
		for _, artifact := range event.Artifacts {
			for _, part := range artifact.Parts {
				text += part.Content
			}
		}
		for _, flaw := range event.Findings {
			text += " [" + flaw.Message + "]"
		}
	}

	return string(state) + ": " + text
}

func (b *bench) expect(what string, got answer, want string) {
	b.Helper()

	text := got.String()
	words, wantsError := strings.CutPrefix(want, "error: ")
	isWantedError := wantsError && got.err != nil && strings.Contains(text, words)

	if text != want && !isWantedError {
		b.Errorf("%s: got %q, want %q", what, text, want)
	}
}
