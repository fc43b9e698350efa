package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/collector"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
)

// The interval between progress lines grows from the first to the maximum.
const (
	firstProgressInterval = 2 * time.Second
	maxProgressInterval   = time.Minute
)

// checker checks cards against one plan.
type checker struct {
	app    *app
	runner *workbench.Runner
	target targetFlags
	plan   check.Plan
}

// checkAll returns a report for each address. Credentials belong to one agent, so with several
// addresses those of the flags are refused, and those of the environment are ignored.
func (c *checker) checkAll(ctx context.Context, addresses []string, signIn *signin.Flags) ([]check.Report, error) {
	if len(addresses) == 0 {
		return nil, fault.New(fault.Usage, "Nothing was given to check").
			WithHint("Add card files, or -a with a host or a URL.")
	}

	if len(addresses) == 1 {
		report, err := c.checkSingle(ctx, addresses[0], c.app.credentials(signIn))
		return []check.Report{report}, err
	}

	if signIn.HasCredentials() || c.target.preference.Endpoint != "" {
		const message = "Credentials and --endpoint are for one agent, and %d were given"
		return nil, fault.New(fault.Usage, message, len(addresses)).WithHint("Use `a2adesk auth login` for each.")
	}

	return c.checkBatch(ctx, addresses), nil
}

// checkSingle checks the only agent that was given. An invalid card is a finding,
// but a card that cannot be fetched is an error.
func (c *checker) checkSingle(
	ctx context.Context,
	address string,
	credentials workbench.Credentials,
) (check.Report, error) {
	query := agentQuery{address: address, target: c.target, credentials: credentials}
	agent, err := c.app.findAgent(ctx, c.runner, query)
	source := sourceName(address, agent.Ref)
	if err != nil && fault.From(err).Code == fault.CardInvalid {
		return check.UnreadableCardReport(source, err), nil
	}
	if err != nil {
		return check.Report{}, err
	}

	session, err := c.prepare(ctx, agent, source)
	if err != nil {
		return check.Report{}, err
	}

	stopProgress := showProgress(c.app.out, session)
	defer stopProgress()

	return session.Run(ctx), nil
}

// checkBatch checks several cards in parallel, and returns their reports in the same order.
func (c *checker) checkBatch(ctx context.Context, addresses []string) []check.Report {
	done := collector.Busy()
	defer done()

	reports := make([]check.Report, len(addresses))

	var taken atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for {
				i := int(taken.Add(1)) - 1
				if i >= len(addresses) {
					return
				}
				reports[i] = c.checkInBatch(ctx, addresses[i])
			}
		})
	}
	workers.Wait()

	return reports
}

// checkInBatch checks one card of several. Every error is a finding, so that the other cards are still checked.
func (c *checker) checkInBatch(ctx context.Context, address string) check.Report {
	lookup, err := agentQuery{address: address, target: c.target}.lookup(c.runner)
	source := sourceName(address, lookup.Ref)
	if ctx.Err() != nil {
		return check.Report{Source: source, Stopped: true}
	}
	if err != nil {
		return check.UnreadableCardReport(source, err)
	}

	agent, err := c.runner.Find(ctx, lookup)
	if err != nil {
		return check.UnreadableCardReport(source, err)
	}

	session, err := c.prepare(ctx, agent, source)
	if err != nil {
		return check.UnreadableCardReport(source, err)
	}

	return session.Run(ctx)
}

func (c *checker) prepare(ctx context.Context, agent workbench.Agent, source string) (*check.Session, error) {
	plan := c.plan
	plan.Source = source

	session, err := c.runner.PrepareCheck(ctx, agent, plan)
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

// expandFolders replaces each folder among the addresses with the JSON files under it.
func expandFolders(addresses []string) ([]string, error) {
	var expanded []string
	for _, address := range addresses {
		if info, err := os.Stat(address); err != nil || !info.IsDir() {
			expanded = append(expanded, address)
			continue
		}

		files, err := findJSONFiles(address)
		if err != nil {
			return nil, fault.New(fault.CardNotFound, "No card could be read in %s: %v", address, err)
		}
		expanded = append(expanded, files...)
	}

	return expanded, nil
}

// findJSONFiles returns the JSON files under a folder. It is an error if there are none.
func findJSONFiles(folder string) ([]string, error) {
	var files []string
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}

		if !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".json") {
			files = append(files, path)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	if len(files) == 0 {
		return nil, errors.New("it has no .json file")
	}

	return files, nil
}

// showProgress reports a long check's progress until stop is called. It prints whole lines, since stderr may be a log.
func showProgress(out *output.Printer, session *check.Session) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())

	var reporter sync.WaitGroup
	reporter.Go(func() {
		interval := firstProgressInterval
		for {
			if err := clock.Sleep(ctx, clock.System, interval); err != nil {
				return
			}

			progress := session.Progress()
			done := human.Number(len(progress.Trials))
			out.Note(done + " of " + human.Count(progress.ExpectedTrials, "check") + " so far\n")

			interval = min(interval*3/2, maxProgressInterval)
		}
	})

	return func() {
		cancel()
		reporter.Wait()
	}
}
