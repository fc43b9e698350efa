package taps

import (
	"slices"
	"sort"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/ui/desktop/view/chart"
)

// maxTracks is how many bars stand side by side on one lifeline. Further calls share the last track.
const maxTracks = 4

// callKey identifies a call across the readings of its trace.
type callKey struct {
	run  run.ID
	turn int
}

func keyOf(call *trace.Call) callKey { return callKey{run: call.Run, turn: call.Turn} }

// diagram is a trace laid out for drawing. It is made in the background, and does not change.
type diagram struct {
	*trace.Trace
	// arrows has each call's request and reply, in the order in which they happened.
	arrows []arrow
	// places has a place for each of the trace's calls.
	places []place
	// lanes has a lane for each of the trace's agents.
	lanes []lane

	// times names the slowest path, and gives the agents' own times.
	times string
	nodes []chart.Node
	edges []chart.Edge

	isOnSlowestPath map[*trace.Call]bool
	inferredLinks   int
	tracedLinks     int
	unlinkedCalls   int
}

// arrow is one row of the sequence diagram.
type arrow struct {
	call    int
	isReply bool
}

// place says where a call is in the sequence diagram.
type place struct {
	callerLane int
	agentLane  int
	track      int
	requestRow int
	// replyRow is past the last row while the call is open.
	replyRow int
}

// lane is one agent's lifeline, with what the agent did in the trace.
type lane struct {
	name string
	// tracks holds bars that do not overlap, from the top.
	tracks [maxTracks][]bar
	// calls are those that the agent received.
	calls   []int
	ownTime time.Duration
}

// bar is the rows in which an agent was at work on a call.
type bar struct {
	call     int
	firstRow int
	lastRow  int
}

func newDiagram(t *trace.Trace) *diagram {
	d := &diagram{Trace: t, places: make([]place, len(t.Calls)), isOnSlowestPath: map[*trace.Call]bool{}}
	for _, call := range t.SlowestPath {
		d.isOnSlowestPath[call] = true
	}

	d.assignLanes()
	d.orderArrows()
	d.stackBars()
	d.countLinks()
	d.times = d.describeTime()
	d.nodes, d.edges = d.graph()

	return d
}

func (d *diagram) assignLanes() {
	indexes := map[string]int{}
	laneOf := func(name string) int {
		if _, isKnown := indexes[name]; !isKnown {
			indexes[name] = len(d.lanes)
			d.lanes = append(d.lanes, lane{name: name})
		}

		return indexes[name]
	}

	for i, call := range d.Calls {
		place := &d.places[i]
		place.callerLane = laneOf(call.Caller)
		place.agentLane = laneOf(call.Agent)

		lane := &d.lanes[place.agentLane]
		lane.calls = append(lane.calls, i)
		lane.ownTime += call.OwnTime
	}
}

// orderArrows merges the requests, which are in order already, with the replies.
func (d *diagram) orderArrows() {
	var ended []int
	for i, call := range slices.Backward(d.Calls) { // Of two that end together, the inner one replies first.
		if !call.IsOpen {
			ended = append(ended, i)
		}
	}

	slices.SortStableFunc(ended, func(a, b int) int { return endOf(d.Calls[a]).Compare(endOf(d.Calls[b])) })

	rowCount := len(d.Calls) + len(ended)
	d.arrows = make([]arrow, 0, rowCount)

	for next := 0; len(d.arrows) < rowCount; {
		isReplyDue := len(ended) > 0 && ended[0] < next
		if isReplyDue && (next == len(d.Calls) || !endOf(d.Calls[ended[0]]).After(d.Calls[next].Start)) {
			d.places[ended[0]].replyRow = len(d.arrows)
			d.arrows = append(d.arrows, arrow{call: ended[0], isReply: true})
			ended = ended[1:]

			continue
		}

		d.places[next].requestRow = len(d.arrows)
		d.places[next].replyRow = rowCount
		d.arrows = append(d.arrows, arrow{call: next})
		next++
	}
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// stackBars puts each call's bar on the first track that is free. If none is, the last one shows as much of the bar
// as outlasts the others.
func (d *diagram) stackBars() {
	for i := range d.places {
		place := &d.places[i]
		tracks := &d.lanes[place.agentLane].tracks

		for place.track < maxTracks-1 && lastRowOf(tracks[place.track]) >= place.requestRow {
			place.track++
		}

		taken := lastRowOf(tracks[place.track])
		if taken < place.replyRow {
			added := bar{call: i, firstRow: max(place.requestRow, taken), lastRow: place.replyRow}
			tracks[place.track] = append(tracks[place.track], added)
		}
	}
}

func lastRowOf(track []bar) int {
	if len(track) == 0 {
		return -1
	}
	return track[len(track)-1].lastRow
}

func (d *diagram) countLinks() {
	for _, call := range d.Calls {
		if call.LinkedBy == trace.ByTraceparent {
			d.tracedLinks++
		}

		switch {
		case isInferred(call):
			d.inferredLinks++
		case call.IsAmbiguous:
			d.unlinkedCalls++
		}
	}
}

// indexOf returns -1 if the trace has no such call.
func (d *diagram) indexOf(key callKey) int {
	return slices.IndexFunc(d.Calls, func(call *trace.Call) bool { return keyOf(call) == key })
}

// barsIn returns the bars of a track that touch a range of rows.
func barsIn(track []bar, firstRow, lastRow int) []bar {
	start := sort.Search(len(track), func(i int) bool { return track[i].lastRow >= firstRow })
	end := sort.Search(len(track), func(i int) bool { return track[i].firstRow > lastRow })

	return track[start:max(start, end)]
}

// busyTracks returns how many tracks wide a lane's bars are at a row.
func (l *lane) busyTracks(row int) int {
	for track := maxTracks; track > 0; track-- {
		if len(barsIn(l.tracks[track-1], row, row)) > 0 {
			return track
		}
	}

	return 0
}
