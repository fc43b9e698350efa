package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/check/report"
	"a2adesk/core/check/suite"
)

type checkFlags struct {
	targetFlags
	plan              check.Plan
	suite, failOn     string
	only              []string
	live, listedRules bool
}

func (in *invocation) checkCommand() *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use: "check [CARD...]", Short: "Say what is wrong with a card, its schemas and the agent", Annotations: map[string]string{moreFormats: "junit html"},
		Long: "Say what is wrong with a card, its schemas and the agent. Each CARD is a file, a folder of them, or a URL.\n" +
			"A file is checked offline, and an agent at a URL is sent no message, unless --live or --suite says so.",
		Example: "  a2adesk check cards/ -o junit > checks.xml\n  a2adesk check -a localhost:41300/hotels --live",
		RunE: in.callingAction(func(ctx context.Context, args []string) error {
			if f.listedRules {
				return in.printRules()
			}
			if err := f.settle(); err != nil {
				return err
			}

			reports, err := in.checkAll(ctx, &f, args)
			if err != nil {
				return err
			}

			return in.printReports(ctx, reports, finding.Severity(f.failOn))
		}),
	}

	flags := command.Flags()
	f.register(flags)
	flags.BoolVar(&f.live, "live", false, "also send messages: the rest of the protocol's rules, and contract tests")
	flags.StringVar(&f.suite, "suite", "", "run the cases in this YAML `file`, and nothing else unless --live or --only says so")
	flags.StringSliceVar(&f.only, "only", nil, "check only these `groups`: card, schemas, protocol, contract, suite")
	flags.StringVar(&f.failOn, "fail-on", "error", "exit 1 from this `severity` on: error, warning or info")
	flags.StringSliceVar(&f.plan.Ignore, "ignore", nil, "skip the `rule` with this id")
	flags.StringVar(&f.plan.Skill, "skill", "", "send only to the skill with this `id`")
	flags.StringVar(&f.plan.Text, "text", "", "the `text` that starts a task for the protocol's rules (default: from the card)")
	flags.Uint64Var(&f.plan.Seed, "seed", 1, "the seed of the contract tests' inputs")
	flags.StringVar(&f.plan.Webhook.PublicURL, "push-url", "", "the public `URL` of a tunnel to the webhook")
	flags.BoolVar(&f.listedRules, "rules", false, "list the rules, and check nothing")
	return command
}

// settle checks the flags, and fills in the plan as far as it is the same for every card.
func (f *checkFlags) settle() (err error) {
	if !slices.Contains([]finding.Severity{finding.Error, finding.Warning, finding.Info}, finding.Severity(f.failOn)) {
		return fault.New(fault.Usage, "--fail-on is error, warning or info, not %q", f.failOn)
	}

	for i, id := range f.plan.Ignore {
		f.plan.Ignore[i] = strings.TrimSpace(id)
		if !check.IsRule(f.plan.Ignore[i]) {
			return fault.New(fault.Usage, "There is no rule %q", id).WithHint("`a2adesk check --rules` lists them.")
		}
	}

	for _, name := range f.only {
		group := check.Group(strings.TrimSpace(name))
		f.plan.Groups = append(f.plan.Groups, group)
		switch {
		case !slices.Contains(check.Groups, group):
			return fault.New(fault.Usage, "There is no group %q", name).WithHint("Use card, schemas, protocol, contract or suite.")
		case group == check.Contract && !f.live, group == check.Suite && f.suite == "":
			return fault.New(fault.Usage, "--only %s needs %s", group, map[check.Group]string{check.Contract: "--live", check.Suite: "--suite"}[group])
		}
	}

	f.plan.Send = f.live
	if f.only == nil && (f.suite == "" || f.live) {
		f.plan.Groups = []check.Group{check.Card, check.Schemas, check.Protocol, check.Contract}
	}
	if f.suite == "" {
		return nil
	}

	f.plan.Suite, err = suite.ReadFile(f.suite)
	if err == nil && len(f.plan.Suite.Cases) == 0 {
		return fault.New(fault.Usage, "%s has no cases", f.suite)
	}

	f.plan.Groups = append(f.plan.Groups, check.Suite)
	return err
}

// printReports exits 1 if there is a failure, which the report itself explains.
func (in *invocation) printReports(ctx context.Context, reports []check.Report, failOn finding.Severity) error {
	written := report.Formats[slices.IndexFunc(report.Formats, func(f report.Format) bool { return f.Name == in.format })].Write(reports, failOn)
	if in.json() {
		in.jsonLine(strings.TrimSpace(written))
	} else {
		in.write(written)
	}

	tally := check.Count(reports...)
	if in.format != "text" {
		in.warn(tally.String())
	}

	if ctx.Err() != nil {
		in.format = "text" // The report is the only JSON.
		return fault.New(fault.Interrupted, "Stopped by a signal")
	}

	if tally.Reaches(failOn) {
		in.exitCode = 1
	}

	return nil
}

type listedRule struct {
	ID       string           `json:"id"`
	Group    check.Group      `json:"group"`
	Severity finding.Severity `json:"severity"`
	Section  string           `json:"section,omitempty"`
	Legacy   string           `json:"section03,omitempty"`
	Demand   string           `json:"demand"`
	Fix      string           `json:"fix,omitempty"`
}

// printRules prints, as text, the manual's page of them.
func (in *invocation) printRules() error {
	var listed []listedRule
	page := "# Rules\n\nThis page is what `a2adesk check --rules` prints. Sections are of A2A 1.0.1 and, where 0.3.0 has the rule too, of that.\n"
	for _, group := range check.Groups {
		page += "\n## " + human.Label(string(group)) + "\n\n| Rule | Severity | Section | In 0.3 | What holds |\n| --- | --- | --- | --- | --- |\n"
		for _, r := range check.Rules(group) {
			listed = append(listed, listedRule{r.ID, group, r.Severity, r.Section, r.Legacy, r.Demand, r.Fix})
			page += "| " + strings.Join([]string{"`" + r.ID + "`", string(r.Severity), cmp.Or(r.Section, "ours"), r.Legacy, r.Demand}, " | ") + " |\n"
		}
	}

	if in.json() {
		return printJSON(in, listed, true)
	}

	in.write(page)
	return nil
}
