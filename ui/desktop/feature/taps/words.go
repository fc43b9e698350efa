package taps

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/run/trace"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	maxNameLength      = 60
	maxBriefNameLength = 24
	maxTitleLength     = 120
	// maxListedAgents is how many agents a sentence names.
	maxListedAgents = 6
)

// The marks of a call whose place in the trace is not certain, or that repeats another.
var (
	inferredMark = kit.Badge{Label: "inferred", Color: theme.Muted}
	unlinkedMark = kit.Badge{Label: "unlinked", Color: theme.Warning}
	repeatMark   = kit.Badge{Label: "sent again", Color: theme.Muted}
)

func shortName(name string) string { return human.Line(name, maxNameLength) }

// briefName is for a name among other words.
func briefName(name string) string { return human.Line(name, maxBriefNameLength) }

// Route says who called whom.
func Route(call *trace.Call) string { return briefName(call.Caller) + " → " + briefName(call.Agent) }

// OutcomeBadge is the badge of a call's state, with the status of one that failed.
func OutcomeBadge(call *trace.Call) kit.Badge {
	badge := kit.StateBadge(call.State)
	if badge.Label == "" {
		badge = kit.StateBadge(timeline.State(protocol.Unknown))
	}

	isStateInOtherWords := strings.EqualFold(strings.ReplaceAll(call.Outcome, "-", " "), badge.Label)
	if call.Outcome != "" && !isStateInOtherWords {
		badge.Label = human.Line(call.Outcome, 30)
	}

	return badge
}

// Figures gives a call's time and interface.
func Figures(call *trace.Call) string {
	return joinParts(human.Duration(endOf(call).Sub(call.Start)), call.Interface)
}

// endOf is never before the start, even if the clock was set back.
func endOf(call *trace.Call) time.Time { return latest(call.Start, call.End) }

func joinParts(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func requestLabel(call *trace.Call) string {
	title := human.Line(call.Title, maxTitleLength)
	if skill := shortName(call.Skill); skill != title && call.Skill != call.Agent {
		return joinParts(skill, title)
	}

	return title
}

func replyLabel(call *trace.Call) string {
	if call.Events <= 1 {
		return OutcomeBadge(call).Label
	}
	return joinParts(OutcomeBadge(call).Label, human.Count(call.Events, "event"))
}

// isInferred reports whether timing chose a call's parent, with or without the help of a trace id.
func isInferred(call *trace.Call) bool { return call.Parent != nil && !call.IsCertain() }

// linkMarks returns the marks of a call's request.
func linkMarks(call *trace.Call) (marks []kit.Badge) {
	if call.IsRepeat {
		marks = append(marks, repeatMark)
	}
	if isInferred(call) {
		marks = append(marks, inferredMark)
	}
	if call.IsAmbiguous {
		marks = append(marks, unlinkedMark)
	}

	return marks
}

// answerMarks returns the marks of a call's reply.
func answerMarks(call *trace.Call) []kit.Badge { return kit.TapBadges(call.Injected, call.IsMocked) }

// Notes spells out a call's marks.
func Notes(call *trace.Call) (notes []kit.Badge) {
	note := func(applies bool, mark kit.Badge, text string) {
		if applies {
			notes = append(notes, kit.Badge{Label: text, Color: mark.Color})
		}
	}

	note(call.Injected != "", kit.InjectedBadge, "The tap injected a fault: "+human.Line(call.Injected, maxTitleLength)+".")
	note(call.IsMocked, kit.MockedBadge, "A mock answered. The agent was not called.")
	note(isInferred(call), inferredMark, "The caller is inferred from the call that was open at the time.")
	note(call.IsAmbiguous, unlinkedMark, "Several calls were open, and no traceparent says which of them led to this one.")

	return notes
}

// drawMarked draws a label followed by some marks. The label gives way to them.
func drawMarked(p *kit.Pen, r kit.Rect, label string, style theme.Style, marks []kit.Badge) {
	room := r
	room.W = max(r.W-markedWidth("", style, marks), r.W/4)

	r.CutLeft(p.Text(room, label, style) + markSpacing)
	for _, mark := range marks {
		r.CutLeft(p.Text(r, mark.Label, theme.Caption.WithColor(mark.Color)) + markSpacing)
	}
}

// markSpacing is the space before each of a label's marks.
const markSpacing = 6

func markedWidth(label string, style theme.Style, marks []kit.Badge) float32 {
	width := kit.TextWidth(label, style)
	for _, mark := range marks {
		width += kit.TextWidth(mark.Label, theme.Caption) + markSpacing
	}

	return width
}

// barColor is the colour of a call's state. A call that heads others and went well stands out from them.
func barColor(call *trace.Call) theme.Color {
	if call.Parent == nil && len(call.Children) > 0 && call.State.Task() == protocol.Completed {
		return theme.Accent
	}

	return OutcomeBadge(call).Color
}

// describe counts the trace's agents and calls, and says how those were linked.
func (d *diagram) describe() string {
	agents := 0
	for i := range d.lanes {
		agents += min(len(d.lanes[i].calls), 1)
	}

	var links, unlinked string
	switch {
	case d.tracedLinks > 0 && d.inferredLinks > 0:
		links = "linked by trace id, " + human.Number(d.inferredLinks) + " inferred"
	case d.tracedLinks > 0:
		links = "linked by trace id"
	case d.inferredLinks > 0:
		links = "links inferred from timing"
	}

	if d.unlinkedCalls > 0 {
		unlinked = human.Number(d.unlinkedCalls) + " unlinked"
	}

	return joinParts(human.Count(agents, "agent"), human.Count(len(d.Calls), "call"), links, unlinked)
}

// describeTime names the slowest path, and the agents that took the most time themselves.
func (d *diagram) describeTime() string {
	if len(d.Calls) < 2 {
		return ""
	}

	var ownTimes []string
	for _, agent := range d.AgentTimes() {
		ownTimes = append(ownTimes, briefName(agent.Agent)+" "+human.Duration(agent.OwnTime))
	}

	return "Slowest path: " + describePath(d.SlowestPath) + ". Own time: " + joinSome(ownTimes, ", ") + "."
}

// describePath puts an arrow before a call that the one before it made, and "then" before one that only came later.
// It counts calls to one agent that followed one another.
func describePath(path []*trace.Call) string {
	var text strings.Builder
	for named, i := 0, 0; i < len(path); named++ {
		switch {
		case named == maxListedAgents:
			return text.String() + " and " + human.Count(len(path)-i, "more call")
		case i == 0:
		case path[i].Parent == path[i-1]:
			text.WriteString(" → ")
		default:
			text.WriteString(", then ")
		}

		first := i
		for i < len(path) && path[i].Agent == path[first].Agent && path[i].Parent == path[first].Parent {
			i++
		}

		text.WriteString(briefName(path[first].Agent))
		if i-first > 1 {
			text.WriteString(" " + human.Number(i-first) + " times")
		}
	}

	return text.String()
}

// joinSome joins the first few of some items, and counts the rest.
func joinSome(items []string, separator string) string {
	if len(items) <= maxListedAgents {
		return strings.Join(items, separator)
	}

	return strings.Join(items[:maxListedAgents], separator) + " and " + human.Number(len(items)-maxListedAgents) + " more"
}

// formatStart leaves out the date of something that started today.
func formatStart(start time.Time) string {
	start = start.Local()
	if start.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return start.Format(time.TimeOnly)
	}

	return start.Format("2 Jan 15:04:05")
}

func traceLabel(t *trace.Trace) string {
	return joinParts(formatStart(t.Start), human.Line(t.Title, maxTitleLength))
}
