package trace

import (
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/tracecontext"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

var epoch = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func milliseconds(count float64) time.Duration {
	return time.Duration(count * float64(time.Millisecond))
}

// option changes a run with one span.
type option func(*run.Summary, *timeline.Span)

// tapped returns a completed call through a tap, with its times in milliseconds.
func tapped(agent string, start, end float64, options ...option) run.Summary {
	summary := run.Summary{
		Agent:   agent,
		Title:   "To " + agent,
		Tap:     "tap",
		Started: epoch.Add(milliseconds(start)),
		State:   "completed",
		Spans:   []timeline.Span{{End: milliseconds(end - start), Events: 1, UserAgent: "node"}},
	}
	for _, apply := range options {
		apply(&summary, &summary.Spans[0])
	}

	return summary
}

func traceID(number int) string { return fmt.Sprintf("%032x", 0xabc000+number) }

func spanID(number int) string { return fmt.Sprintf("%016x", number) }

func carrying(trace, span int) option {
	return func(_ *run.Summary, s *timeline.Span) {
		s.Traceparent = tracecontext.Parent{TraceID: traceID(trace), SpanID: spanID(span)}
	}
}

func marked(span int, servedSpan string) option {
	return func(_ *run.Summary, s *timeline.Span) {
		s.Mark = tracecontext.Mark{Span: spanID(span), For: servedSpan}
	}
}

func between(callerProcess, agentProcess int) option {
	return func(_ *run.Summary, s *timeline.Span) {
		s.Relayed.CallerProcess = callerProcess
		s.Relayed.AgentProcess = agentProcess
	}
}

func by(userAgent string) option {
	return func(_ *run.Summary, s *timeline.Span) { s.UserAgent = userAgent }
}

func saying(messageID string) option {
	return func(_ *run.Summary, s *timeline.Span) { s.MessageID = messageID }
}

func endingIn(state timeline.State) option {
	return func(summary *run.Summary, _ *timeline.Span) { summary.State = state }
}

func stillOpen(summary *run.Summary, s *timeline.Span) {
	summary.State = "working"
	s.IsFollowed = true
}

func refusedByTap(summary *run.Summary, s *timeline.Span) {
	summary.State = timeline.Error
	s.Refusal = "503"
	s.Relayed.Injected = "503"
	s.Relayed.IsWithheld = true
}

func ours(summary *run.Summary, _ *timeline.Span) {
	summary.Tap = ""
	summary.Address = "http://127.0.0.1:9000"
}

func ofTeam(summary *run.Summary, _ *timeline.Span) { summary.Sender = "Trip" }

// linkAll numbers some runs from 1, and returns their traces, newest first.
func linkAll(summaries ...run.Summary) []*Trace {
	for i := range summaries {
		summaries[i].ID = run.ID(i + 1)
	}

	traces, _ := FromSummaries(summaries, Filter{})
	return traces
}

// outline writes traces oldest first, like "A(B ~C) | ?D". A call is marked ~ if its link is inferred, * if it is by
// traceparent with a parent that timing chose, and ? if it is ambiguous.
func outline(traces []*Trace) string {
	var all []string
	for _, t := range traces {
		var heads []*Call
		for _, call := range t.Calls {
			if call.Parent == nil {
				heads = append(heads, call)
			}
		}
		all = append([]string{outlineCalls(heads)}, all...)
	}

	return strings.Join(all, " | ")
}

func outlineCalls(calls []*Call) string {
	var all []string
	for _, call := range calls {
		text := call.Agent

		switch {
		case call.IsAmbiguous:
			text = "?" + text
		case call.LinkedBy == Inferred:
			text = "~" + text
		case call.IsGuess:
			text = "*" + text
		}

		if len(call.Children) > 0 {
			text += "(" + outlineCalls(call.Children) + ")"
		}
		all = append(all, text)
	}

	return strings.Join(all, " ")
}
