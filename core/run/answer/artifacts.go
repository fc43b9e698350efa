package answer

import (
	"slices"
	"strings"

	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// addArtifacts adds the content of the artifacts. What a model says as it calls a tool is progress, if more follows.
func (a *Answer) addArtifacts(artifacts []Result) {
	lastWithText := -1
	for i, artifact := range artifacts {
		if hasText(framework.WithRole(artifact.Parts, framework.Content)) {
			lastWithText = i
		}
	}

	for i, artifact := range artifacts {
		content := framework.WithRole(artifact.Parts, framework.Content)

		switch {
		case len(content) == 0 && len(artifact.Parts) > 0:
		case i < lastWithText && leadsToCall(artifacts[i:], content):
			a.Progress = append(a.Progress, textOf(content))
		default:
			artifact.Parts = JoinTexts(content)
			a.Results = append(a.Results, artifact)
		}
	}

	a.Results = withoutRepeats(joinArtifacts(a.Results))
}

// leadsToCall reports whether the first of some artifacts is only words, which it or the next follows with a tool call.
func leadsToCall(artifacts []Result, content []protocol.Part) bool {
	isOther := func(part protocol.Part) bool { return part.Kind != protocol.TextPart }
	if artifacts[0].IsNamed || slices.ContainsFunc(content, isOther) {
		return false
	}

	isCall := func(part protocol.Part) bool { return framework.RoleOf(part) == framework.ToolCall }
	next := artifacts[1]
	onlyCalls := next.Author == artifacts[0].Author && len(framework.WithRole(next.Parts, framework.Content)) == 0
	return slices.ContainsFunc(artifacts[0].Parts, isCall) || (onlyCalls && slices.ContainsFunc(next.Parts, isCall))
}

// joinArtifacts joins the tokens of an agent that gives each its own artifact, as an SDK does that is given no id.
func joinArtifacts(artifacts []Result) []Result {
	var joined []Result
	for len(artifacts) > 0 {
		count := countTokens(artifacts)
		if count == 1 {
			joined = append(joined, artifacts[0])
		} else {
			joined = append(joined, joinTokens(artifacts[:count]))
		}

		artifacts = artifacts[count:]
	}

	return joined
}

const (
	maxTokenBytes = 1 << 10
	// maxUnspacedTokens is how many pieces may come before the first space.
	maxUnspacedTokens = 16
)

// countTokens returns how many artifacts, from the first, are pieces of one text. Those look alike, and some of them
// meet at a space. A closing copy of them is not one.
func countTokens(artifacts []Result) int {
	var text strings.Builder
	count := 0
	meetAtSpace := false

	for _, artifact := range artifacts {
		piece, isText := artifact.onlyText()
		mayBeToken := isText && len(piece) <= maxTokenBytes && areAlike(artifacts[0], artifact)
		isClosingCopy := meetAtSpace && isSameText(text.String(), piece)
		if !mayBeToken || isClosingCopy || (count == maxUnspacedTokens && !meetAtSpace) {
			break
		}

		meetAtSpace = meetAtSpace || (count > 0 && (lastRune(text.String()) == ' ' || firstRune(piece) == ' '))
		text.WriteString(piece)
		count++
	}

	if !meetAtSpace {
		return 1
	}
	return count
}

func areAlike(a, b Result) bool {
	hasSameName := a.IsNamed == b.IsNamed && (!a.IsNamed || a.Title == b.Title)
	return hasSameName && a.Author == b.Author && a.Description == b.Description && !a.IsJoined && !b.IsJoined
}

func joinTokens(artifacts []Result) Result {
	var text strings.Builder
	for _, artifact := range artifacts {
		text.WriteString(artifact.Parts[0].Content)
	}

	result := artifacts[0]
	result.Parts = slices.Clone(result.Parts)
	result.Parts[0].Content = text.String()
	result.IsJoined = true
	result.SpansArtifacts = true
	result.Chunks = len(artifacts)
	result.LastAt = artifacts[len(artifacts)-1].LastAt

	return result
}

// withoutRepeats drops each artifact that is a closing copy of the one before it.
func withoutRepeats(artifacts []Result) []Result {
	var kept []Result
	for i, artifact := range artifacts {
		if i == 0 || !artifact.Repeats(artifacts[i-1]) {
			kept = append(kept, artifact)
		}
	}

	return kept
}

// Repeats reports whether an artifact only gives whole the text that an earlier one gave in pieces.
func (r Result) Repeats(earlier Result) bool {
	hasOtherAuthor := r.Author != "" && r.Author != earlier.Author
	if !earlier.IsJoined || r.IsJoined || hasOtherAuthor {
		return false
	}

	text, isText := r.onlyText()
	earlierText, wasText := earlier.onlyText()
	return isText && wasText && isSameText(text, earlierText)
}

// onlyText returns a result's text, if that is all its content.
func (r Result) onlyText() (text string, found bool) {
	content := framework.WithRole(r.Parts, framework.Content)
	if len(content) != 1 || content[0].Kind != protocol.TextPart {
		return "", false
	}

	return content[0].Content, true
}
