// Package answer turns a task's events into what the agent answered, and keeps apart from that its thoughts,
// tool calls, progress, question and reason for failing. Every view and every assertion goes through it.
//
// A Builder is a pure fold: the same events always give the same Answer. It expects each event once, so the
// timeline removes repeats first. The timeline also assembles the artifacts, which a stored task may correct.
package answer

import (
	"cmp"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// Answer is everything that an agent has said in a task so far.
type Answer struct {
	Brief
	// Results are the answer itself, in the order in which they began. They hold no thought and no tool call.
	Results  []Result
	Thoughts []Thought
	Tools    []ToolCall
	// Progress is the latest of what the agent said along the way in this turn, oldest first.
	Progress []string
}

// Brief is the part of an answer that costs the same to make for a task of any size.
type Brief struct {
	// Question is what a waiting task asks. It is nil if the task is not waiting, or gave no words.
	Question *protocol.Message
	// Failure is why the task did not complete, or the last error that its framework reported.
	Failure string
	// Latest is the last thing that the agent said of its progress.
	Latest string
	// Author names the agent behind the card that spoke last, if the framework says.
	Author string
	// Usage is the sum over the model calls that the framework reported.
	Usage framework.Usage
}

// Line says how the task stands, in the agent's words: its question, its failure or else its latest progress.
func (b Brief) Line() string {
	if b.Question != nil {
		return cmp.Or(question.FromMessage(b.Question).Summary(), Summarise(b.Question.Parts))
	}

	return cmp.Or(b.Failure, b.Latest)
}

// DescribeUsage words the token counts, such as "30 (21 in, 9 out)". It is empty if none were reported.
func (b Brief) DescribeUsage() string {
	usage := b.Usage
	if usage.Total == 0 {
		return ""
	}

	counts := human.Number(usage.Input) + " in, " + human.Number(usage.Output) + " out"
	if usage.Thoughts > 0 {
		counts += ", " + human.Number(usage.Thoughts) + " thinking"
	}

	return human.Number(usage.Total) + " (" + counts + ")"
}

// Position says where an event is in a run's log.
type Position struct {
	Entry int
	At    time.Duration
}

// Thought is a stretch of a model's reasoning.
type Thought struct {
	Text   string
	Author string
	Entry  int
	// Took is the time from whatever came before it until its last piece. It is zero if that was not seen.
	Took time.Duration
}

// Text joins the texts of the answer. A note counts only if no other result has any.
func (a *Answer) Text() string {
	if text := a.textOf(false); text != "" {
		return text
	}

	return a.textOf(true)
}

// Plain returns the answer for a script to read: its text or, if it has none, each data part as a line of JSON.
// A note counts only if there is neither.
func (a *Answer) Plain() string {
	for _, ofNote := range []bool{false, true} {
		if text := a.textOf(ofNote); text != "" {
			return text
		}
		if data := a.contents(protocol.DataPart, ofNote); len(data) > 0 {
			return strings.Join(compactEach(data), "\n")
		}
	}

	return ""
}

func (a *Answer) textOf(ofNote bool) string {
	return strings.Join(a.contents(protocol.TextPart, ofNote), "\n")
}

// contents returns the content of each part of a kind, either in the note or in the other results.
func (a *Answer) contents(kind protocol.PartKind, ofNote bool) []string {
	var contents []string
	for _, result := range a.Results {
		if result.IsNote != ofNote {
			continue
		}

		for _, part := range result.Parts {
			if part.Kind == kind && part.Content != "" {
				contents = append(contents, part.Content)
			}
		}
	}

	return contents
}

func compactEach(documents []string) []string {
	for i, document := range documents {
		if value, err := jsondoc.Parse(document); err == nil {
			documents[i] = value.String()
		}
	}

	return documents
}

// Parts returns the parts of all the results.
func (a *Answer) Parts() []protocol.Part {
	var parts []protocol.Part
	for _, result := range a.Results {
		parts = append(parts, result.Parts...)
	}

	return parts
}
