package timeline_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/agenttest"
	"a2adesk/core/protocol"
	"a2adesk/core/timeline"
)

func TestARefusedCancelIsNotARefusedTurn(t *testing.T) {
	var folded timeline.Timeline
	for _, operation := range []protocol.Operation{protocol.CancelTask, protocol.GetTask} {
		entry := timeline.Entry{Kind: timeline.Received, Operation: operation, Raw: `{"error":{"code":-32002,"message":"no"}}`}
		event := timeline.Decode(new(protocol.Decoder), entry)
		if folded.Add(entry, &event); folded.Refused() != (operation == protocol.GetTask) || folded.Fault == nil {
			t.Errorf("after %s: refused is %t, with %v", operation, folded.Refused(), folded.Fault)
		}
	}
}

// A plain model of rows and artifacts must agree with the compact one, for any interleaving.
func TestAnyInterleavingOfChunksAndStatuses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var folded timeline.Timeline
		var decoder protocol.Decoder
		var rows []int
		texts, chunks := map[string]string{}, map[string][]int{}
		for index := range rapid.IntRange(1, 40).Draw(t, "frames") {
			id, text := rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "artifact"), rapid.String().Draw(t, "text")
			appended, result := rapid.IntRange(0, 4).Draw(t, "append") > 0, agenttest.Status("WORKING", "")
			if id != "" {
				result = agenttest.Artifact(id, agenttest.Text(text), appended)
			}
			if id == "" || !appended || chunks[id] == nil {
				rows, texts[id], chunks[id] = append(rows, index), "", nil
			}
			texts[id], chunks[id] = texts[id]+text, append(chunks[id], index)
			entry := timeline.Entry{Kind: timeline.Received, Operation: protocol.Stream, Raw: `{"result":` + result + `}`}
			event := timeline.Decode(&decoder, entry)
			folded.Add(entry, &event)
			if state := folded.State(false); state != timeline.Interrupted {
				t.Fatalf("cut here, the run would be %s", state)
			}
		}
		for row, entry := range rows {
			if folded.Rows != len(rows) || folded.EntryOfRow(row) != entry || folded.RowOfEntry(entry) != row {
				t.Fatalf("row %d of %d is not entry %d", row, folded.Rows, entry)
			}
		}
		for _, result := range folded.Results(2) {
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
