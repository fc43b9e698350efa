package answer

// This file chooses the answer from all that was said. Artifacts and messages come first. Tokens in statuses count
// unless an artifact with text follows them. A status message that stands alone counts only if there is nothing else.

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// Answer returns the answer of a task that has a status and some artifacts.
func (b *Builder) Answer(status protocol.Status, artifacts []Result) Answer {
	a := Answer{
		Brief:    b.Brief(status),
		Tools:    b.toolCalls(status),
		Progress: b.Turn.Progress.latest(),
	}

	for i := range b.Aside {
		if b.Aside[i].isProgress() {
			a.Progress = append(a.Progress, b.Aside[i].words())
		}
	}

	a.addThoughts(b.passages(framework.Thought, 0), artifacts)
	b.Thinking.time(a.Thoughts)
	a.addArtifacts(artifacts)
	artifactCount := len(a.Results)

	a.addMessages(b.passages(framework.Content, 0))
	a.addTokens(b)
	if artifactCount == 0 && b.Turn.Files.Parts != nil {
		a.Results = append(a.Results, b.Turn.Files)
	}

	a.placeRemarks(artifactCount)
	a.addLastWords(b, status.State)

	return a
}

// placeRemarks moves the results that follow the artifacts to where they began. The artifacts keep the task's order.
func (a *Answer) placeRemarks(artifactCount int) {
	artifacts := a.Results[:artifactCount]
	remarks := a.Results[artifactCount:]
	if len(remarks) == 0 {
		return
	}

	slices.SortStableFunc(remarks, func(x, y Result) int { return cmp.Compare(x.Entry, y.Entry) })

	merged := make([]Result, 0, len(a.Results))
	for _, remark := range remarks {
		for len(artifacts) > 0 && artifacts[0].Entry < remark.Entry {
			merged = append(merged, artifacts[0])
			artifacts = artifacts[1:]
		}
		merged = append(merged, remark)
	}

	a.Results = slices.Concat(merged, artifacts)
}

func (b *Builder) toolCalls(status protocol.Status) []ToolCall {
	calls := slices.Clone(b.Tools.Calls)
	for index := range b.Tools.Asked {
		if status.State.IsTerminal() { // It was answered in words, or never.
			calls[index].Approval = ""
		}
	}

	return calls
}

// passages returns those of a role from an index on, including the current one.
func (b *Builder) passages(role framework.Role, from int) []*passage {
	var all []*passage
	for i := from; i < len(b.Passages); i++ {
		if b.Passages[i].Role == role {
			all = append(all, &b.Passages[i])
		}
	}

	for i := range b.Aside {
		if b.Aside[i].Role == role {
			all = append(all, &b.Aside[i])
		}
	}

	if current := &b.Current[role]; current.Pieces > 0 {
		all = append(all, current)
	}
	return all
}

func (a *Answer) addThoughts(passages []*passage, artifacts []Result) {
	said := map[string]bool{}
	for _, p := range passages {
		said[strings.TrimSpace(p.Text.Content)] = true
		a.Thoughts = append(a.Thoughts, Thought{Text: p.Text.Content, Author: p.Author, Entry: p.Entry})
	}

	for _, artifact := range artifacts {
		for _, part := range artifact.Parts {
			if framework.RoleOf(part) == framework.Thought && !said[strings.TrimSpace(part.Content)] {
				a.Thoughts = append(a.Thoughts, Thought{Text: part.Content, Author: artifact.Author, Entry: artifact.Entry})
			}
		}
	}

	slices.SortStableFunc(a.Thoughts, func(x, y Thought) int { return cmp.Compare(x.Entry, y.Entry) })
}

// addMessages adds the messages, other than copies of an artifact and, if there is anything else, progress.
func (a *Answer) addMessages(passages []*passage) {
	messages := slices.DeleteFunc(passages, func(p *passage) bool { return !p.FromMessage })
	isReport := func(p *passage) bool { return !p.IsTokens && isReportOfWork(p.Text.Content) }
	hasOther := len(a.Results) > 0 || slices.ContainsFunc(messages, func(p *passage) bool { return !isReport(p) })
	artifacts := a.Results

	for _, p := range messages {
		switch result := p.result(); {
		case hasOther && isReport(p):
			a.Progress = append(a.Progress, p.words())
		case !isCopy(result.Parts, artifacts) && !a.asks(p):
			a.Results = append(a.Results, result)
		}
	}
}

// addTokens adds the texts that came in statuses since the last tool call or, if none did, in the whole turn.
func (a *Answer) addTokens(b *Builder) {
	isOther := func(p *passage) bool { return p.FromMessage || !p.IsTokens }
	all := slices.DeleteFunc(b.passages(framework.Content, b.Turn.FirstPassage), isOther)
	last := slices.DeleteFunc(b.passages(framework.Content, b.Turn.AfterTools), isOther)

	current := &b.Current[framework.Content]
	hasLaterWords := current.Pieces > 0 && !isReportOfWork(current.words())
	if len(last) == 0 && !hasLaterWords {
		last = all
	}

	lastText := -1
	for _, result := range a.Results {
		if hasText(result.Parts) {
			lastText = max(lastText, result.Entry)
		}
	}

	others := a.Results
	hasOtherAnswer := len(others) > 0 || len(b.Turn.Ending.Parts) > 0

	for i, p := range all {
		switch result := p.result(); {
		case isCopy(result.Parts, others) || a.asks(p):
		case i < len(all)-len(last) || p.Entry <= lastText || (hasOtherAnswer && isLog(p.words())):
			a.Progress = append(a.Progress, p.words())
		default:
			result.IsSampled = b.Turn.IsSampled
			a.Results = append(a.Results, result)
		}
	}
}

// asks reports whether a passage is the task's question.
func (a *Answer) asks(p *passage) bool {
	return a.Question != nil && p.words() != "" && isSameText(p.words(), a.Question.Text())
}

// addLastWords adds the closing message of a task that completed or, if that leaves no answer, its last remark.
func (a *Answer) addLastWords(b *Builder, state protocol.State) {
	current := &b.Current[framework.Content]
	ending := b.Turn.Ending
	isCompleted := state == protocol.Completed

	if isCompleted && len(ending.Parts) > 0 && !isCopy(ending.Parts, a.Results) {
		ending.IsNote = len(a.Results) > 0
		a.Results = append(a.Results, ending)
	}

	hasOnlyFiles := len(a.Results) == 1 && b.Turn.Files.Parts != nil && a.Results[0].Entry == b.Turn.LastRemark.Entry
	if isCompleted && b.Turn.LastRemark.Parts != nil && (len(a.Results) == 0 || hasOnlyFiles && !a.Results[0].IsArtifact()) {
		a.Results = []Result{b.lastRemark()}
		return
	}

	if current.Pieces > 0 && current.isProgress() && !a.asks(current) && !isCopy(current.result().Parts, a.Results) {
		a.Progress = append(a.Progress, current.words())
	}
}

// lastRemark returns the last status message. If that is a full sentence, so are those before it that it returns.
func (b *Builder) lastRemark() Result {
	result := b.Turn.LastRemark
	result.Title = statusTitle
	result.Author = b.Author

	text := textOf(result.Parts)
	result.IsSampled = b.Turn.IsSampled && (startsWithSpace(text) || endsInSpace(text) || !isPhrase(text))

	if len(result.Parts) == 1 && isStatement(text) {
		sentences := append(b.Turn.Progress.lastStatements(), text)
		result.Parts = []protocol.Part{result.Parts[0]}
		result.Parts[0].Content = strings.Join(sentences, "\n")
	}

	return result
}
