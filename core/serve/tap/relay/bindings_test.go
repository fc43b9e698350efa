package relay_test

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/hosttest"
)

func message(operation protocol.Operation, text string) protocol.Call {
	parts := []protocol.Part{{Kind: protocol.TextPart, Content: text}}
	sent := protocol.Message{ID: uuid.NewString(), FromUser: true, Parts: parts}

	return protocol.Call{Operation: operation, Message: sent}
}

// call makes a call with our own client, and returns the frames of its answer.
func (p *tap) call(ctx context.Context, target client.Target, call protocol.Call) (frames []string, err error) {
	request, err := target.Encode(call)
	if err != nil {
		return nil, err
	}

	err = p.client.Exchange(ctx, request, func(more []string) { frames = append(frames, more...) })
	return frames, err
}

// forEachTarget runs a subtest for each interface on the card that the tap serves.
func (p *tap) forEachTarget(t *testing.T, test func(*testing.T, client.Target)) {
	t.Helper()

	targets := client.AllTargets(findCard(t, p.client, p.URL).Card)
	if len(targets) != len(p.Agent.Card.Interfaces) {
		t.Fatalf("the tap's card has %d interfaces of %d", len(targets), len(p.Agent.Card.Interfaces))
	}

	for _, target := range targets {
		t.Run(target.Title(), func(t *testing.T) { test(t, target) })
	}
}

func TestEveryInterfaceIsObservedAsOurClientReadsIt(t *testing.T) {
	p := startTap(t, hosttest.Start(t))

	p.forEachTarget(t, func(t *testing.T, target client.Target) {
		if target.Origin() != p.URL {
			t.Fatalf("the card leads to %s", target.URL)
		}

		check := func(call protocol.Call) []string {
			frames, err := p.call(t.Context(), target, call)
			must(t, err)

			got := p.next(t)
			if diff := cmp.Diff(frames, got.frames); diff != "" || len(frames) == 0 {
				t.Errorf("%s: the frames differ:\n%s", call.Operation, diff)
			}
			if got.Operation != call.Operation || got.TaskID != call.TaskID || got.Target.Title() != target.Title() {
				t.Errorf("%s was seen as %s of %q on %s", call.Operation, got.Operation, got.TaskID, got.Target.Title())
			}
			if got.ending.Fault != nil || got.holes != nil || strings.Contains(got.URL, p.URL) {
				t.Errorf("%s to %s ended with %v, and holes %v", call.Operation, got.URL, got.ending.Fault, got.holes)
			}
			if call.Operation.SendsMessage() && target.Decoder().DecodeRequest(got.Body).Text() != "task" {
				t.Errorf("the request was seen as %s", got.Body)
			}

			return frames
		}

		check(message(protocol.Send, "task"))
		frames := check(message(protocol.Stream, "task"))
		taskID := target.Decoder().Decode(protocol.Stream, frames[0]).TaskID
		check(protocol.Call{Operation: protocol.GetTask, TaskID: taskID})
	})
}
