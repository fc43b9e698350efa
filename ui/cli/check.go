package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/check"
	"a2adesk/core/check/report"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
)

type checkCommand struct {
	app        *app
	target     targetFlags
	signIn     signin.Flags
	suites     suiteFlags
	production productionFlag
	// bench is nil unless the check is recorded.
	bench *workbench.Workbench

	// basePlan holds the flags that go into the plan as they are.
	basePlan  check.Plan
	live      bool
	record    bool
	only      []string
	ignore    []string
	failOn    string
	listRules bool
}

func newCheckCommand(app *app) *cobra.Command {
	c := &checkCommand{app: app}
	command := &cobra.Command{
		Use:   "check [CARD...]",
		Short: "Say what is wrong with a card, its schemas and the agent",
		Long: "Say what is wrong with a card, its schemas and the agent. " +
			"Each CARD is a file, a folder of them, or a URL.\n" +
			"A file is checked offline, and an agent at a URL is sent no message, unless --live or --suite says so.",
		Example: "  a2adesk check cards/ -o junit > checks.xml\n" +
			"  a2adesk check -a localhost:41300/hotels --live\n" +
			"  a2adesk check --suite requests --env staging",
		Annotations: map[string]string{extraFormatsKey: "junit html"},
		PreRun:      func(*cobra.Command, []string) { app.workspace.fallback = c.suites.folder() },
		RunE:        app.action(c.open),
	}

	flags := command.Flags()
	c.target.register(flags)
	c.signIn.Register(flags)
	c.suites.register(flags)
	c.production.register(flags)

	flags.BoolVar(&c.live, "live", false, "also send messages: the rest of the protocol's rules, and contract tests")
	flags.BoolVar(&c.record, "record", false, "keep the suites' runs in the history, and their verdicts for the window")
	flags.StringSliceVar(&c.only, "only", nil, "check only these `groups`: card, schemas, protocol, contract, suite")
	flags.StringSliceVar(&c.ignore, "ignore", nil, "skip the `rule` with this id")
	flags.StringVar(&c.failOn, "fail-on", "error", "exit 1 from this `severity` on: error, warning or info")
	flags.BoolVar(&c.listRules, "rules", false, "list the rules, and check nothing")

	flags.StringVar(&c.basePlan.Skill, "skill", "", "send only to the skill with this `id`")
	flags.StringVar(&c.basePlan.Text, "text", "",
		"the `text` that starts a task for the protocol's rules (default: from the card)")
	flags.Uint64Var(&c.basePlan.Seed, "seed", 1, "the seed of the contract tests' inputs")
	flags.StringVar(&c.basePlan.Webhook.PublicURL, "push-url", "", "the public `URL` of a tunnel to the webhook")

	return command
}

// open opens the store only if the check is recorded.
func (c *checkCommand) open(ctx context.Context, args []string) error {
	if !c.record {
		return c.app.withRunner(func(runner *workbench.Runner) error { return c.run(ctx, runner, args) })
	}

	return c.app.withWorkbench(func(bench *workbench.Workbench) error {
		c.bench = bench
		return c.run(ctx, bench.Runner, args)
	})
}

func (c *checkCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	if c.listRules {
		return printRules(c.app.out)
	}

	failOn, err := parseFailOn(c.failOn)
	if err != nil {
		return err
	}

	plan, err := c.plan()
	if err != nil {
		return err
	}

	subjects, err := c.subjects(runner, args)
	if err != nil {
		return err
	}

	if plan.Webhook.PublicURL != "" {
		runner.Runs.Webhooks.Configure(plan.Webhook)
	}

	checker := &checker{app: c.app, runner: runner, target: c.target, plan: plan, production: c.production}
	reports, err := checker.checkAll(ctx, subjects, &c.signIn)
	if err != nil {
		return err
	}

	return c.printReports(ctx, reports, failOn)
}

func parseFailOn(text string) (finding.Severity, error) {
	severity := finding.Severity(text)
	switch severity {
	case finding.Error, finding.Warning, finding.Info:
		return severity, nil
	default:
		return "", fault.New(fault.Usage, "--fail-on is error, warning or info, not %q", text)
	}
}

// plan validates the flags, and returns the part of the plan that is the same for every card.
func (c *checkCommand) plan() (check.Plan, error) {
	plan := c.basePlan
	plan.AllowSend = c.live

	var err error
	plan.IgnoredRules, err = parseRuleIDs(c.ignore)
	if err != nil {
		return plan, err
	}

	plan.Groups, err = c.groups()
	if err != nil {
		return plan, err
	}

	if c.suites.isGiven() {
		plan.Groups = append(plan.Groups, check.Suite)
	}

	return plan, nil
}

func parseRuleIDs(texts []string) ([]string, error) {
	var ids []string
	for _, text := range texts {
		id := strings.TrimSpace(text)
		if !check.IsRule(id) {
			return nil, fault.New(fault.Usage, "There is no rule %q", text).
				WithHint("`a2adesk check --rules` lists them.")
		}
		ids = append(ids, id)
	}

	return ids, nil
}

// groups returns the groups that --only names, or else the default ones.
func (c *checkCommand) groups() ([]check.Group, error) {
	onlySuite := c.suites.isGiven() && !c.live
	if c.only == nil && !onlySuite {
		return []check.Group{check.Card, check.Schemas, check.Protocol, check.Contract}, nil
	}

	var groups []check.Group
	for _, name := range c.only {
		group := check.Group(strings.TrimSpace(name))
		switch {
		case !slices.Contains(check.Groups, group):
			return nil, fault.New(fault.Usage, "There is no group %q", name).
				WithHint("Use card, schemas, protocol, contract or suite.")
		case group == check.Contract && !c.live:
			return nil, fault.New(fault.Usage, "--only %s needs --live", group)
		case group == check.Suite && !c.suites.isGiven():
			return nil, fault.New(fault.Usage, "--only %s needs --suite", group)
		}
		groups = append(groups, group)
	}

	return groups, nil
}

// printReports prints the reports, and returns errSilent if a finding is at least as severe as failOn.
func (c *checkCommand) printReports(ctx context.Context, reports []check.Report, failOn finding.Severity) error {
	out := c.app.out

	i := slices.IndexFunc(report.Formats, func(format report.Format) bool { return format.Name == out.Format })
	text := report.Formats[i].Render(reports, failOn)
	if out.IsJSON() {
		out.RawJSON(strings.TrimSpace(text))
	} else {
		out.Print(text)
	}

	totals := check.Count(reports...)
	if out.Format != output.Text {
		out.Warn(totals.String())
	}

	if ctx.Err() != nil {
		out.OmitErrorJSON()
		return fault.New(fault.Interrupted, "Stopped by a signal")
	}
	if totals.HasAtLeast(failOn) {
		return errSilent
	}

	return nil
}
