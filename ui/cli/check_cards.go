package cli

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"a2adesk/core/base/collector"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
)

var errNothingToCheck = fault.New(fault.Usage, "Nothing was given to check").
	WithHint("Add card files, or -a with a host or a URL.")

// checker checks cards against one plan.
type checker struct {
	app        *app
	runner     *workbench.Runner
	target     targetFlags
	plan       check.Plan
	production productionFlag
}

// checkAll returns a report for each subject. Credentials belong to one agent, so with several
// subjects those of the flags are refused, and those of the environment are ignored.
func (c *checker) checkAll(ctx context.Context, subjects []subject, signIn *signin.Flags) ([]check.Report, error) {
	if len(subjects) == 0 {
		return nil, errNothingToCheck
	}

	if len(subjects) == 1 {
		report, err := c.checkSingle(ctx, subjects[0], c.app.credentials(signIn))
		return []check.Report{report}, err
	}

	if signIn.HasCredentials() || c.target.preference.Endpoint != "" {
		const message = "Credentials and --endpoint are for one agent, and %d were given"
		return nil, fault.New(fault.Usage, message, len(subjects)).WithHint("Use `a2adesk auth login` for each.")
	}

	if c.plan.AllowSend || len(subjects[0].jobs) > 0 {
		return c.checkSending(ctx, subjects)
	}

	return c.checkBatch(ctx, subjects), nil
}

// checkSingle checks the only agent that was given. An invalid card is a finding,
// but a card that cannot be fetched is an error.
func (c *checker) checkSingle(ctx context.Context, s subject, credentials workbench.Credentials) (check.Report, error) {
	query := agentQuery{address: s.address, file: s.file, target: c.target, credentials: credentials}
	agent, err := c.app.findAgent(ctx, c.runner, query)
	source := sourceName(s.address, agent.Ref)
	if err != nil && fault.From(err).Code == fault.CardInvalid {
		return c.unreadable(source, agent.Ref, err), nil
	}
	if err != nil {
		return check.Report{}, err
	}

	session, err := c.prepare(ctx, agent, source, s.jobs)
	if err != nil {
		return check.Report{}, err
	}

	c.announceCalls(ctx, agent, session)
	if err := c.confirm(ctx, agent); err != nil {
		return check.Report{}, err
	}

	return c.runWithProgress(ctx, session), nil
}

func (c *checker) runWithProgress(ctx context.Context, session *check.Session) check.Report {
	stopProgress := showProgress(c.app.out, func() string { return describeCheck(session.Progress()) })
	report := session.Run(ctx)
	stopProgress()

	if calls := session.Progress().Calls; calls > 0 {
		c.app.out.Warn("The contract tests made " + human.Count(calls, "call") + ".")
	}

	return report
}

// confirm asks before a live check of production. A suite sends only what the user wrote.
func (c *checker) confirm(ctx context.Context, agents ...workbench.Agent) error {
	if !c.plan.AllowSend {
		return nil
	}

	return c.production.confirm(ctx, c.app, "A live check", agents...)
}

// checkBatch checks several cards in parallel, and returns their reports in the same order.
func (c *checker) checkBatch(ctx context.Context, subjects []subject) []check.Report {
	done := collector.Busy()
	defer done()

	reports := make([]check.Report, len(subjects))
	inParallel(len(subjects), func(i int) {
		reports[i] = c.prepareInBatch(ctx, subjects[i]).run(ctx)
	})

	return reports
}

// checkSending checks several agents that are to get messages. None gets any until all are ready.
func (c *checker) checkSending(ctx context.Context, subjects []subject) ([]check.Report, error) {
	prepared := make([]preparedCheck, len(subjects))
	inParallel(len(subjects), func(i int) { prepared[i] = c.prepareInBatch(ctx, subjects[i]) })

	var agents []workbench.Agent
	for _, p := range prepared {
		if _, isOfSuite := errors.AsType[*workbench.SuiteError](p.err); isOfSuite {
			return nil, p.err
		}
		if p.session != nil {
			agents = append(agents, p.agent)
			c.announceCalls(ctx, p.agent, p.session)
		}
	}

	if err := c.confirm(ctx, agents...); err != nil {
		return nil, err
	}

	reports := make([]check.Report, len(subjects))
	if len(subjects[0].jobs) == 0 {
		inParallel(len(subjects), func(i int) { reports[i] = prepared[i].run(ctx) })
		return reports, nil
	}

	for i, p := range prepared { // One suite may rely on another.
		if p.session == nil {
			reports[i] = p.run(ctx)
		} else {
			reports[i] = c.runWithProgress(ctx, p.session)
		}
	}

	return reports, nil
}

// inParallel calls work with each index below a count, on all cores.
func inParallel(count int, work func(index int)) {
	var taken atomic.Int64
	var workers sync.WaitGroup

	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
				work(i)
			}
		})
	}

	workers.Wait()
}

// preparedCheck is one card of several. With neither a session nor an error, the check was stopped before it.
type preparedCheck struct {
	source  string
	agent   workbench.Agent
	session *check.Session
	err     error
	// failure is the report on the error.
	failure check.Report
}

// run makes an error a finding, so that the other cards are still checked.
func (p preparedCheck) run(ctx context.Context) check.Report {
	switch {
	case p.err != nil:
		return p.failure
	case p.session == nil:
		return check.Report{Source: p.source, Stopped: true}
	default:
		return p.session.Run(ctx)
	}
}

func (c *checker) prepareInBatch(ctx context.Context, s subject) preparedCheck {
	lookup, err := agentQuery{address: s.address, file: s.file, target: c.target}.lookup(c.runner)
	p := preparedCheck{source: sourceName(s.address, lookup.Ref)}
	if ctx.Err() != nil {
		return p
	}

	if err == nil {
		p.agent, err = c.runner.Find(ctx, lookup)
	}
	if err == nil {
		p.session, err = c.prepare(ctx, p.agent, p.source, s.jobs)
	}

	if err != nil {
		p.err = err
		p.failure = c.unreadable(p.source, lookup.Ref, err)
	}

	return p
}

func (c *checker) unreadable(source string, ref client.Ref, err error) check.Report {
	plan, _ := c.runner.WithWorkspace(c.plan, ref) // The plan has its policy already.
	plan.Source = source

	return check.UnreadableCardReport(plan, err)
}

func (c *checker) prepare(
	ctx context.Context,
	agent workbench.Agent,
	source string,
	jobs []workbench.SuiteJob,
) (*check.Session, error) {
	plan := c.plan
	plan.Source = source

	session, err := c.runner.PrepareCheck(ctx, agent, plan, jobs...)
	return session, withMismatchHint(err)
}

// sourceName returns a card's name in a report. A file keeps the path that was typed,
// because that is what an editor or a CI system links to.
func sourceName(address string, ref client.Ref) string {
	if ref.File != "" || ref == (client.Ref{}) {
		return address
	}

	return ref.String()
}

// describeCheck is one line of progress.
func describeCheck(progress check.Progress) string {
	text := human.Number(len(progress.Trials)) + " of " + human.Count(progress.ExpectedTrials, "check") + " so far"
	if progress.Calls > 0 {
		text += ", and " + human.Count(progress.Calls, "call") + " in the contract tests"
	}

	return text
}
