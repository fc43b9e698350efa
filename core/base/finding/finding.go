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

// IsAtLeast reports whether a severity is at least as bad as another.
func (s Severity) IsAtLeast(other Severity) bool {
	return s.rank() <= other.rank()
}

func (s Severity) rank() int {
	return slices.Index([]Severity{Error, Warning, Info}, s)
}

// Finding is one flaw: the rule it breaks, where, what was seen, and how to fix it.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Section is the section of the specification, in the version that the agent claims.
	Section string `json:"section,omitempty"`
	// Pointer points into the card or, for a flaw in a response, into that frame.
	Pointer string `json:"pointer"`
	// File is set for a suite's finding, whose Line is in that file.
	File string `json:"file,omitempty"`
	// Path is a pointer into the card with each list's item named by its id, so that it holds when items move.
	// A check sets it.
	Path string `json:"-"`
	// Line and Column are set for a finding in the card, once its pointer has been located in the text.
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	// Cause names the mistake if the message depends on which input showed it, so that a baseline can know it again.
	Cause string `json:"-"`
	// Evidence is the start of the offending value.
	Evidence string `json:"evidence,omitempty"`
	Fix      string `json:"fix,omitempty"`
}

// Rule is what a check tests.
type Rule struct {
	ID       string
	Severity Severity
	// Section is a section of A2A 1.0.1, such as "§4.4.1", or another source, such as "JSON Schema".
	// It is empty for advice of our own.
	Section string
	// Legacy is the section of A2A 0.3.0, if that version has the rule too.
	Legacy string
	// Demand states what is true of an agent that follows the rule.
	Demand string
	Fix    string
}

// At makes a finding of this rule.
func (r Rule) At(pointer, message string) Finding {
	return Finding{
		Rule:     r.ID,
		Severity: r.Severity,
		Section:  r.Section,
		Pointer:  pointer,
		Message:  message,
		Fix:      r.Fix,
	}
}

// ForLegacy returns the rule as it applies to an agent on 0.3.
func (r Rule) ForLegacy() Rule {
	if r.Legacy != "" {
		r.Section = r.Legacy + " of 0.3"
	}
	return r
}

// Table lists a package's rules, for the reports and the manual.
type Table []Rule

// Add lists a rule, and returns it.
func (t *Table) Add(r Rule) Rule {
	*t = append(*t, r)
	return r
}

// Sort puts the worst findings first and otherwise keeps their order.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return a.Severity.rank() - b.Severity.rank()
	})
}
