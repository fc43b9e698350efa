package history

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// Comparison is two runs side by side. Its arrays have one element for each run.
type Comparison struct {
	Runs   [2]run.Summary `json:"-"`
	Facts  []Fact         `json:"facts"`
	Input  Passages       `json:"input"`
	Result Passages       `json:"result"`
}

// Fact is one property of both runs.
type Fact struct {
	Name   string    `json:"name"`
	Values [2]string `json:"values"`
	// Change describes how a duration differs, if it differs by much.
	Change string `json:"change,omitempty"`
}

// Passage is a range of lines that both runs share, or in which they differ.
type Passage struct {
	Lines   [2][]string `json:"lines"`
	Differs bool        `json:"differs"`
	// Words covers both sides word by word. It is nil unless they differ, and have enough in common.
	Words []Words `json:"words,omitempty"`
}

// Abridged returns the shared lines, with the middle left out if there are many.
func (p Passage) Abridged() []string {
	const keptAtEachEnd = 4

	lines := p.Lines[0]
	hidden := len(lines) - 2*keptAtEachEnd
	if hidden <= keptAtEachEnd {
		return lines
	}

	head := lines[:keptAtEachEnd]
	tail := lines[len(lines)-keptAtEachEnd:]
	marker := "… " + human.Count(hidden, "line") + " the same …"
	return slices.Concat(head, []string{marker}, tail)
}

// Passages is a line diff that covers two texts completely.
type Passages []Passage

// Differs reports whether the texts differ.
func (p Passages) Differs() bool {
	return slices.ContainsFunc(p, func(passage Passage) bool { return passage.Differs })
}

// comparedRun is what a comparison needs of one run.
type comparedRun struct {
	summary  run.Summary
	snapshot run.Snapshot
	setup    run.Setup
	said     answer.Answer
	input    []protocol.Part
	result   []protocol.Part
}

// Compare reads two runs and compares them.
func (h *History) Compare(ids [2]run.ID) (Comparison, error) {
	first, err := h.readForComparison(ids[0])
	if err != nil {
		return Comparison{}, err
	}

	second, err := h.readForComparison(ids[1])
	if err != nil {
		return Comparison{}, err
	}

	return Comparison{
		Runs:   [2]run.Summary{first.summary, second.summary},
		Facts:  append(compareFacts(first, second), compareModelFacts(first, second)...),
		Input:  diffParts(first.input, second.input),
		Result: diffParts(first.result, second.result),
	}, nil
}

func (h *History) readForComparison(id run.ID) (*comparedRun, error) {
	r, err := h.runs.Open(id)
	if err != nil {
		return nil, err
	}

	messages, err := r.Messages()
	if err != nil {
		return nil, err
	}

	c := &comparedRun{snapshot: r.Snapshot(), setup: r.Setup}
	for _, message := range messages {
		c.input = append(c.input, message.Parts...)
	}

	c.said = r.Answer()
	for _, result := range c.said.Results {
		// An id differs from run to run, so it would always show as a difference.
		if len(c.said.Results) > 1 && !isTitledByID(result) {
			c.result = append(c.result, protocol.Part{Content: "[" + result.Title + "]"})
		}
		c.result = append(c.result, result.Parts...)
	}
	if c.said.Question != nil || c.said.Failure != "" {
		c.result = append(c.result, protocol.Part{Content: c.said.Line()})
	}
	if c.snapshot.Fault != nil {
		c.result = append(c.result, protocol.Part{Content: "Error: " + c.snapshot.Fault.Message})
	}

	c.summary, _ = h.runs.Get(id)
	return c, nil
}

func isTitledByID(result answer.Result) bool {
	return strings.HasPrefix(result.ID, strings.TrimSuffix(result.Title, "…"))
}

func compareFacts(first, second *comparedRun) []Fact {
	took := durationFact("Took", first.summary.Latency(), second.summary.Latency())
	if first.snapshot.State != second.snapshot.State { // Failing is not a faster way to answer.
		took.Change = ""
	}

	return []Fact{
		took,
		durationFact("First event", first.snapshot.FirstEvent, second.snapshot.FirstEvent),
		textFact("State", string(first.snapshot.State), string(second.snapshot.State)),
		textFact("Events", first.describeEvents(), second.describeEvents()),
		textFact("Agent", first.setup.Agent, second.setup.Agent),
		textFact("Skill", first.setup.Skill, second.setup.Skill),
		textFact("Sent by", first.describeDelivery(), second.describeDelivery()),
		textFact("Endpoint", first.setup.Target.URL, second.setup.Target.URL),
	}
}

func (c *comparedRun) describeEvents() string {
	return human.Number(c.snapshot.Events) + ", " + human.Bytes(c.snapshot.Bytes)
}

func (c *comparedRun) describeDelivery() string {
	return c.setup.Target.Title() + ", " + string(c.setup.Delivery)
}

// compareModelFacts returns the tools and the tokens, each only if one of the runs has any.
func compareModelFacts(first, second *comparedRun) []Fact {
	facts := []Fact{
		textFact("Tools", first.describeTools(), second.describeTools()),
		textFact("Tokens", first.said.DescribeUsage(), second.said.DescribeUsage()),
	}

	return slices.DeleteFunc(facts, func(fact Fact) bool { return fact.Values == [2]string{} })
}

func (c *comparedRun) describeTools() string {
	var calls []string
	for _, call := range c.said.Tools {
		calls = append(calls, answer.SummariseCall(call.Call))
	}

	return strings.Join(calls, ", ")
}

func textFact(name, first, second string) Fact {
	const maxLength = 200
	return Fact{Name: name, Values: [2]string{human.Line(first, maxLength), human.Line(second, maxLength)}}
}

func durationFact(name string, first, second time.Duration) Fact {
	fact := textFact(name, human.Duration(first), human.Duration(second))
	fact.Change = describeChange(first, second)
	return fact
}

// describeChange says how much slower or faster the second duration is. It returns "" for a small difference.
func describeChange(first, second time.Duration) string {
	const (
		minDifference = 2 * time.Millisecond
		minRatio      = 1.1
	)

	if first <= 0 || second <= 0 || (first-second).Abs() < minDifference {
		return ""
	}

	ratio := second.Seconds() / first.Seconds()
	switch {
	case ratio >= minRatio:
		return fmt.Sprintf("%.1f× slower", ratio)
	case ratio <= 1/minRatio:
		return fmt.Sprintf("%.1f× faster", 1/ratio)
	default:
		return ""
	}
}
