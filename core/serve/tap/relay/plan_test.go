package relay_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

var sends = []protocol.Operation{protocol.Send, protocol.Stream}

// failureOf returns the error that our client reads in an answer.
func failureOf(frames []string, err error) *fault.Fault {
	if err != nil || len(frames) == 0 {
		return fault.From(err)
	}

	_, failure := protocol.ParseResult(frames[len(frames)-1])
	return failure
}

func replyWith(reply relay.Reply) relay.Plan { return relay.Plan{Reply: &reply} }

func TestOurClientReadsEachInjectedError(t *testing.T) {
	p := startTap(t, hosttest.Start(t))
	codes := []fault.Code{protocol.TaskNotFound, protocol.UnsupportedOperation, protocol.ParseError, "InternalError"}

	p.forEachTarget(t, func(t *testing.T, target client.Target) {
		for _, operation := range sends {
			for _, code := range codes {
				p.planNext(replyWith(relay.Reply{Error: fault.New(code, "100%% café")}))

				failure := failureOf(p.call(t.Context(), target, message(operation, "task")))
				if failure == nil || failure.Code != code || failure.Message != "100% café" {
					t.Errorf("%s read %s as %#v", operation, code, failure)
				}

				got := p.next(t)
				recorded := cmp.Or(got.ending.Fault, failureOf(got.frames, nil))
				if recorded == nil || recorded.Code != code {
					t.Errorf("%s was observed as %v, %q", code, got.ending.Fault, got.frames)
				}
			}
		}
	})
}

func TestOurClientReadsEachInjectedStatus(t *testing.T) {
	p := startTap(t, hosttest.Start(t))

	p.forEachTarget(t, func(t *testing.T, target client.Target) {
		header := http.Header{"Retry-After": {"7"}}
		p.planNext(replyWith(relay.Reply{Status: http.StatusTooManyRequests, Header: header}))
		failure := failureOf(p.call(t.Context(), target, message(protocol.Send, "task")))
		p.next(t)

		if failure == nil || !strings.Contains(failure.Message, "429") {
			t.Fatalf("429 was read as %#v", failure)
		}
		if hasHeaders := target.Binding != card.WebSocket; hasHeaders && failure.RetryAfter != 7*time.Second {
			t.Errorf("Retry-After was read as %v", failure.RetryAfter)
		}

		p.planNext(replyWith(relay.Reply{Status: http.StatusUnauthorized}))
		if failure := failureOf(p.call(t.Context(), target, message(protocol.Stream, "task"))); !failure.NeedsSignIn() {
			t.Errorf("401 was read as %#v", failure)
		}
		p.next(t)
	})
}

func streamWith(t *testing.T, c official.Client, text string) (events int, err error) {
	for _, err := range c.SendStreamingMessage(t.Context(), official.NewRequest("", a2a.NewTextPart(text))) {
		if err != nil {
			return events, err
		}
		events++
	}

	return events, nil
}

func TestTheOfficialClientReadsEachFault(t *testing.T) {
	p := startTap(t, hosttest.Start(t))

	official.ForEachInterface(t, p.URL, func(t *testing.T, c official.Client) {
		notFound := replyWith(relay.Reply{Error: fault.New(protocol.TaskNotFound, "No such task")})
		unavailable := replyWith(relay.Reply{Status: http.StatusServiceUnavailable})
		p.planNext(notFound, notFound, unavailable, unavailable, relay.Plan{Cuts: true, CutAfter: 2})

		_, sendErr := c.SendMessage(t.Context(), official.NewRequest("", a2a.NewTextPart("task")))
		_, streamErr := streamWith(t, c, "task")
		if !errors.Is(sendErr, a2a.ErrTaskNotFound) || !errors.Is(streamErr, a2a.ErrTaskNotFound) {
			t.Errorf("an A2A error was read as %v, and in a stream as %v", sendErr, streamErr)
		}

		_, sendErr = c.SendMessage(t.Context(), official.NewRequest("", a2a.NewTextPart("task")))
		_, streamErr = streamWith(t, c, "task")
		if sendErr == nil || streamErr == nil {
			t.Errorf("503 was read as %v, and in a stream as %v", sendErr, streamErr)
		}

		if events, err := streamWith(t, c, "flood 20"); events != 2 || err == nil {
			t.Errorf("a cut stream gave %d events and %v", events, err)
		}
		if events, err := streamWith(t, c, "flood 20"); events != 22 || err != nil {
			t.Errorf("the next stream gave %d events and %v", events, err)
		}
	})
}

func TestACutComesAfterExactlyItsFrames(t *testing.T) {
	p := startTap(t, hosttest.Start(t))

	p.forEachTarget(t, func(t *testing.T, target client.Target) {
		for _, test := range []struct {
			operation protocol.Operation
			after     int
		}{{protocol.Stream, 0}, {protocol.Stream, 1}, {protocol.Stream, 5}, {protocol.Send, 0}} {
			p.planNext(relay.Plan{Cuts: true, CutAfter: test.after})

			frames, err := p.call(t.Context(), target, message(test.operation, "flood 50"))
			failure := fault.From(err)
			if len(frames) != test.after || failure == nil || failure.Code != fault.Interrupted {
				t.Errorf("%v gave %d frames and %v", test, len(frames), err)
			}
			p.next(t).expect(t, fault.Interrupted, frames...)
		}
	})
}

func TestAHangLastsUntilTheCallerGoes(t *testing.T) {
	p := startTap(t, hosttest.Start(t))

	p.forEachTarget(t, func(t *testing.T, target client.Target) {
		for _, plan := range []relay.Plan{{Hangs: true}, {Delay: time.Hour}} {
			p.planNext(plan)

			ctx, hangUp := context.WithCancel(t.Context())
			result := make(chan error)
			go func() {
				_, err := p.call(ctx, target, message(protocol.Stream, "task"))
				result <- err
			}()
			receive(t, p.begun)

			// Other calls go on meanwhile, even on the same socket.
			p.planNext(relay.Plan{Delay: time.Millisecond})
			frames, err := p.call(t.Context(), target, message(protocol.Send, "hello"))
			must(t, err)
			receive(t, p.begun)
			p.next(t).expect(t, "", frames...)

			hangUp()
			if err := receive(t, result); !errors.Is(err, context.Canceled) {
				t.Errorf("the call ended with %v", err)
			}
			p.next(t).expect(t, fault.Stopped)
		}
	})
}

func TestADelayOutlastsACallerThatStopsWriting(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells such a caller from one that has gone")
	}

	p, agent := tapRaw(t)
	p.planNext(relay.Plan{Delay: 100 * time.Millisecond})

	caller := p.dial(t)
	defer caller.hangUp()
	caller.send(post(p.host(), "/agent/rpc", sendBody))
	must(t, caller.CloseWrite())

	server := agent.accept(t)
	defer server.hangUp()
	server.readRequest()
	server.send(okResponse)
	caller.expect(okResponse)
}

func TestWithTheAgentDownRepliesAnswerAndAllElseFails(t *testing.T) {
	agent := hosttest.Agent()
	server, err := host.Start(0, nil, agent)
	must(t, err)
	p := startTap(t, server.URL(agent))

	recorded := map[string][]string{}
	p.forEachTarget(t, func(t *testing.T, target client.Target) {
		for _, operation := range sends {
			_, err := p.call(t.Context(), target, message(operation, "chunks"))
			must(t, err)
			recorded[target.Title()+operation.String()] = p.next(t).frames
		}
	})

	p.client.Close()
	must(t, server.Close())
	p = startTapFor(t, newClient(t), p.Agent.Found)

	p.forEachTarget(t, func(t *testing.T, target client.Target) {
		p.planNext()
		failure := failureOf(p.call(t.Context(), target, message(protocol.Stream, "task")))
		if failure == nil || !strings.Contains(fmt.Sprint(failure, failure.Details), "refused the connection") {
			t.Errorf("the caller was told %#v", failure)
		}
		p.next(t).expect(t, fault.Unreachable)

		for _, operation := range sends {
			want := recorded[target.Title()+operation.String()]
			reply := new(relay.Reply)
			for _, frame := range want {
				reply.Frames = append(reply.Frames, relay.Frame{After: time.Millisecond, Text: frame})
			}

			p.planNext(relay.Plan{Reply: reply, IsMocked: true})
			frames, err := p.call(t.Context(), target, message(operation, "chunks"))
			must(t, err)

			got := p.next(t)
			got.expect(t, "", frames...)
			if len(frames) != len(want) {
				t.Fatalf("got %q, want %q", frames, want)
			}

			recordedID := protocol.RecognizeJSONRPC(want[0]).ID
			for i, frame := range frames {
				if frame != strings.Replace(want[i], recordedID, protocol.RecognizeJSONRPC(got.Body).ID, 1) {
					t.Errorf("got %s\nwant %s with the id of %s", frame, want[i], got.Body)
				}
			}
		}
	})
}
