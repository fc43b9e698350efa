package timeline

import (
	"bytes"
	"encoding/gob"
	"maps"
	"slices"
	"strings"
	"time"

	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// foldVersion must change with the fold, so that a checkpoint of an older one is not used.
const foldVersion = 2

// checkpoint is a timeline with its fields in the open, and places instead of shared pointers.
type checkpoint struct {
	Version          int
	Totals           Totals
	Findings         []Finding
	Asked, Continues string
	Flags            [10]bool
	TurnEvents       int
	Whole            *protocol.Event
	Rows             rowIndex

	Outputs          []savedOutput
	Current, Unnamed []int
	ByID             map[string]int
	Grown            map[int]int
	LastWords        Result

	Exchanges []savedExchange
	Latest    map[protocol.Operation]int
}

type savedOutput struct {
	Result        Result
	Artifact      protocol.Artifact
	Chunks        rowIndex
	Joined, Ended bool
	Heard, ToCome []protocol.Part
	// Lengths are those of the result's parts, whose contents follow the checkpoint.
	Lengths []int
}

type savedExchange struct {
	Exchange traffic.Exchange
	Request  int
	At       time.Duration
	Frames   rowIndex
	Bytes    int64
}

func (t *Timeline) flags() [10]*bool {
	return [...]*bool{&t.Hasty, &t.open, &t.isConsole, &t.lost, &t.awaiting, &t.answered, &t.guessed, &t.seen.replaying, &t.results.finalWords, &t.results.joined}
}

// Checkpoint returns pieces that together are all that Restore needs to stand in for the fold. The results'
// contents are pieces of their own, so that they are not copied.
func (t *Timeline) Checkpoint() ([]string, error) {
	r := &t.results
	pieces := []string{""}
	c := checkpoint{
		Version: foldVersion, Totals: t.Totals, Findings: t.Findings, Asked: t.Asked, Continues: t.continues, TurnEvents: t.turnEvents, Whole: t.whole,
		Rows: t.rows, Unnamed: r.unnamed, ByID: r.byID, LastWords: r.lastWords, Grown: map[int]int{}, Latest: map[protocol.Operation]int{},
	}

	if t.Fault != nil {
		c.Totals.Fault = new(*t.Fault).Because(nil)
	}

	for i, flag := range t.flags() {
		c.Flags[i] = *flag
	}

	places := map[*output]int{}
	placeOf := func(o *output) int {
		if _, saved := places[o]; !saved {
			saving := savedOutput{o.snapshot(), o.artifact, o.chunks, o.joined, o.ended, o.replay.heard, o.replay.toCome, nil}
			for i, part := range o.Parts {
				pieces = append(pieces, part.Content)
				saving.Lengths = append(saving.Lengths, len(part.Content))
				saving.Result.Parts[i].Content = ""
			}

			places[o] = len(c.Outputs)
			c.Outputs = append(c.Outputs, saving)
		}

		return places[o]
	}

	for _, o := range r.outputs {
		c.Current = append(c.Current, placeOf(o))
	}

	for entry, o := range r.grown {
		c.Grown[entry] = placeOf(o)
	}

	for i, e := range t.exchanges.all {
		c.Exchanges = append(c.Exchanges, savedExchange{e.Exchange, e.Request, e.At, e.frames, e.bytes})
		if operation := slices.Index(t.exchanges.latest[:], e); operation >= 0 {
			c.Latest[protocol.Operation(operation)] = i
		}
	}

	var data strings.Builder
	err := gob.NewEncoder(&data).Encode(c)
	pieces[0] = data.String()
	return pieces, err
}

// Restore makes the timeline that a checkpoint was taken of, which has forgotten what it has seen. It is nil
// if the checkpoint cannot be used.
func Restore(data []byte) *Timeline {
	var c checkpoint
	rest := bytes.NewBuffer(data)
	if len(data) == 0 || gob.NewDecoder(rest).Decode(&c) != nil || c.Version != foldVersion {
		return nil
	}

	t := &Timeline{Totals: c.Totals, Findings: c.Findings, Asked: c.Asked, continues: c.Continues, turnEvents: c.TurnEvents, whole: c.Whole, rows: c.Rows}
	t.results = results{byID: map[string]int{}, grown: map[int]*output{}, unnamed: c.Unnamed, lastWords: c.LastWords}
	maps.Copy(t.results.byID, c.ByID)

	for i, flag := range t.flags() {
		*flag = c.Flags[i]
	}

	outputs := make([]output, len(c.Outputs))
	for i, o := range c.Outputs {
		for part, length := range o.Lengths {
			o.Result.Parts[part].Content = string(rest.Next(length))
		}
		outputs[i] = output{Result: o.Result, artifact: o.Artifact, chunks: o.Chunks, joined: o.Joined, ended: o.Ended, replay: replay{o.Heard, o.ToCome}}
	}

	for _, place := range c.Current {
		t.results.outputs = append(t.results.outputs, &outputs[place])
	}

	for entry, place := range c.Grown {
		t.results.grown[entry] = &outputs[place]
	}

	for _, e := range c.Exchanges {
		t.exchanges.all = append(t.exchanges.all, &Exchange{e.Exchange, e.Request, e.At, e.Frames, e.Bytes})
	}

	for operation, place := range c.Latest {
		t.exchanges.latest[operation] = t.exchanges.all[place]
	}

	t.seen.forgot = true
	return t
}
