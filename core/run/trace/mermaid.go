package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"a2adesk/core/base/human"
)

// maxMermaidText is the length of a name or a title in a diagram, in characters.
const maxMermaidText = 80

// Mermaid returns a trace as a sequence diagram.
func Mermaid(t *Trace) string {
	var diagram strings.Builder
	diagram.WriteString("sequenceDiagram\n")

	// No agent's name is used as an id, since it could be one of Mermaid's keywords.
	ids := map[string]string{}
	for i, name := range t.Agents {
		ids[name] = fmt.Sprint("p", i+1)
		fmt.Fprintf(&diagram, "    participant %s as %s\n", ids[name], mermaidText(human.Line(name, maxMermaidText)))
	}

	for _, arrow := range arrowsOf(t) {
		call := arrow.call
		caller := ids[call.Caller]
		agent := ids[call.Agent]

		if arrow.isReply {
			fmt.Fprintf(&diagram, "    %s%s%s: %s\n", agent, replyArrow(call), caller, mermaidText(replyLabel(call)))
			continue
		}

		fmt.Fprintf(&diagram, "    %s->>%s: %s\n", caller, agent, mermaidText(requestLabel(call)))
		for _, found := range call.Findings {
			fmt.Fprintf(&diagram, "    Note over %s: %s\n", agent, mermaidText(found.Message))
		}
	}

	return diagram.String()
}

type arrow struct {
	call    *Call
	at      time.Time
	isReply bool
}

// arrowsOf returns the requests and the replies in the order of time. That of an open call says so, at the end.
func arrowsOf(t *Trace) []arrow {
	arrows := make([]arrow, 0, 2*len(t.Calls))
	for _, call := range t.Calls {
		arrows = append(arrows, arrow{call: call, at: call.Start})
	}
	for _, call := range slices.Backward(t.Calls) {
		arrows = append(arrows, arrow{call: call, at: t.Start.Add(t.endOf(call)), isReply: true})
	}

	slices.SortStableFunc(arrows, func(a, b arrow) int { return a.at.Compare(b.at) })
	return arrows
}

func replyArrow(call *Call) string {
	if call.HasFailed() {
		return "--x"
	}

	return "-->>"
}

func requestLabel(call *Call) string {
	label := human.Line(call.Title, maxMermaidText)
	if call.Skill != "" {
		label = human.Line(call.Skill, maxMermaidText) + " · " + label
	}

	if call.IsRepeat {
		label += " (sent again)"
	}
	if link := call.DescribeLink(); link != "" && !call.IsCertain() {
		label += " (" + link + ")"
	}

	return label
}

func replyLabel(call *Call) string {
	return strings.Join(slices.Concat([]string{call.Outcome, human.Duration(call.Duration())}, call.Marks()), " · ")
}

// mermaidText writes as a character's code whatever could end a statement, or begin markup, a formula or a directive.
func mermaidText(text string) string {
	var safe strings.Builder
	for _, r := range strings.TrimSpace(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,?!'()/_-·…→", r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}

	return cmp.Or(safe.String(), "#32;")
}
