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
	var found client.Found
	if ctx.Err() != nil {
		return check.Report{Source: sourceOf(text, ref), Stopped: true}
	}
	if err == nil {
		found, err = in.client.Find(ctx, ref)
	}

	var plan check.Plan
	if err == nil {
		plan, err = in.planFor(ctx, f, text, ref, found)
	}
	if err != nil {
		return check.Unreadable(sourceOf(text, ref), err)
	}

	return check.NewSession(in.client, plan).Run(ctx)
}

// checkAgent takes a card that is there but is broken for a finding, and one that cannot be had for a failure.
func (in *invocation) checkAgent(ctx context.Context, f *checkFlags) (check.Report, error) {
	ref, found, err := in.findCard(ctx)
	if why := fault.From(err); why != nil && why.Code == fault.CardInvalid {
		return check.Unreadable(sourceOf(in.agent, ref), err), nil
	} else if err != nil {
		return check.Report{}, err
	}

	plan, err := in.planFor(ctx, f, in.agent, ref, found)
	if err != nil {
		return check.Report{}, err
	}

	session := check.NewSession(in.client, plan)
	defer in.showProgress(session)()

	return session.Run(ctx), nil
}

// sourceOf names a file as it was given, which is what an editor or a CI system links to.
func sourceOf(text string, ref client.Ref) string {
	if ref.File != "" {
		return text
	}
	return ref.String()
}

func (in *invocation) planFor(ctx context.Context, f *checkFlags, text string, ref client.Ref, found client.Found) (check.Plan, error) {
	plan := f.plan
	found, _ = in.client.FetchSchemas(ctx, found, nil, false) // One that is missing is a finding.
	plan.Found = in.client.Verify(ctx, found)
	plan.Source = cmp.Or(found.Source.URL, sourceOf(text, ref))
	plan.Call = ref.URL != "" || f.live || f.suite != ""
	if plan.Skill != "" {
		if _, err := findSkill(found.Card, plan.Skill); err != nil {
			return plan, err
		}
	}

	if !plan.Call {
		return plan, nil
	}

	want, err := f.want(found.Card)
	if err != nil {
		return plan, err
	}

	chosen := want != client.Preference{}
	plan.Target, err = in.aim(ctx, ref, found, want)
	if err != nil && (chosen || plan.Target.URL != "" || f.suite != "") {
		return plan, err
	}

	plan.Targets = check.EveryTarget(found.Card, plan.Target, chosen)
	return plan, nil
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
