package timeline_test

import (
	"slices"
	"strings"
	"testing"

	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

// exchange is the frames that came by one operation.
type exchange struct {
	operation protocol.Operation
	frames    []string
}

func via(operation protocol.Operation) func(...string) exchange {
	return func(frames ...string) exchange { return exchange{operation, frames} }
}

var (
	streamed   = via(protocol.Stream)
	answered   = via(protocol.Send)
	subscribed = via(protocol.Subscribe)
	polled     = via(protocol.GetTask)
	pushed     = via(protocol.Webhook)

	working   = agenttest.Task("WORKING")
	completed = agenttest.Status("COMPLETED", "")
)

func start(text string) string { return agenttest.Artifact("a", agenttest.TextParts(text), false) }
func more(text string) string  { return agenttest.Artifact("a", agenttest.TextParts(text), true) }
func last(chunk string) string {
	return strings.Replace(chunk, `"append"`, `"lastChunk":true,"append"`, 1)
}
func bare(text string) string { return agenttest.Remark(text, "", "") }

func named(text, id string) string { return agenttest.Remark(text, id, "") }

func haAt(seconds string) string {
	return agenttest.Remark("ha", "", "2027-01-02T10:00:"+seconds+"Z")
}

// foldTurn returns the remarks that were told, the results, and whether they are unconfirmed.
func foldTurn(exchanges []exchange) (l *listener, summary string) {
	l = &listener{texts: map[string]string{}}
	for _, x := range exchanges {
		if x.operation == protocol.Subscribe {
			l.add(timeline.Gap, protocol.Stream, "{}")
		}
		if x.operation != protocol.Webhook {
			l.add(timeline.Sent, x.operation, "{}")
		}
		for _, frame := range x.frames {
			l.add(timeline.Received, x.operation, frame)
		}
	}
	l.Add(timeline.Entry{Kind: timeline.Closed, Operation: exchanges[0].operation}, new(protocol.Event))

	words := slices.Clone(l.statuses)
	for _, result := range l.Answer().Results {
		words = append(words, "["+answer.Summarise(result.Parts)+"]")
	}
	if slices.ContainsFunc(l.Findings, func(f timeline.Finding) bool { return f.Rule == "text-unconfirmed" }) {
		words = append(words, "unconfirmed")
	}

	return l, strings.Join(words, " ")
}

func TestEqualContentIsNotProofOfARepeat(t *testing.T) {
	sent := answered(working)
	stored := func(state, text string) exchange { return polled(agenttest.TaskWithArtifact(state, text)) }
	showing := func(update string) exchange { return polled(agenttest.AsTask(update)) }
	message := func(id string) string {
		return `{"message":{"messageId":"` + id + `","taskId":"t1","role":"ROLE_AGENT","parts":[{"text":"ha"}]}}`
	}
	data := func(json string) string { return agenttest.Status("WORKING", `[{"data":`+json+`}]`) }

	for name, c := range map[string]struct {
		exchanges []exchange
		want      string
	}{
		"equal pushed chunks": {
			[]exchange{sent, pushed(start("a"), more("b"), more("b"), completed)}, "[abb] unconfirmed",
		},
		"the stored copy wins": {
			[]exchange{sent, pushed(start("a"), more("b"), more("b"), completed), stored("COMPLETED", "ab")}, "[ab]",
		},
		"the stored copy of a task that asks wins": {
			[]exchange{
				sent, pushed(start("a"), more("b"), more("b"), agenttest.Status("INPUT_REQUIRED", "")),
				stored("INPUT_REQUIRED", "ab"),
			},
			"[ab]",
		},
		"a copy that lags confirms nothing": {
			[]exchange{sent, pushed(start("a"), more("b"), completed), stored("WORKING", "x")}, "[ab] unconfirmed",
		},
		"nor does one without artifacts": {
			[]exchange{sent, pushed(start("a"), more("b"), completed), polled(agenttest.Task("COMPLETED"))},
			"[ab] unconfirmed",
		},
		"a chunk after the finished task": {
			[]exchange{sent, pushed(start("a")), stored("COMPLETED", "ab"), pushed(more("b"))}, "[ab]",
		},
		"an equal chunk after the last": {
			[]exchange{sent, pushed(start("a"), more("b"), last(more("c")), more("b"), last(more("c")), completed)},
			"[abc] unconfirmed",
		},
		"every chunk is called the last": {
			[]exchange{sent, pushed(last(start("a")), last(more("b")), last(more("b")), completed)}, "[abb] unconfirmed",
		},
		"the first chunk is retried late": {
			[]exchange{sent, pushed(start("a"), more("b"), start("a"), more("c"), completed)}, "[abc] unconfirmed",
		},
		"all the chunks are pushed again": {
			[]exchange{sent, pushed(start("a"), more("b"), start("a"), more("b"), more("c"), completed)},
			"[abc] unconfirmed",
		},
		"a whole artifact is pushed twice": {
			[]exchange{sent, pushed(start("ab"), start("ab"), completed, completed)}, "[ab]",
		},
		"a pushed replacement is a prefix": {
			[]exchange{sent, pushed(start("10"), start("1"), completed)}, "[1]",
		},
		"a replacement after a cut is a prefix": {
			[]exchange{streamed(working, start("10")), subscribed(start("1"), completed)}, "[1] unconfirmed",
		},
		"an equal chunk after a cut": {
			[]exchange{streamed(working, start("ha")), subscribed(more("ha"), completed)}, "[haha] unconfirmed",
		},
		"the finished task omits what was polled": {
			[]exchange{sent, stored("WORKING", "a"), polled(agenttest.Task("COMPLETED"))}, "[a] unconfirmed",
		},

		"pushed remarks with ids": {
			[]exchange{sent, pushed(named("ha", "1"), named("ha", "2"), named("ha", "1"), completed)}, "ha ha [haha]",
		},
		"pushed remarks with nothing to identify them": {
			[]exchange{sent, pushed(bare("ha"), bare("ha"), completed)}, "ha ha [haha] unconfirmed",
		},
		"pushed remarks that share an id": {
			[]exchange{sent, pushed(named("do", "m"), named("not", "m"), named("not", "m"), completed)},
			"do not not [donotnot] unconfirmed",
		},
		"an id that proves too late to be shared": {
			[]exchange{sent, pushed(named("ha", "m"), named("ha", "m"), named("ho", "m"), completed)},
			"ha ho [haho] unconfirmed",
		},
		"pushed remarks in one second": {
			[]exchange{sent, pushed(haAt("01"), haAt("01"), completed)}, "ha ha [haha] unconfirmed",
		},
		"pushed remarks with precise times": {
			[]exchange{sent, pushed(haAt("01.001"), haAt("01.002"), haAt("01.002"), completed)},
			"ha ha [haha]",
		},
		"pushed remarks that differ only in data": {
			[]exchange{sent, pushed(data(`{"n":1}`), data(`{"n":2}`), completed)}, "[n: 2]",
		},
		"data whose keys are reordered": {
			[]exchange{sent, pushed(data(`{"a":1,"b":2}`), data(`{"b": 2, "a": 1}`), completed)}, "[a: 1, b: 2]",
		},
		"equal progress beside a sure result": {
			[]exchange{sent, pushed(bare("wait"), bare("wait"), start("a"), completed)}, "wait wait [a]",
		},
		"pushed messages": {
			[]exchange{sent, pushed(message("1"), message("2"), message("2"), completed)}, "[haha]",
		},

		"the same token after a cut": {
			[]exchange{streamed(working, bare("ha")), subscribed(bare("ha"), completed)}, "ha ha [haha] unconfirmed",
		},
		"an earlier token after a cut": {
			[]exchange{streamed(working, bare("do"), bare("not"), bare("pay")), subscribed(bare("not"), completed)},
			"do not pay not [donotpaynot] unconfirmed",
		},
		"a prefix by chance": {
			[]exchange{
				streamed(working, bare("do"), bare("not"), bare("pay")),
				subscribed(bare("do"), bare("not"), bare("ship"), completed),
			},
			"do not pay do not ship [donotpaydonotship] unconfirmed",
		},
		"a replay that goes on in the same words": {
			[]exchange{
				streamed(working, bare("do"), bare("not")),
				subscribed(bare("do"), bare("not"), bare("not"), bare("do"), completed),
			},
			"do not not do [donotnotdo] unconfirmed",
		},
		"a replay that its artifact proves": {
			[]exchange{
				streamed(working, start("a"), bare("ha")),
				subscribed(start("a"), bare("ha"), bare("ha"), completed),
			},
			"ha ha [a] [haha]",
		},
		"a replay that its ids prove": {
			[]exchange{streamed(working, named("ha", "1")), subscribed(named("ha", "1"), named("ha", "2"), completed)},
			"ha ha [haha]",
		},
		"a replay that brings what was missed too late": {
			[]exchange{
				streamed(working, named("a", "1")),
				subscribed(named("c", "3")),
				subscribed(named("a", "1"), named("b", "2"), named("c", "3"), completed),
			},
			"a c b [acb] unconfirmed",
		},

		"polled remarks with ids": {
			[]exchange{sent, showing(named("ha", "1")), showing(named("ha", "1")), showing(named("ha", "2"))}, "ha ha [haha]",
		},
		"a poll that lags behind another": {
			[]exchange{sent, showing(named("a", "1")), showing(named("b", "2")), showing(named("a", "1"))}, "a b [ab]",
		},
		"a poll that lags behind the stream": {
			[]exchange{streamed(working, named("a", "1"), named("b", "2")), showing(named("a", "1"))}, "a b [ab]",
		},
	} {
		if _, got := foldTurn(c.exchanges); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRemarksThatProveToBeNewGetTheirRows(t *testing.T) {
	l, _ := foldTurn([]exchange{
		streamed(bare("step 1"), bare("step 2"), bare("step 3")),
		subscribed(bare("step 1"), bare("step 4")),
	})

	var entries []int
	for row := range l.Rows {
		entries = append(entries, l.EntryOfRow(row))
	}

	// Entry 4 is the gap, and 5 the request to subscribe.
	if !slices.Equal(entries, []int{0, 1, 2, 3, 4, 6, 7}) {
		t.Errorf("the rows start at %v", entries)
	}
}
