package history

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff/lcs"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// Comparison is two runs side by side.
type Comparison struct {
	Runs   [2]run.Summary `json:"-"`
	Facts  []Fact         `json:"facts"`
	Input  Passages       `json:"input"`
	Result Passages       `json:"result"`
}

// Fact is one thing about both runs. Change words how a time differs, if it does by much.
type Fact struct {
	Name   string    `json:"name"`
	Values [2]string `json:"values"`
	Change string    `json:"change,omitempty"`
}

// Passage is some lines that both runs have, or that take each other's place.
type Passage struct {
	Lines   [2][]string `json:"lines"`
	Differs bool        `json:"differs"`
}

// Passages is all of two texts.
type Passages []Passage

// Differs reports whether the texts do.
func (p Passages) Differs() bool {
	return slices.ContainsFunc(p, func(p Passage) bool { return p.Differs })
}

// Compare reads two runs.
func (h *History) Compare(ids [2]run.ID) (c Comparison, err error) {
	var inputs, results [2][]string
	var firstEvents [2]time.Duration
	for side, id := range ids {
		r, err := h.runs.Open(id)
		if err != nil {
			return c, err
		}

		messages, err := r.Messages()
		if err != nil {
			return c, err
		}

		for _, message := range messages {
			inputs[side] = append(inputs[side], linesOf(message.Parts)...)
		}

		now := r.Snapshot()
		target := r.Setup.Target
		for _, result := range r.Results(math.MaxInt) {
			if now.Results > 1 && !strings.HasPrefix(result.ID, strings.TrimSuffix(result.Title, "…")) { // An id differs each time.
				results[side] = append(results[side], "["+result.Title+"]")
			}
			results[side] = append(results[side], linesOf(result.Parts)...)
		}

		if now.Fault != nil {
			results[side] = append(results[side], "Error: "+now.Fault.Message)
		}

		c.Runs[side], _ = h.runs.Get(id)
		firstEvents[side] = now.FirstEvent
		for i, fact := range [][2]string{
			{"Took", human.Duration(c.Runs[side].Latency())},
			{"First event", human.Duration(now.FirstEvent)},
			{"State", string(now.State)},
			{"Events", human.Number(now.Events) + ", " + human.Bytes(now.Bytes)},
			{"Agent", r.Setup.Agent},
			{"Skill", r.Setup.Skill},
			{"Sent by", target.Title() + ", " + string(r.Setup.Delivery)},
			{"Endpoint", target.URL},
		} {
			if side == 0 {
				c.Facts = append(c.Facts, Fact{Name: fact[0]})
			}
			c.Facts[i].Values[side] = human.Line(fact[1], 200)
		}
	}

	c.Facts[0].Change = change(c.Runs[0].Latency(), c.Runs[1].Latency())
	c.Facts[1].Change = change(firstEvents[0], firstEvents[1])
	c.Input = align(inputs)
	c.Result = align(results)
	return c, nil
}

func change(first, second time.Duration) string {
	switch ratio := second.Seconds() / first.Seconds(); {
	case first <= 0 || second <= 0 || (first-second).Abs() < 2*time.Millisecond:
	case ratio >= 1.1:
		return fmt.Sprintf("%.1f× slower", ratio)
	case ratio <= 1/1.1:
		return fmt.Sprintf("%.1f× faster", 1/ratio)
	}
	return ""
}

// linesOf sorts the keys of data, since their order means nothing and gRPC does not keep it.
func linesOf(parts []protocol.Part) (lines []string) {
	for _, part := range parts {
		text := part.Content
		if part.Kind == protocol.FilePart {
			text = fmt.Sprintf("%s (%s, SHA-256 %.6x…)", cmp.Or(part.Filename, "A file"), human.Bytes(int64(len(text))), sha256.Sum256([]byte(text)))
		} else if value, _ := jsondoc.Parse(text); value != nil && part.Kind == protocol.DataPart {
			text = sortedKeys(value).Indented()
		}

		lines = append(lines, strings.Split(strings.TrimRight(text, "\n"), "\n")...)
	}

	return lines
}

func sortedKeys(value *jsondoc.Value) *jsondoc.Value {
	value = value.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value { return sortedKeys(child) })
	if value.Kind() != jsondoc.Object {
		return value
	}
	return jsondoc.NewObject(slices.SortedStableFunc(slices.Values(value.Members()), func(a, b jsondoc.Member) int { return strings.Compare(a.Key, b.Key) })...)
}

func align(lines [2][]string) (passages Passages) {
	at := 0
	same := func(end int) {
		if end > at {
			passages = append(passages, Passage{Lines: [2][]string{lines[0][at:end], lines[0][at:end]}})
		}
	}

	for _, edit := range lcs.DiffLines(lines[0], lines[1]) {
		same(edit.Start)
		passages = append(passages, Passage{[2][]string{lines[0][edit.Start:edit.End], lines[1][edit.ReplStart:edit.ReplEnd]}, true})
		at = edit.End
	}

	same(len(lines[0]))
	return passages
}

// Brief returns the lines that both have, less the middle if there are many.
func (p Passage) Brief() []string {
	const around = 4
	lines := p.Lines[0]
	if hidden := len(lines) - 2*around; hidden > around {
		return slices.Concat(lines[:around], []string{"… " + human.Count(hidden, "line") + " the same …"}, lines[len(lines)-around:])
	}
	return lines
}
