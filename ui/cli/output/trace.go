package output

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run/trace"
	"a2adesk/ui/jsonview"
)

const (
	maxAgentLength = 30
	// maxIndent keeps a very deep chain on the screen.
	maxIndent = 12
	// maxPathCalls is how many calls of the slowest path are named.
	maxPathCalls      = 12
	maxFindingsOfRule = 10
)

// PrintTraces prints a list of traces.
func PrintTraces(out *Printer, traces []*trace.Trace) error {
	if out.IsJSON() {
		listed := make([]jsonview.ListedTrace, len(traces))
		for i, t := range traces {
			listed[i] = jsonview.NewListedTrace(t)
		}
		return out.JSON(listed)
	}

	rows := [][]string{{"ID", "STARTED", "STATE", "CALLS", "TOOK", "AGENTS", "TITLE"}}
	for _, t := range traces {
		rows = append(rows, []string{
			t.ID.Short(),
			t.Start.Local().Format(time.DateTime),
			strings.Join(append([]string{string(t.State())}, t.Marks()...), ", "),
			strconv.Itoa(len(t.Calls)),
			human.Duration(t.End.Sub(t.Start)),
			strings.Join(t.CalledAgents(), ", "),
			t.Title,
		})
	}

	return out.ClippedTable(rows)
}

// PrintTrace prints a trace's calls as a tree, and then where its time went and what was wrong.
func PrintTrace(out *Printer, t *trace.Trace) error {
	if out.IsJSON() {
		return out.JSON(jsonview.NewTrace(t))
	}

	out.Field("Trace", string(t.ID))
	out.Field("Started", t.Start.Local().Format(time.DateTime))
	out.Field("Took", human.Duration(t.End.Sub(t.Start)))
	out.Print("\n")

	rows := [][]string{{"RUN", "CALL", "AT", "TOOK", "OWN", "OUTCOME", "LINK", "MESSAGE"}}
	for _, call := range t.Calls {
		if call.Parent == nil {
			rows = appendCallRows(rows, t, call)
		}
	}
	if err := out.Table(rows); err != nil {
		return err
	}

	out.Print("\n")
	out.Field("Slowest path", describePath(t.SlowestPath))
	out.Field("Own time", describeAgentTimes(t.AgentTimes()))
	printTraceFindings(out, t)

	return nil
}

func printTraceFindings(out *Printer, t *trace.Trace) {
	countsByRule := map[string]int{}
	omitted := 0

	for _, call := range t.Calls {
		for _, found := range call.Findings {
			countsByRule[found.Rule]++
			if countsByRule[found.Rule] > maxFindingsOfRule {
				omitted++
				continue
			}

			out.Field(fmt.Sprintf("Run %s, %s %s", call.Run, found.Severity, found.Rule), found.Message)
		}
	}

	if omitted > 0 {
		out.Print(human.Count(omitted, "more finding") + " of these rules can be seen with -o json.\n")
	}
}

func appendCallRows(rows [][]string, t *trace.Trace, call *trace.Call) [][]string {
	indent := strings.Repeat("  ", min(call.Depth, maxIndent))
	outcome := strings.Join(append([]string{call.Outcome}, call.Marks()...), ", ")

	message := human.Line(call.Title, maxCellLength)
	if call.IsRepeat {
		message += " (sent again)"
	}

	rows = append(rows, []string{
		call.Run.String(),
		indent + human.Line(call.Caller, maxAgentLength) + " → " + human.Line(call.Agent, maxAgentLength),
		human.Duration(call.Start.Sub(t.Start)),
		human.Duration(call.Duration()),
		human.Duration(call.OwnTime),
		human.Line(outcome, maxWarningLength),
		call.DescribeLink(),
		message,
	})

	for _, child := range call.Children {
		rows = appendCallRows(rows, t, child)
	}

	return rows
}

func describePath(path []*trace.Call) string {
	var names []string
	for _, call := range path[:min(len(path), maxPathCalls)] {
		names = append(names, call.Agent)
	}

	described := strings.Join(names, " → ")
	if len(path) > maxPathCalls {
		described += ", and " + human.Count(len(path)-maxPathCalls, "more call")
	}

	return described
}

func describeAgentTimes(times []trace.AgentTime) string {
	var described []string
	for _, spent := range times {
		described = append(described, spent.Agent+" "+human.Duration(spent.OwnTime))
	}

	return strings.Join(described, ", ")
}
