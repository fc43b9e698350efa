package answer

import (
	"cmp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

const (
	// Separator stands between the items of a summary.
	Separator = " · "
	// MaxSummaryLength is the length of a summary, in characters.
	MaxSummaryLength = 240

	maxSummaryParts   = 8
	maxSummaryMembers = 30
)

// Summarise puts parts on one short line, such as "city: Seattle, nights: 3".
func Summarise(parts []protocol.Part) string {
	var pieces []string
	for _, part := range parts[:min(len(parts), maxSummaryParts)] {
		switch part.Kind {
		case protocol.DataPart:
			pieces = append(pieces, summariseDataPart(part))
		case protocol.FilePart:
			name := cmp.Or(part.Filename, "file")
			size := human.Bytes(int64(len(part.Content)))
			pieces = append(pieces, name+" ("+size+")")
		case protocol.TextPart, protocol.LinkPart:
			pieces = append(pieces, human.Line(part.Content, MaxSummaryLength))
		}
	}

	return human.Line(strings.Join(pieces, Separator), MaxSummaryLength)
}

func summariseDataPart(part protocol.Part) string {
	switch framework.RoleOf(part) {
	case framework.ToolCall:
		if pause, _ := framework.ReadPause(part); pause.NeedsApproval {
			return "Approval of " + SummariseCall(pause.Call)
		}
		return SummariseCall(framework.ReadCall(part))

	case framework.ToolResult:
		result := framework.ReadResult(part)
		return result.Tool + Separator + SummariseData(result.Value)

	default:
		return SummariseData(part.Content)
	}
}

// SummariseCall puts a tool call on one short line, such as "get_weather(city: Oslo)".
func SummariseCall(call framework.Call) string {
	arguments := ""
	if call.Arguments != "{}" {
		arguments = SummariseData(call.Arguments)
	}

	return human.Line(call.Tool+"("+arguments+")", MaxSummaryLength)
}

// SummariseData puts JSON on one line, such as "city: Seattle, nights: 3".
func SummariseData(content string) string {
	var members []jsondoc.Member
	if len(content) <= maxParsedBytes {
		data, _ := jsondoc.Parse(content)
		members = data.Members()
	}
	if len(members) == 0 {
		return human.Line(content, MaxSummaryLength)
	}

	var pairs []string
	for _, member := range members[:min(len(members), maxSummaryMembers)] {
		pairs = append(pairs, member.Key+": "+human.Line(member.Value.Text(), MaxSummaryLength))
	}
	return strings.Join(pairs, ", ")
}

// Outcome says in a few words what came of a call: its result, or how it stands.
func (c ToolCall) Outcome() string {
	switch {
	case c.Approval == Awaited || c.Approval == Rejected:
		return string(c.Approval)
	case c.Result == "":
		return "no result"
	default:
		return SummariseData(c.Result)
	}
}
