// Package finding describes a flaw in an agent that does not stop us from working with it.
package finding

import "slices"

// Severity says how much a finding matters.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Finding is one flaw: the rule it breaks, where, what was seen, and how to fix it.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Pointer  string   `json:"pointer"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix,omitempty"`
}

// Rule is a kind of flaw.
type Rule struct {
	ID       string
	Severity Severity
	Fix      string
}

// At makes a finding of this rule.
func (r Rule) At(pointer, message string) Finding {
	return Finding{Rule: r.ID, Severity: r.Severity, Pointer: pointer, Message: message, Fix: r.Fix}
}

// Sort puts the worst findings first and otherwise keeps their order.
func Sort(findings []Finding) {
	rank := map[Severity]int{Error: 0, Warning: 1, Info: 2}
	slices.SortStableFunc(findings, func(a, b Finding) int { return rank[a.Severity] - rank[b.Severity] })
}
