package answer_test

import (
	"fmt"
	"strings"
	"time"

	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// fold feeds a run's entries to a timeline, a second apart, and keeps what a reader of its news is told.
type fold struct {
	timeline.Timeline
	// told has the content that was told, with a line for each text.
	told strings.Builder
}

// stream sends a message, and receives some 1.0 results in the stream that answers it.
func stream(results ...string) *fold {
	f := new(fold)
	f.send(`[{"text":"go"}]`)
	f.receive(protocol.Stream, results...)
	return f
}

func (f *fold) send(parts string) {
	f.add(timeline.Sent, protocol.Stream, `{"params":{"message":{"messageId":"u","taskId":"`+f.TaskID+`","parts":`+parts+`}}}`)
}

func (f *fold) receive(operation protocol.Operation, results ...string) {
	for _, result := range results {
		f.add(timeline.Received, operation, `{"result":`+result+`}`)
	}
}

// read gets the task, or subscribes to it.
func (f *fold) read(operation protocol.Operation, results ...string) {
	f.add(timeline.Sent, operation, "{}")
	f.receive(operation, results...)
}

func (f *fold) closed() *fold {
	f.add(timeline.Closed, protocol.Stream, "")
	return f
}

func (f *fold) add(kind timeline.Kind, operation protocol.Operation, raw string) {
	entry := timeline.Entry{At: time.Duration(f.Entries) * time.Second, Kind: kind, Operation: operation, Raw: raw}
	event := timeline.Decode(new(protocol.Decoder), entry)

	for _, news := range f.Add(entry, &event) {
		for i, part := range news.Unread {
			if framework.RoleOf(part) != framework.Content {
				continue
			}

			if f.told.Len() > 0 && (i > 0 || !news.Continues) {
				f.told.WriteString("\n")
			}
			f.told.WriteString(part.Content)
		}
	}
}

// describe puts all of an answer on one line.
func describe(a answer.Answer) string {
	var items []string
	for _, thought := range a.Thoughts {
		items = append(items, "thought: "+thought.Text)
	}
	for _, call := range a.Tools {
		items = append(items, fmt.Sprint(answer.SummariseCall(call.Call), " → ", call.Outcome(), " in ", call.Took))
	}
	for _, line := range a.Progress {
		items = append(items, "progress: "+line)
	}

	for _, result := range a.Results {
		label := "answer: "
		if result.IsNote {
			label = "note: "
		}

		for _, part := range result.Parts {
			items = append(items, label+part.Content)
		}
	}

	if a.Question != nil {
		items = append(items, "question: "+a.Line())
	}
	if a.Failure != "" {
		items = append(items, "failure: "+a.Failure)
	}

	return strings.Join(items, " | ")
}
