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
	"a2adesk/core/run/timeline"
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
	input    []string
	result   []string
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
		Facts:  compareFacts(first, second),
		Input:  diffLines(first.input, second.input),
		Result: diffLines(first.result, second.result),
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
		c.input = append(c.input, partLines(message.Parts)...)
	}

	for _, result := range r.Results(math.MaxInt) {
		// An id differs from run to run, so it would always show as a difference.
		if c.snapshot.ResultCount > 1 && !isTitledByID(result) {
			c.result = append(c.result, "["+result.Title+"]")
		}
		c.result = append(c.result, partLines(result.Parts)...)
	}
	if c.snapshot.Fault != nil {
		c.result = append(c.result, "Error: "+c.snapshot.Fault.Message)
	}

	c.summary, _ = h.runs.Get(id)
	return c, nil
}

func isTitledByID(result timeline.Result) bool {
	return strings.HasPrefix(result.ID, strings.TrimSuffix(result.Title, "…"))
}

func compareFacts(first, second *comparedRun) []Fact {
	return []Fact{
		durationFact("Took", first.summary.Latency(), second.summary.Latency()),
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

func partLines(parts []protocol.Part) []string {
	var lines []string
	for _, part := range parts {
		text := strings.TrimRight(comparableText(part), "\n")
		lines = append(lines, strings.Split(text, "\n")...)
	}
	return lines
}

// comparableText returns a part as text to diff. A file becomes its name, size and hash. Data has
// its keys sorted, since their order means nothing and gRPC does not keep it.
func comparableText(part protocol.Part) string {
	if part.Kind == protocol.FilePart {
		name := cmp.Or(part.Filename, "A file")
		size := human.Bytes(int64(len(part.Content)))
		hash := sha256.Sum256([]byte(part.Content))
		return fmt.Sprintf("%s (%s, SHA-256 %.6x…)", name, size, hash)
	}

	if part.Kind == protocol.DataPart {
		if value, _ := jsondoc.Parse(part.Content); value != nil {
			return sortKeys(value).Indented()
		}
	}

	return part.Content
}

// sortKeys returns a copy of a value with the keys of every object sorted.
func sortKeys(value *jsondoc.Value) *jsondoc.Value {
	value = value.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value { return sortKeys(child) })
	if value.Kind() != jsondoc.Object {
		return value
	}

	byKey := func(a, b jsondoc.Member) int { return strings.Compare(a.Key, b.Key) }
	members := slices.SortedStableFunc(slices.Values(value.Members()), byKey)
	return jsondoc.NewObject(members...)
}

func diffLines(first, second []string) Passages {
	var passages Passages
	addShared := func(lines []string) {
		if len(lines) > 0 {
			passages = append(passages, Passage{Lines: [2][]string{lines, lines}})
		}
	}

	next := 0
	for _, edit := range lcs.DiffLines(first, second) {
		addShared(first[next:edit.Start])

		removed := first[edit.Start:edit.End]
		added := second[edit.ReplStart:edit.ReplEnd]
		passages = append(passages, Passage{Lines: [2][]string{removed, added}, Differs: true})
		next = edit.End
	}
	addShared(first[next:])

	return passages
}
