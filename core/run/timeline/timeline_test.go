package timeline_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

// A plain model of rows and artifacts must agree with the compact one, for any interleaving.
func TestAnyInterleavingOfChunksAndStatuses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var folded timeline.Timeline
		var decoder protocol.Decoder
		folded.Add(timeline.Entry{Kind: timeline.Sent, Operation: protocol.Stream}, new(protocol.Event))
		rows := []int{0}
		texts := map[string]string{}
		chunks := map[string][]int{}
		for index := range rapid.IntRange(1, 40).Draw(t, "frames") {
			index++
			id := rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "artifact")
			text := fmt.Sprint(index, ":", rapid.String().Draw(t, "text")) // None is a copy of another.
			appended := rapid.IntRange(0, 4).Draw(t, "append") > 0
			result := agenttest.Status("WORKING", "")
			if id != "" {
				result = agenttest.Artifact(id, agenttest.TextParts(text), appended)
			}

			if id == "" || !appended || chunks[id] == nil {
				rows = append(rows, index)
				texts[id] = ""
				chunks[id] = nil
			}

			texts[id] += text
			chunks[id] = append(chunks[id], index)
			entry := timeline.Entry{Kind: timeline.Received, Operation: protocol.Stream, Raw: `{"result":` + result + `}`}
			event := timeline.Decode(&decoder, entry)
			folded.Add(entry, &event)
			if state := folded.State(false); state != timeline.Interrupted {
				t.Fatalf("cut here, the run would be %s", state)
			}
		}

		for row, entry := range rows {
			found, begins := folded.RowOfEntry(entry)
			if folded.Rows != len(rows) || folded.EntryOfRow(row) != entry || found != row || !begins {
				t.Fatalf("row %d of %d is not entry %d", row, folded.Rows, entry)
			}
		}

		for _, result := range folded.Answer().Results {
			entries := make([]int, result.Chunks)
			for chunk := range entries {
				entries[chunk] = folded.EntryOfChunk(result.Entry, chunk)
			}

			if result.Parts[0].Content != texts[result.Title] || !slices.Equal(entries, chunks[result.Title]) {
				t.Fatalf("%s is %q from %v", result.Title, result.Parts[0].Content, entries)
			}
		}
	})
}

// listener gets only what Add reports as new, and builds the texts as the specification says to.
type listener struct {
	timeline.Timeline
	texts    map[string]string
	statuses []string
	replaced int
}

func (l *listener) add(kind timeline.Kind, operation protocol.Operation, result string) {
	entry := timeline.Entry{Kind: kind, Operation: operation, Raw: `{"result":` + result + `}`}
	event := timeline.Decode(new(protocol.Decoder), entry)

	for _, update := range timeline.EventsOf(l.Add(entry, &event)) {
		if text := update.Status.Message.Text(); text != "" {
			l.statuses = append(l.statuses, text)
		}

		for _, artifact := range update.Artifacts {
			if _, known := l.texts[artifact.ID]; known && !update.Append {
				l.replaced++
			}
			for _, part := range artifact.Parts {
				l.texts[artifact.ID] += part.Content
			}
		}
	}
}

// However a stream is cut, and whether the agent then sends the task, replays the stream or does both,
// the text comes out once and whole.
func TestNothingIsToldTwiceAfterAGap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stream, snapshots []string
		texts := map[string]string{}
		for i := range rapid.IntRange(1, 25).Draw(t, "events") {
			id := rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "artifact")
			word := rapid.SampledFrom([]string{"ha", "h", "é "}).Draw(t, "word")
			if id == "" {
				stream = append(stream, agenttest.Status("WORKING", agenttest.TextParts(fmt.Sprint("step ", i))))
			} else {
				stream = append(stream, agenttest.Artifact(id, agenttest.TextParts(word), texts[id] != ""))
				texts[id] += word
			}

			var artifacts []string
			for _, id := range slices.Sorted(maps.Keys(texts)) {
				artifact := `{"artifactId":"` + id + `","name":"` + id + `","parts":` + agenttest.TextParts(texts[id]) + `}`
				artifacts = append(artifacts, artifact)
			}

			list := strings.Join(artifacts, ",")
			snapshots = append(snapshots, `{"task":{"id":"t1","status":{"state":"working"},"artifacts":[`+list+`]}}`)
		}

		l := listener{texts: map[string]string{}}
		operation := protocol.Stream
		l.add(timeline.Sent, operation, "{}")
		l.add(timeline.Received, operation, agenttest.Task("SUBMITTED"))

		for at, from := 0, 0; ; operation = protocol.Subscribe {
			at = rapid.IntRange(max(at, 1), len(stream)).Draw(t, "cut")
			for _, result := range stream[from:at] {
				l.add(timeline.Received, operation, result)
			}

			if at == len(stream) {
				break
			}

			l.add(timeline.Gap, operation, "{}")
			l.add(timeline.Sent, protocol.Subscribe, "{}")
			at = rapid.IntRange(at, len(stream)).Draw(t, "back")
			from = 0
			way := rapid.SampledFrom([]string{"task", "replay", "both"}).Draw(t, "way")
			if way != "replay" {
				l.add(timeline.Received, protocol.Subscribe, snapshots[at-1])
			}
			if way == "task" {
				from = at
			}
		}

		distinct := slices.Compact(slices.Sorted(slices.Values(l.statuses)))
		if !maps.Equal(l.texts, texts) || l.replaced > 0 || len(l.Findings) > 0 || len(distinct) != len(l.statuses) {
			t.Fatalf("told %v and %q, not %v; %d replaced, %v", l.texts, l.statuses, texts, l.replaced, l.Findings)
		}

		for _, result := range l.Answer().Results {
			if len(result.Parts) != 1 || result.Parts[0].Content != texts[result.Title] || len(l.Artifacts()) != len(texts) {
				t.Fatalf("%s is %v", result.Title, result.Parts)
			}
		}
	})
}
