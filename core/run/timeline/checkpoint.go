package timeline

import (
	"bytes"
	"encoding/gob"
	"maps"
	"slices"
	"strings"
	"time"

	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// FoldVersion must be raised whenever the fold changes, so that what an older fold stored is rebuilt.
const FoldVersion = 7

// checkpoint is the stored form of a timeline, with exported fields, and indexes in place of shared
// pointers. Gob matches fields by name, so renaming one here, or in any type that this one holds,
// also needs a new FoldVersion.
type checkpoint struct {
	Version    int
	Totals     Totals
	Findings   []Finding
	Asked      string
	Continues  string
	Flags      [flagCount]bool
	TurnEvents int
	Whole      *protocol.Event // Timeline.outcome.
	Rows       rowIndex
	Doubt      doubt

	Outputs []savedOutput
	Current []int // results.outputs, as indexes into Outputs.
	Unnamed []int
	ByID    map[string]int
	Grown   map[int]int // results.chunked, as indexes into Outputs.
	Said    *answer.Builder
	Turns   turns
	Spans   []Span

	Exchanges []savedExchange
	Latest    map[protocol.Operation]int // exchanges.latest, as indexes into Exchanges.
}

type savedOutput struct {
	Result      answer.Result
	Artifact    protocol.Artifact
	Chunks      rowIndex
	Joined      bool
	Ended       bool
	IsDraft     bool
	Final       bool
	Doubt       doubt
	Heard       []protocol.Part // replay.received.
	ToCome      []protocol.Part // replay.remaining.
	StartLength int
	// Lengths holds the length of each of the result's parts. Their contents follow the checkpoint.
	Lengths []int
}

type savedExchange struct {
	Exchange traffic.Exchange
	Request  int
	At       time.Duration
	Frames   rowIndex
	Bytes    int64

	Operation protocol.Operation
	Lane      uint16
}

const flagCount = 14

// flags lists the timeline's bools. They are stored by position, so the order must not change.
func (t *Timeline) flags() [flagCount]*bool {
	return [...]*bool{
		&t.ReturnImmediately,
		&t.turnOpen,
		&t.isConsole,
		&t.inGap,
		&t.awaitingAgent,
		&t.repliedWithMessage,
		&t.questionGuessed,
		&t.seen.replaying,
		&t.awaitsStreamEnd,
		&t.results.joined,
		&t.hasStoredAnswer,
		&t.copyLags,
		&t.hasReadHistory,
		&t.saidFinal,
	}
}

// Checkpoint encodes the timeline as pieces, whose concatenation Restore reads. The content of each
// result's part is a piece of its own, so that it is not copied.
func (t *Timeline) Checkpoint() ([]string, error) {
	c := checkpoint{
		Version:    FoldVersion,
		Totals:     t.Totals,
		Findings:   t.Findings,
		Asked:      t.AnsweredQuestion,
		Continues:  t.continuedTaskID,
		TurnEvents: t.turnEvents,
		Whole:      t.outcome,
		Rows:       t.rows,
		Doubt:      t.doubt,
		Said:       &t.said,
		Turns:      t.turns,
		Spans:      t.spans,
	}
	if t.Fault != nil {
		withoutCause := *t.Fault
		withoutCause.Cause = nil
		c.Totals.Fault = &withoutCause
	}
	for i, flag := range t.flags() {
		c.Flags[i] = *flag
	}

	contents := c.saveResults(&t.results)
	c.saveExchanges(&t.exchanges)

	var encoded strings.Builder
	err := gob.NewEncoder(&encoded).Encode(c)
	return slices.Insert(contents, 0, encoded.String()), err
}

// saveResults saves the results without the contents of their parts, and returns those contents.
func (c *checkpoint) saveResults(r *results) (contents []string) {
	c.Unnamed = r.unnamed
	c.ByID = r.byID
	c.Grown = map[int]int{}

	indexes := map[*output]int{}
	saveOnce := func(o *output) int {
		if index, saved := indexes[o]; saved {
			return index
		}

		for _, part := range o.Parts {
			contents = append(contents, part.Content)
		}
		indexes[o] = len(c.Outputs)
		c.Outputs = append(c.Outputs, newSavedOutput(o))
		return indexes[o]
	}

	for _, o := range r.outputs {
		c.Current = append(c.Current, saveOnce(o))
	}
	for entry, o := range r.chunked {
		c.Grown[entry] = saveOnce(o)
	}

	return contents
}

func newSavedOutput(o *output) savedOutput {
	saved := savedOutput{
		Result:      o.snapshot(),
		Artifact:    o.artifact,
		Chunks:      o.chunks,
		Joined:      o.joined,
		Ended:       o.ended,
		IsDraft:     o.isDraft,
		Final:       o.final,
		Doubt:       o.doubt,
		Heard:       o.replay.received,
		ToCome:      o.replay.remaining,
		StartLength: o.replay.startLength,
	}
	for i, part := range o.Parts {
		saved.Lengths = append(saved.Lengths, len(part.Content))
		saved.Result.Parts[i].Content = ""
	}
	return saved
}

func (c *checkpoint) saveExchanges(x *exchanges) {
	c.Latest = map[protocol.Operation]int{}
	for i, exchange := range x.all {
		c.Exchanges = append(c.Exchanges, savedExchange{
			Exchange: exchange.Exchange,
			Request:  exchange.Request,
			At:       exchange.At,
			Frames:   exchange.frames,
			Bytes:    exchange.bytes,

			Operation: exchange.operation,
			Lane:      exchange.lane,
		})
		if operation := slices.Index(x.latest[:], exchange); operation >= 0 {
			c.Latest[protocol.Operation(operation)] = i
		}
	}
}

// Restore rebuilds a timeline from a checkpoint, without the hashes of the statuses that it had seen.
// It returns nil if the checkpoint cannot be used.
func Restore(data []byte) *Timeline {
	if len(data) == 0 {
		return nil
	}

	c := checkpoint{Said: new(answer.Builder)}
	buffer := bytes.NewBuffer(data)
	if err := gob.NewDecoder(buffer).Decode(&c); err != nil || c.Version != FoldVersion {
		return nil
	}

	t := &Timeline{
		Totals:           c.Totals,
		Findings:         c.Findings,
		AnsweredQuestion: c.Asked,
		rows:             c.Rows,
		results:          c.restoreResults(buffer),
		said:             c.Said.Clone(),
		turns:            c.Turns,
		spans:            c.Spans,
		exchanges:        c.restoreExchanges(),
		seen:             seenEvents{incomplete: true},
		outcome:          c.Whole,
		doubt:            c.Doubt,
		continuedTaskID:  c.Continues,
		turnEvents:       c.TurnEvents,
	}
	for i, flag := range t.flags() {
		*flag = c.Flags[i]
	}

	return t
}

// restoreResults rebuilds the results, reading the contents of their parts from a buffer.
func (c *checkpoint) restoreResults(contents *bytes.Buffer) results {
	outputs := make([]output, len(c.Outputs))
	for i, saved := range c.Outputs {
		for part, length := range saved.Lengths {
			saved.Result.Parts[part].Content = string(contents.Next(length))
		}
		outputs[i] = output{
			Result:   saved.Result,
			artifact: saved.Artifact,
			chunks:   saved.Chunks,
			joined:   saved.Joined,
			ended:    saved.Ended,
			isDraft:  saved.IsDraft,
			final:    saved.Final,
			doubt:    saved.Doubt,
			replay:   replay{received: saved.Heard, remaining: saved.ToCome, startLength: saved.StartLength},
		}
	}

	r := results{
		byID:    map[string]int{},
		unnamed: c.Unnamed,
		chunked: map[int]*output{},
	}
	maps.Copy(r.byID, c.ByID)
	for _, index := range c.Current {
		r.outputs = append(r.outputs, &outputs[index])
	}
	for entry, index := range c.Grown {
		r.chunked[entry] = &outputs[index]
	}

	return r
}

func (c *checkpoint) restoreExchanges() exchanges {
	var x exchanges
	for _, saved := range c.Exchanges {
		x.all = append(x.all, &Exchange{
			Exchange: saved.Exchange,
			Request:  saved.Request,
			At:       saved.At,
			frames:   saved.Frames,
			bytes:    saved.Bytes,

			operation: saved.Operation,
			lane:      saved.Lane,
		})
	}
	for operation, index := range c.Latest {
		x.latest[operation] = x.all[index]
	}
	return x
}
