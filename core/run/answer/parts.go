package answer

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// ContinuesText reports whether two parts of an artifact, one after the other, are one text.
func ContinuesText(last, next protocol.Part) bool {
	areTexts := last.Kind == protocol.TextPart && next.Kind == protocol.TextPart
	hasSameType := next.MediaType == "" || next.MediaType == last.MediaType
	hasSameRole := last.Metadata == next.Metadata || framework.RoleOf(last) == framework.RoleOf(next)

	return areTexts && hasSameType && hasSameRole
}

// JoinTexts returns an artifact's parts as they are read, with adjacent pieces of a text joined.
func JoinTexts(parts []protocol.Part) []protocol.Part {
	if len(parts) < 2 {
		return parts
	}

	var joined []protocol.Part
	for len(parts) > 0 {
		part := parts[0]
		pieces := []string{part.Content}
		for len(pieces) < len(parts) && ContinuesText(part, parts[len(pieces)]) {
			pieces = append(pieces, parts[len(pieces)].Content)
		}

		part.Content = strings.Join(pieces, "")
		joined = append(joined, part)
		parts = parts[len(pieces):]
	}

	return joined
}

// joinPieces joins a message's texts if any two of them meet at a space. Otherwise each is a text of its own.
func joinPieces(parts []protocol.Part) []protocol.Part {
	for i := 1; i < len(parts); i++ {
		meetAtSpace := lastRune(parts[i-1].Content) == ' ' || firstRune(parts[i].Content) == ' '
		if meetAtSpace && ContinuesText(parts[i-1], parts[i]) {
			return JoinTexts(parts)
		}
	}

	return parts
}

// SamePart compares two parts. It ignores the order of keys in data, which gRPC does not keep.
func SamePart(a, b protocol.Part) bool {
	if a.Kind != b.Kind {
		return false
	}

	return a.Content == b.Content || (a.Kind == protocol.DataPart && sameJSON(a.Content, b.Content))
}

// Holds reports whether some parts hold one that says the same as another.
func Holds(parts []protocol.Part, other protocol.Part) bool {
	return slices.ContainsFunc(parts, func(part protocol.Part) bool {
		if part.Kind == protocol.TextPart && other.Kind == protocol.TextPart {
			return isSameText(part.Content, other.Content)
		}

		return SamePart(part, other)
	})
}

// maxComparedResults is how many of the latest results a closing copy is looked for in.
const maxComparedResults = 20

// isCopy reports whether some results already hold each of some parts.
func isCopy(parts []protocol.Part, results []Result) bool {
	results = results[max(len(results)-maxComparedResults, 0):]

	isNew := func(part protocol.Part) bool {
		return !slices.ContainsFunc(results, func(result Result) bool { return Holds(result.Parts, part) })
	}
	return !slices.ContainsFunc(parts, isNew)
}

func hasText(parts []protocol.Part) bool {
	return slices.ContainsFunc(parts, func(part protocol.Part) bool {
		return part.Kind == protocol.TextPart && strings.TrimSpace(part.Content) != ""
	})
}

var roleTitles = map[framework.Role]string{
	framework.Thought:    "Thought",
	framework.ToolCall:   "Tool call",
	framework.ToolResult: "Tool result",
}

// SplitByRole returns a result for each run of parts that have one role. All but content are titled by it.
func SplitByRole(result Result) []Result {
	if len(result.Parts) == 0 {
		return []Result{result}
	}

	var all []Result
	for parts := result.Parts; len(parts) > 0; {
		role := framework.RoleOf(parts[0])

		length := 1
		for length < len(parts) && framework.RoleOf(parts[length]) == role {
			length++
		}

		run := result
		run.Title = cmp.Or(roleTitles[role], result.Title)
		run.Parts = parts[:length]

		all = append(all, run)
		parts = parts[length:]
	}

	return all
}
