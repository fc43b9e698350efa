package suites

import (
	"context"
	"maps"
	"slices"

	"a2adesk/core/workbench"
	"a2adesk/core/workbench/requests"
	"a2adesk/ui/desktop/loop"
)

// runner runs requests, one job at a time.
type runner struct {
	feature *Feature

	// stop is nil unless a job is running.
	stop context.CancelFunc
	// current is the case that is running, or else the target that is being made ready.
	current requests.Ref
	// failures says why a target could not be run, the last time that it was asked for.
	failures map[requests.Ref]workbench.NotRun
}

// runAction returns what runs a case, a file, or all the files in a folder, or nil while something else is running.
func (f *Feature) runAction(ref requests.Ref) func() {
	if f.IsRunning() {
		return nil
	}

	return func() {
		targets := []requests.Ref{ref}
		if ref == root || slices.Contains(f.index.entries, requests.Entry{Name: ref.File, IsFolder: true}) {
			targets = f.index.filesUnder(ref.File)
		}

		f.runner.start(workbench.RequestsJob{In: f.index.in, Targets: targets}, workbench.RequestsOutcome{})
	}
}

// IsRunning reports whether there is a job to stop.
func (f *Feature) IsRunning() bool { return f.runner.stop != nil }

// Stop stops the job, if there is one, and cancels its task.
func (f *Feature) Stop() {
	if f.IsRunning() {
		f.runner.stop()
	}
}

// reset is for when another environment is picked. The rest of a job must not go there.
func (r *runner) reset() {
	r.feature.Stop()
	r.feature.Tree.Note.outcome.Set()
	clear(r.failures)
}

// errorOf returns why a case or its file could not be run.
func (r *runner) errorOf(ref requests.Ref) error { return r.failureOf(ref).Err }

func (r *runner) failureOf(ref requests.Ref) workbench.NotRun {
	if failure, hasFailed := r.failures[ref]; hasFailed {
		return failure
	}

	return r.failures[requests.Ref{File: ref.File}]
}

// start goes on from the outcome of a job that was held.
func (r *runner) start(job workbench.RequestsJob, earlier workbench.RequestsOutcome) {
	f := r.feature
	if len(job.Targets) == 0 || f.IsRunning() {
		return
	}

	isTarget := map[requests.Ref]bool{}
	for _, target := range job.Targets {
		isTarget[target] = true
		delete(r.failures, requests.Ref{File: target.File})
	}
	maps.DeleteFunc(r.failures, func(ref requests.Ref, _ workbench.NotRun) bool {
		return isTarget[ref] || isTarget[requests.Ref{File: ref.File}]
	})

	job.OnStart = func(ref requests.Ref) {
		loop.Post(func() { // The events of its runs have the window refreshed, and less often than cases may start.
			r.current = ref
			f.Tree.isStale = true
		})
	}

	jobCtx, stop := context.WithCancel(context.Background())
	r.stop = stop
	r.current = job.Targets[0]
	f.Tree.Note.outcome.Set()
	f.indexChanged()

	loop.GoInteractive(func(ctx context.Context) func() {
		unlink := context.AfterFunc(ctx, stop)
		defer unlink()

		outcome := f.bench.RunRequests(jobCtx, job, earlier)
		wasStopped := jobCtx.Err() != nil
		stop()

		return func() { r.finish(job, outcome, wasStopped) }
	})
}

func (r *runner) finish(job workbench.RequestsJob, outcome workbench.RequestsOutcome, wasStopped bool) {
	f := r.feature
	r.stop = nil
	r.current = requests.Ref{}

	if job.In.Name == f.index.in.Name && job.In.Workspace.Folder == f.index.folder() {
		for _, failure := range outcome.NotRun {
			r.failures[failure.Target] = failure
		}
	}

	f.indexChanged()
	f.host.Report(outcome.Unstored)

	switch {
	case outcome.Held != nil && !wasStopped:
		job.Targets = outcome.Held
		job.AllowsProduction = true
		f.host.AskIfProduction(outcome.Production, "Run tests", func() { r.start(job, outcome) })
	case len(job.Targets) == 1 && len(outcome.NotRun) == 1:
		if f.host.ShownRequest() != job.Targets[0] {
			f.showInFile(job.Targets[0]) // The page says why.
		}
	default:
		f.Tree.Note.showOutcome(outcome, wasStopped)
	}
}
