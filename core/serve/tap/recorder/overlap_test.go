package recorder_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/spec/protocol"
)

// listener is a stream that has been sent the task's events up to some point.
type listener struct {
	*call
	next int
}

// However streams and polls overlap, and whichever of them hang up, each word is in the answer once.
func TestOverlappingCallsDoubleNoWord(t *testing.T) {
	d := newDesk(t)

	var wanted []string
	var frameCounts [][]int
	hadHangUp := map[int]bool{}
	rapid.Check(t, func(rt *rapid.T) {
		id := fmt.Sprint("t", len(wanted))
		words := make([]string, rapid.IntRange(1, 12).Draw(rt, "words"))

		var events []string
		for i := range words {
			words[i] = fmt.Sprint("w", i, ".")
			events = append(events, chunk(id, words[i], i > 0))
		}
		events = append(events, status(id, "COMPLETED"))

		var calls []*call
		frames := map[*call]int{}
		begin := func(r request, first string) *call {
			c := d.begin(r).gets(first)
			calls = append(calls, c)
			frames[c] = 1
			return c
		}

		listeners := []*listener{{call: begin(message(protocol.Stream, "", "go"), task(id, "WORKING", ""))}}
		produced := 0

		for len(listeners) > 0 {
			index := rapid.IntRange(0, len(listeners)-1).Draw(rt, "listener")
			l := listeners[index]
			snapshot := task(id, "WORKING", strings.Join(words[:min(produced, len(words))], ""))

			// Only a stream that has caught up may go, or some words would be on no stream at all.
			mayGo := len(listeners) > 1 && l.next == produced

			switch action := rapid.IntRange(0, 7).Draw(rt, "action"); {
			case l.next == len(events):
				l.ends()
				listeners = append(listeners[:index], listeners[index+1:]...)
			case action == 0 && produced < len(events) && len(listeners) < 4:
				subscribe := about(protocol.Subscribe, id)
				subscribe.isREST = rapid.Bool().Draw(rt, "REST")
				listeners = append(listeners, &listener{call: begin(subscribe, snapshot), next: produced})
			case action == 1 && produced < len(events):
				begin(about(protocol.GetTask, id), snapshot).ends()
			case action == 2 && mayGo:
				l.fails(errHungUp)
				hadHangUp[len(wanted)] = true
				listeners = append(listeners[:index], listeners[index+1:]...)
			default:
				l.gets(events[l.next])
				l.next++
				frames[l.call]++
				produced = max(produced, l.next)
			}
		}

		var counts []int
		for _, c := range calls {
			counts = append(counts, frames[c])
		}
		wanted = append(wanted, "completed "+strings.Join(words, ""))
		frameCounts = append(frameCounts, counts)
	})

	all := d.stored()
	expect(t, "runs", len(all), len(wanted))

	for i, r := range all {
		var counts []int
		for _, record := range r.Traffic() {
			counts = append(counts, record.Frames)
		}

		// If the two streams had no event in common, nothing shows that none was lost between them.
		got := outcome(r)
		if hadHangUp[i] {
			got = strings.TrimSuffix(got, " text-unconfirmed")
		}

		expect(t, "outcome", got, wanted[i])
		expect(t, "frames of each call", fmt.Sprint(counts), fmt.Sprint(frameCounts[i]))
	}
}
