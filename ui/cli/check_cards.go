package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
)

// cardsIn puts a folder's JSON files in its place.
func cardsIn(given []string) (refs []string, err error) {
	for _, text := range given {
		if info, err := os.Stat(text); err != nil || !info.IsDir() {
			refs = append(refs, text)
			continue
		}

		before := len(refs)
		err := filepath.WalkDir(text, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".json") {
				refs = append(refs, path)
			}
			return err
		})

		if err != nil || len(refs) == before {
			return nil, fault.New(fault.CardNotFound, "No card could be read in %s: %v", text, cmp.Or(err, errors.New("it has no .json file")))
		}
	}

	return refs, nil
}

func (in *invocation) checkAll(ctx context.Context, f *checkFlags, args []string) ([]check.Report, error) {
	if in.agent != "" && (args == nil || in.agent != os.Getenv("A2ACLI_AGENT_CARD")) {
		args = append([]string{in.agent}, args...)
	} else if len(args) == 0 && f.plan.Suite.Agent != "" {
		args = []string{f.plan.Suite.Agent}
	}

	refs, err := cardsIn(args)
	switch {
	case err != nil:
		return nil, err
	case len(refs) == 0:
		return nil, fault.New(fault.Usage, "Nothing was given to check").WithHint("Add card files, or -a with a host or a URL.")
	case len(refs) == 1:
		in.agent = refs[0]
		r, err := in.checkAgent(ctx, f)
		return []check.Report{r}, err
	case in.flaggedSignIn || f.preference.Endpoint != "":
		return nil, fault.New(fault.Usage, "Credentials and --endpoint are for one agent, and %d were given", len(refs)).WithHint("Use `a2adesk auth login` for each.")
	}

	in.signIn = signInFlags{} // Those of the environment are for one agent too.
	defer debug.SetGCPercent(debug.SetGCPercent(400))

	reports := make([]check.Report, len(refs))
	var next atomic.Int64
	var workers sync.WaitGroup

	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(refs); i = int(next.Add(1)) - 1 {
				reports[i] = in.checkOneOfMany(ctx, f, refs[i])
			}
		})
	}

	workers.Wait()
	return reports, nil
}

func (in *invocation) checkOneOfMany(ctx context.Context, f *checkFlags, text string) check.Report {
	ref, err := client.ParseRef(text)
	source := sourceOf(text, ref)
	if ctx.Err() != nil {
		return check.Report{Source: source, Stopped: true}
	}
	if err != nil {
		return check.Unreadable(source, err)
	}

	bindings, err := f.check()
	if err != nil {
		return check.Unreadable(source, err)
	}

	agent, err := in.runner.Find(ctx, workbench.Lookup{Ref: ref, Preference: f.preference, Bindings: bindings})
	if err != nil {
		return check.Unreadable(source, err)
	}

	session, err := in.runner.PrepareCheck(ctx, agent, f.planFor(source))
	if err != nil {
		return check.Unreadable(source, err)
	}

	return session.Run(ctx)
}

// checkAgent takes a card that is there but is broken for a finding, and one that cannot be had for a failure.
func (in *invocation) checkAgent(ctx context.Context, f *checkFlags) (check.Report, error) {
	agent, err := in.findCard(ctx, &f.targetFlags)
	source := sourceOf(in.agent, agent.Ref)
	if err != nil && fault.From(err).Code == fault.CardInvalid {
		return check.Unreadable(source, err), nil
	}
	if err != nil {
		return check.Report{}, err
	}

	session, err := in.runner.PrepareCheck(ctx, agent, f.planFor(source))
	if err != nil {
		return check.Report{}, err
	}
	defer in.showProgress(session)()

	return session.Run(ctx), nil
}

func (f *checkFlags) planFor(source string) check.Plan {
	plan := f.plan
	plan.Source = source

	return plan
}

// sourceOf names a file as it was given, which is what an editor or a CI system links to.
func sourceOf(text string, ref client.Ref) string {
	if ref.File != "" {
		return text
	}
	return ref.String()
}

// showProgress says now and then how far a long check has got, in lines, since stderr may be a log.
func (in *invocation) showProgress(session *check.Session) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for pause := 2 * time.Second; clock.Sleep(ctx, clock.System, pause) == nil; pause = min(pause*3/2, time.Minute) {
			now := session.Progress()
			in.note(human.Number(len(now.Results)) + " of " + human.Count(now.Expected, "check") + " so far\n")
		}
	})

	return func() {
		cancel()
		watcher.Wait()
	}
}
