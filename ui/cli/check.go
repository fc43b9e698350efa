package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/check"
	"a2adesk/core/check/report"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
)

type checkCommand struct {
	app        *app
	target     targetFlags
	signIn     signin.Flags
	suites     suiteFlags
	production productionFlag
	reports    reportFlags
	baseline   baselineFlags
	// bench is nil unless the check is recorded.
	bench *workbench.Workbench

	// passedOver is what the folders held besides cards.
	passedOver []report.PassedOver

	// basePlan holds the flags that go into the plan as they are.
	basePlan   check.Plan
	live       bool
	record     bool
	only       []string
	ignore     []string
	failOn     string
	listRules  bool
	countCalls bool
}

func newCheckCommand(app *app) *cobra.Command {
	c := &checkCommand{app: app}
	command := &cobra.Command{
		Use:   "check [CARD...]",
		Short: "Say what is wrong with a card, its schemas and the agent",
		Long: "Say what is wrong with a card, its schemas and the agent. " +
			"Each CARD is a file, a folder of them, or a URL.\n" +
			"A file is checked offline, and an agent at a URL is only read, unless --live or --suite says so.",
		Example: "  a2adesk check cards/ --baseline known.json --report sarif=checks.sarif\n" +
			"  a2adesk check -a localhost:41300/hotels --live\n" +
			"  a2adesk check --suite requests --env staging",
		Annotations: map[string]string{extraFormatsKey: "junit html markdown sarif"},
		PreRun:      func(*cobra.Command, []string) { app.workspace.fallback = c.suites.folder() },
		RunE:        app.action(c.open),
	}

	flags := command.Flags()
	c.target.register(flags)
	c.signIn.Register(flags)
	c.suites.register(flags)
	c.production.register(flags)
	c.reports.register(flags)
	c.baseline.register(flags)
	c.registerBudget(flags)

	flags.BoolVar(&c.live, "live", false, "also send messages: the rest of the protocol's rules, and contract tests")
	flags.BoolVar(&c.record, "record", false, "keep the results for the window, and the suites' runs in the history")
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

	if err := c.reports.parse(); err != nil {
		return err
	}

	plan, err := c.plan(runner.Workspaces.Current().Workspace)
	if err != nil {
		return err
	}

	subjects, err := c.subjects(runner, args)
	if err != nil {
		return err
	}

	if c.countCalls {
		return c.printCallCounts(ctx, runner, subjects, plan)
	}

	if plan.Webhook.PublicURL != "" {
		runner.Runs.Webhooks.Configure(plan.Webhook)
	}

	checker := &checker{app: c.app, runner: runner, target: c.target, plan: plan, production: c.production}
	reports, err := checker.checkAll(ctx, subjects, &c.signIn)
	if err != nil {
		c.keepFailure(subjects, err)
		return err
	}

	reports, baselineErr := c.baseline.finish(c.app.out, plan.Policy.Baseline, reports)
	c.keep(subjects, reports)

	batch := report.Batch{Reports: reports, FailOn: failOn, PassedOver: c.passedOver, Version: c.app.env.Version}
	c.print(batch)

	return c.exitError(ctx, batch, errors.Join(baselineErr, c.reports.write(batch)))
}

// keep stores the results if the check is recorded. Those of another endpoint say nothing of the agent itself.
func (c *checkCommand) keep(subjects []subject, reports []check.Report) {
	if c.bench == nil || c.target.preference.Endpoint != "" {
		return
	}

	for i, s := range subjects {
		if err := c.bench.KeepCheck(workbench.Mention{Text: s.address, File: s.file}, reports[i]); err != nil {
			c.app.out.Warn("Warning: the results of " + s.address + " could not be stored: " + err.Error())
		}
	}
}

// keepFailure stores that the only agent's card could not be had, so that its last verdict does not stand.
func (c *checkCommand) keepFailure(subjects []subject, err error) {
	code := fault.From(err).Code
	if len(subjects) == 1 && (code == fault.Unreachable || code == fault.CardNotFound) {
		c.keep(subjects, []check.Report{check.UnreadableCardReport(check.Plan{}, err)})
	}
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
func (c *checkCommand) plan(in *workspace.Workspace) (check.Plan, error) {
	plan := c.basePlan
	plan.AllowSend = c.live
	if err := validateBudget(plan); err != nil {
		return plan, err
	}

	var err error
	plan.Policy, err = c.baseline.readPolicy(in)
	if err != nil {
		return plan, err
	}

	plan.IgnoredRules, err = parseRuleIDs(c.ignore, plan.Policy)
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

func parseRuleIDs(texts []string, policy *check.Policy) ([]string, error) {
	var ids []string
	for _, text := range texts {
		id := strings.TrimSpace(text)
		if err := check.ValidateRulePattern(id, policy.HouseRuleIDs()); err != nil {
			return nil, fault.From(err).WithHint("`a2adesk check --rules` lists them.")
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

func (c *checkCommand) print(batch report.Batch) {
	out := c.app.out

	format, _ := report.FindFormat(out.Format) // It is one of the command's.
	if text := format.Render(batch); out.IsJSON() {
		out.RawJSON(strings.TrimSpace(text))
	} else {
		out.Print(text)
	}

	if out.Format != output.Text {
		out.Note(report.DescribePassedOver(batch.PassedOver))
		out.Warn(check.Count(batch.Reports...).String())
	}
}

// exitError is for a check whose report has been printed. It is errSilent if only the verdict is bad.
func (c *checkCommand) exitError(ctx context.Context, batch report.Batch, writeErr error) error {
	switch {
	case ctx.Err() != nil:
		c.app.out.OmitErrorJSON()
		return fault.New(fault.Interrupted, "Stopped by a signal")
	case writeErr != nil:
		c.app.out.OmitErrorJSON()
		return writeErr
	case !batch.Passed():
		return errSilent
	default:
		return nil
	}
}
