package timeline

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

// A new field must go into the checkpoint, and into anyEntry if it takes a new sort of entry to set it.
func TestTheCheckpointKnowsEveryField(t *testing.T) {
	fields := map[reflect.Type]string{
		reflect.TypeFor[Timeline](): "Totals Findings ReturnImmediately AnsweredQuestion rows results said turns exchanges spans seen outcome news " +
			"doubt hasStoredAnswer copyLags hasReadHistory saidFinal " +
			"turnOpen isConsole inGap awaitingAgent repliedWithMessage awaitsStreamEnd continuedTaskID questionGuessed turnEvents",
		reflect.TypeFor[results]():   "outputs byID unnamed chunked joined",
		reflect.TypeFor[output]():    "Result artifact tail chunks joined ended isDraft final doubt replay",
		reflect.TypeFor[replay]():    "received remaining startLength",
		reflect.TypeFor[exchanges](): "all latest",
		reflect.TypeFor[Exchange]():  "Exchange Request At frames bytes operation lane",
		reflect.TypeFor[seenEvents](): "replaying match set list remarks indexed turnStart incomplete " +
			"lastStamp lastHash stampsShared trustedStamp lastWasEqual",
	}
	for kind, want := range fields {
		var names []string
		for field := range kind.Fields() {
			names = append(names, field.Name)
		}

		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s has %s: bring the checkpoint, Clone and FoldVersion up to date", kind, got)
		}
	}

	// These types are stored as they are, and gob silently skips unexported fields.
	stored := []reflect.Type{
		reflect.TypeFor[Totals](),
		reflect.TypeFor[answer.Result](),
		reflect.TypeFor[Finding](),
		reflect.TypeFor[rowIndex](),
		reflect.TypeFor[traffic.Exchange](),
	}
	for _, kind := range stored {
		for field := range kind.Fields() {
			if !field.IsExported() {
				t.Errorf("%s.%s is not exported", kind, field.Name)
			}
		}
	}
}

const (
	thought    = `[{"text":"Hm ","metadata":{"adk_thought":true}}]`
	toolCall   = `[{"data":{"id":"1","name":"f","args":{}},"metadata":{"adk_type":"function_call"}}]`
	toolResult = `[{"data":{"id":"1","name":"f","response":{}},"metadata":{"adk_type":"function_response"}}]`
)

var anyEntry = rapid.Custom(func(t *rapid.T) Entry {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	state := pick("WORKING", "WORKING", "SUBMITTED", "INPUT_REQUIRED", "COMPLETED")
	word := pick("a", "ab", "é", " a", "Looking it up")
	cut := EncodeRaw(fault.New(fault.Interrupted, "cut"))
	kinds := []Kind{Received, Received, Received, Received, Sent, Closed, Exchanged, Gap}
	operations := []protocol.Operation{
		protocol.Stream, protocol.Subscribe, protocol.Send, protocol.GetTask, protocol.Webhook, protocol.CancelTask,
	}

	entry := Entry{
		Kind:      rapid.SampledFrom(kinds).Draw(t, "kind"),
		Operation: rapid.SampledFrom(operations).Draw(t, "operation"),
	}
	switch entry.Kind {
	case Sent:
		entry.Raw = pick("{}", `{"params":{"message":{"taskId":"t1","parts":[{"text":"yes"}]}}}`)
	case Closed, Gap:
		entry.Raw = pick("", cut)
	case Exchanged:
		over := rapid.Bool().Draw(t, "over")
		entry.Raw = EncodeRaw(&traffic.Exchange{Status: 200, Over: over, Started: time.Unix(9, 0).UTC()})
	default:
		id := pick("a", "a", "b", "")
		parts := pick(agenttest.TextParts(word), `[{"data":{"n":1}}]`)
		chunk := agenttest.Artifact(id, parts, rapid.Bool().Draw(t, "append"))
		result := pick(
			chunk,
			chunk,
			agenttest.Status("WORKING", pick(agenttest.TextParts(word), toolCall, toolResult, thought)),
			strings.Replace(agenttest.Task(state), `"status"`, `"history":[{"parts":`+parts+`}],"status"`, 1),
			strings.Replace(chunk, `"append"`, `"lastChunk":true,"append"`, 1),
			agenttest.Task(state),
			agenttest.TaskWithArtifact(state, word),
			agenttest.Status(state, pick("", "[]", agenttest.TextParts(word))),
			`{"message":{"role":"ROLE_AGENT","parts":`+agenttest.TextParts(word)+`}}`,
			`0,"error":{"code":-32001}`,
			"{",
		)
		entry.Raw = `{"result":` + result + `}`
	}

	return entry
})

// add folds in an entry, and returns what Add reported as text.
func add(t *Timeline, entry Entry) string {
	entry.At = time.Duration(t.Entries) * time.Second
	event := Decode(new(protocol.Decoder), entry)

	reported := ""
	for _, news := range t.Add(entry, &event) {
		reported += fmt.Sprint(news.Event.JSON(), news.Unread, news.Continues, news.IsExcerpt)
	}
	return reported
}

func fold(entries []Entry) *Timeline {
	t := new(Timeline)
	for _, entry := range entries {
		add(t, entry)
	}
	return t
}

func TestARestoredTimelineGoesOnAsTheFoldDoes(t *testing.T) {
	same := cmp.Options{
		cmp.Exporter(func(reflect.Type) bool { return true }),
		cmpopts.EquateEmpty(),
		cmpopts.IgnoreTypes(strings.Builder{}),
		cmpopts.IgnoreUnexported(protocol.Event{}),
		cmpopts.IgnoreFields(Timeline{}, "news"),
		cmpopts.IgnoreTypes(new(strings.Builder)),                                      // The buffers of an answer.Builder.
		cmp.Comparer(func(a, b seenEvents) bool { return a.replaying == b.replaying }), // The rest is refolded.
	}

	rapid.Check(t, func(t *rapid.T) {
		entries := rapid.SliceOfN(anyEntry, 10, 40).Draw(t, "before")
		folded := fold(entries)
		pieces, err := folded.Checkpoint()
		restored := Restore([]byte(strings.Join(pieces, "")))
		if err != nil || restored == nil {
			t.Fatal("it cannot be restored", err)
		}

		for _, entry := range rapid.SliceOfN(anyEntry, 5, 20).Draw(t, "after") {
			if diff := cmp.Diff(folded, restored, same); diff != "" {
				t.Fatal(diff)
			}
			if restored.NeedsHashes(entry.Operation) {
				restored.RestoreHashes(fold(entries))
			}

			if want, got := add(folded, entry), add(restored, entry); got != want {
				t.Fatalf("reported %s, not %s", got, want)
			}

			entries = append(entries, entry)
		}
	})
}

func TestACloneAndItsOriginalGoOnApart(t *testing.T) {
	same := cmp.Options{
		cmp.Exporter(func(reflect.Type) bool { return true }),
		cmpopts.EquateEmpty(),
		cmpopts.IgnoreTypes(strings.Builder{}),
		cmpopts.IgnoreUnexported(protocol.Event{}),
		cmpopts.IgnoreFields(Timeline{}, "news"),
		cmpopts.IgnoreTypes(new(strings.Builder)), // The buffers of an answer.Builder.
	}

	rapid.Check(t, func(t *rapid.T) {
		before := rapid.SliceOfN(anyEntry, 0, 30).Draw(t, "before")
		forOriginal := rapid.SliceOfN(anyEntry, 15, 15).Draw(t, "for the original")
		forClone := rapid.SliceOfN(anyEntry, 15, 15).Draw(t, "for the clone")

		original := fold(before)
		clone := original.Clone()
		for i := range forOriginal {
			add(original, forOriginal[i])
			add(clone, forClone[i])
		}

		if diff := cmp.Diff(fold(slices.Concat(before, forOriginal)), original, same); diff != "" {
			t.Fatal("the original:", diff)
		}
		if diff := cmp.Diff(fold(slices.Concat(before, forClone)), clone, same); diff != "" {
			t.Fatal("the clone:", diff)
		}
	})
}

func TestAHoleAtBothEndsDoesNotLookLikeWork(t *testing.T) {
	working := Entry{Kind: Received, Operation: protocol.Stream, Raw: `{"result":` + agenttest.Task("WORKING") + `}`}
	if state := fold([]Entry{{Kind: Gap}, working, {Kind: Gap}}).State(false); state != Interrupted {
		t.Errorf("it is %s", state)
	}
}
