package answer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	a "a2adesk/core/testkit/agenttest"
)

var texts = []string{
	"It is 4 degrees in Oslo, and it will be 42 in Lisbon. No, no, no: I'm joking.",
	"# Your trip\n\n| City | Price |\n| --- | --- |\n| São Paulo | **€610.00** |\n\n- Book it\n- Or don't\n",
	"Run this:\n\n```go\nfmt.Println(\"Hello\")\nos.Exit(0)\n```\nThat is all.",
	"今天里斯本天气很好，最高气温二十一度。明天会下雨。",
	`{"city": "Oslo", "temps": [4, 4, 10], "note": "Bring a coat"}`,
	"Sorry... the U.S. office is closed. Booking opens at 9:00 on Monday!",
	"ha ha ha ha, very very funny",
	"42 euros",
}

var reports = []string{"Looking up the weather", "Generating response...", "Thinking…", "Step 1 of 3", "Found 3 flights."}

// tokensOf cuts a text as a model's tokenizer does: before or after each space, and anywhere in a word.
func tokensOf(t *rapid.T, text string) []string {
	spaceLeads := rapid.Bool().Draw(t, "a space leads its word")

	var tokens []string
	start := 0
	for i, r := range text {
		atSpace := i > 0 && ((spaceLeads && r == ' ') || (!spaceLeads && text[i-1] == ' '))
		if atSpace || (i > start && (i-start > 8 || rapid.IntRange(0, 3).Draw(t, "cut") == 0)) {
			tokens = append(tokens, text[start:i])
			start = i
		}
	}

	return append(tokens, text[start:])
}

func TestTokensGiveTheirTextOnceHoweverTheyCome(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(texts).Draw(t, "text")
		tokens := tokensOf(t, text)
		progress := rapid.SliceOfNDistinct(rapid.SampledFrom(reports), 0, 2, rapid.ID).Draw(t, "progress")

		var pieces []string
		closings := []string{
			completed,
			a.Status("COMPLETED", a.TextParts(text)),
			a.TaskWithArtifact("COMPLETED", text),
		}

		switch rapid.SampledFrom([]string{"chunks", "statuses", "messages"}).Draw(t, "as") {
		case "chunks":
			pieces = a.Chunks(tokens...)
			if rapid.Bool().Draw(t, "copy") {
				pieces = append(pieces, a.Artifact("a", a.TextParts(text), false))
			}
		case "statuses":
			progress = slices.DeleteFunc(progress, func(report string) bool { return !strings.Contains(report, "ing") })
			pieces = a.Tokens(tokens...)
			if rapid.Bool().Draw(t, "copy") {
				pieces = append(pieces, working(a.Text(text)))
			}
		default:
			pieces = messages(tokens...)
		}

		f := stream(slices.Concat(a.Tokens(progress...), pieces, then(rapid.SampledFrom(closings).Draw(t, "closing")))...)

		if said := f.Answer(); said.Plain() != text || len(said.Results) != 1 {
			t.Fatalf("%q gives %q", tokens, describe(said))
		}
		if want := strings.Join(append(progress, text), "\n"); f.told.String() != want {
			t.Fatalf("a reader of %q is told %q", tokens, f.told.String())
		}
		if want := len(progress) + 3; f.Rows != want {
			t.Fatalf("%q has %d rows, not %d", tokens, f.Rows, want)
		}
	})
}

// storedTask returns a task as a server keeps it after some tokens: the last is its status, and the others its history.
func storedTask(tokens []string, isComplete bool) string {
	var history []string
	for _, token := range tokens {
		history = append(history, a.TextParts(token))
	}

	if isComplete {
		return a.WithHistory(a.Task("COMPLETED"), history...)
	}

	last := len(tokens) - 1
	return a.WithHistory(a.AsTask(a.Remark(tokens[last], fmt.Sprint("token-", last), "")), history[:last]...)
}

func TestTheHistoryMakesUpForTokensThatWereMissed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(texts).Draw(t, "text")
		tokens := tokensOf(t, text)
		updates := a.Tokens(tokens...)

		at := rapid.IntRange(1, len(tokens)).Draw(t, "streamed")
		f := stream(append(then(submitted), updates[:at]...)...)

		for at < len(tokens) {
			f.add(timeline.Gap, protocol.Stream, timeline.EncodeRaw(fault.New(fault.Interrupted, "cut")))
			at = rapid.IntRange(at+1, len(tokens)).Draw(t, "missed")
			next := rapid.IntRange(at, len(tokens)).Draw(t, "heard")

			switch rapid.SampledFrom([]string{"poll", "task, then events", "events"}).Draw(t, "found by") {
			case "poll":
				f.read(protocol.GetTask, storedTask(tokens[:at], false))
			case "task, then events":
				f.read(protocol.Subscribe, append(then(storedTask(tokens[:at], false)), updates[at:next]...)...)
				at = next
			default:
				f.read(protocol.Subscribe, updates[at:next]...)
				at = next
			}
		}

		f.read(protocol.GetTask, storedTask(tokens, true))

		if said := f.closed().Answer(); said.Plain() != text || len(f.Findings) > 0 {
			t.Fatalf("%q gives %q, with the findings %v", tokens, describe(said), f.Findings)
		}
	})
}
