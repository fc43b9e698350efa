package cli

import (
	"cmp"
	"fmt"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/ui/cli/output"
)

const rulesPageHeader = "# Rules\n\n" +
	"This page is what `a2adesk check --rules` prints. " +
	"Sections are of A2A 1.0.1 and, where 0.3.0 has the rule too, of that.\n"

const rulesTableHeader = "| Rule | Severity | Section | In 0.3 | What holds |\n" +
	"| --- | --- | --- | --- | --- |\n"

type ruleJSON struct {
	ID       string           `json:"id"`
	Group    check.Group      `json:"group"`
	Severity finding.Severity `json:"severity"`
	Section  string           `json:"section,omitempty"`
	Legacy   string           `json:"section03,omitempty"`
	Demand   string           `json:"demand"`
	Fix      string           `json:"fix,omitempty"`
}

// printRules prints every rule. The text form is the page docs/rules.md.
func printRules(out *output.Printer) error {
	if out.IsJSON() {
		return out.JSON(rulesJSON())
	}

	out.Print(rulesPageHeader)
	for _, group := range check.Groups {
		out.Print("\n## " + human.Label(string(group)) + "\n\n")
		out.Print(rulesTableHeader)

		for _, r := range check.Rules(group) {
			section := cmp.Or(r.Section, "ours")
			out.Print(fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", r.ID, r.Severity, section, r.Legacy, r.Demand))
		}
	}

	return nil
}

func rulesJSON() []ruleJSON {
	var rules []ruleJSON
	for _, group := range check.Groups {
		for _, rule := range check.Rules(group) {
			rules = append(rules, ruleJSON{
				ID:       rule.ID,
				Group:    group,
				Severity: rule.Severity,
				Section:  rule.Section,
				Legacy:   rule.Legacy,
				Demand:   rule.Demand,
				Fix:      rule.Fix,
			})
		}
	}

	return rules
}
