// Package suites is the workspace's requests in the window: their tree, a page for each file, the bar above a request
// that is open in a composer, and the dialogs that save one.
//
// A requests.Ref with no id stands for a whole file or a folder.
package suites

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/remedy"
)

// Host is what the feature needs from the window around it.
type Host interface {
	// ShowFile goes to a file's page.
	ShowFile(name string) *Page
	// ShowRequest goes to the composer that has a case open, on its agent's page.
	ShowRequest(agentID string, ref requests.Ref, takesFocus bool)
	// ShowRun opens a run in its conversation.
	ShowRun(id run.ID)
	// ShownRequest returns the file or the case on screen, or the zero Ref.
	ShownRequest() requests.Ref
	// ShownAgent returns the agent on screen, or the zero Agent.
	ShownAgent() agents.Agent
	// FollowRequests gives each tab the place that its file or case has now. It closes one whose place is zero.
	FollowRequests(placeOf func(requests.Ref) requests.Ref)

	// AskIfProduction calls proceed once the user agrees to act on an agent.
	AskIfProduction(agent workbench.Agent, action string, proceed func())
	// SignIn opens the sign-in panel for an agent that has refused a call.
	SignIn(agentID string, cause *fault.Fault, onSignedIn func())
	Report(err error)
	ReportDone(message string)
	// Changed asks for the window to be refreshed.
	Changed()
}

// Feature holds what the views share.
type Feature struct {
	Tree *Tree

	host   Host
	bench  *workbench.Workbench
	index  *index
	runner *runner

	pages map[*Page]bool
	bars  map[*Bar]bool
	// changes orders all that reads or writes a case on the user's behalf.
	changes loop.Queue
	// opening is the case that was last picked to be opened. An agent may be slow to give its card.
	opening requests.Ref
	// lastSaved is the file that each agent's requests were last saved to.
	lastSaved map[string]string
}

// New reads nothing until Start is called.
func New(host Host, bench *workbench.Workbench) *Feature {
	f := &Feature{host: host, bench: bench, pages: map[*Page]bool{}, bars: map[*Bar]bool{}}
	f.index = newIndex(bench, f.indexChanged)
	f.runner = &runner{feature: f, failures: map[requests.Ref]workbench.NotRun{}}
	f.Tree = newTree(f)
	f.forget()

	return f
}

// Start lists the current workspace's requests, and follows them from then on.
func (f *Feature) Start() { f.index.start(f.environmentChanged, f.filesChanged) }

// forget drops what is known of the last workspace.
func (f *Feature) forget() {
	f.lastSaved = map[string]string{}
	f.Tree.unfolded = map[string]bool{}
}

func (f *Feature) workspace() *workspace.Workspace { return f.index.in.Workspace }

func (f *Feature) environmentChanged(isAnotherFolder bool) {
	f.runner.reset()
	f.opening = requests.Ref{}

	if isAnotherFolder {
		f.forget()
	}
}

func (f *Feature) filesChanged(covers func(name string) bool) {
	for bar := range f.bars {
		if covers(bar.ref.File) {
			bar.reload()
		}
	}
}

func (f *Feature) indexChanged() {
	f.Tree.rebuild()
	f.host.Changed()
}

// errorNotice shows an error with what may resolve it, after which retry is called. The agent's id may be empty.
func (f *Feature) errorNotice(err error, agentID string, retry func()) kit.View {
	failure := fault.From(err)

	var signIn kit.View
	if agentID != "" {
		signIn = kit.SignInButton(failure, func() { f.host.SignIn(agentID, failure, retry) })
	}

	return remedy.Notice(failure, f.index.in, retry, signIn, kit.NewButton(kit.Link, "Try again", retry))
}

// change runs some work in order with the other changes, and passes its error to done.
func (f *Feature) change(work func() error, done func(error)) {
	f.changes.Add(func(context.Context) func() {
		err := work()
		return func() { done(err) }
	})
}

// open shows a case in its agent's composer, and one with no id in its file's page. A composer holds one message, so a
// case of several turns or rows is shown in its file too.
func (f *Feature) open(c requests.Case, takesFocus bool) {
	if c.ID == "" || c.HasTurns || c.HasRows {
		f.showInFile(c.Ref)
		return
	}

	f.findAndOpen(c.Ref, takesFocus)
}

func (f *Feature) showInFile(ref requests.Ref) *Page {
	f.opening = requests.Ref{}

	page := f.host.ShowFile(ref.File)
	if ref.ID != "" {
		page.showCase(ref)
	}

	return page
}

func (f *Feature) openInComposer(ref requests.Ref) { f.findAndOpen(ref, true) }

// findAndOpen shows the case in its file, with the reason, if its agent cannot be found.
func (f *Feature) findAndOpen(ref requests.Ref, takesFocus bool) {
	in := f.index.in
	f.opening = ref
	f.host.Changed()

	loop.Go(func(ctx context.Context) func() {
		agent, err := f.bench.AgentOfRequest(ctx, in, ref)

		return func() {
			if f.opening != ref {
				return
			}

			f.opening = requests.Ref{}
			if err == nil {
				f.host.ShowRequest(agent.ID, ref, takesFocus)
				return
			}

			f.showInFile(ref).showFailure(err, func() { f.openInComposer(ref) })
		}
	})
}

// follow has the views and the tabs go with some files or a case.
func (f *Feature) follow(placeOf placeFunc) {
	for bar := range f.bars {
		bar.follow(placeOf(bar.ref))
	}
	for page := range f.pages {
		page.follow(placeOf(page.Ref()))
	}

	f.Tree.follow(placeOf)
	f.host.FollowRequests(placeOf)
}

// rearrange moves or deletes something, once the unsaved edits in it have been kept, so that they go with it. The
// work returns where each file and case is afterwards, or nil if nothing has moved.
func (f *Feature) rearrange(
	scope requests.Ref,
	work func(*workspace.Workspace) (placeOf placeFunc, err error),
	done func(error),
) {
	w := f.workspace()
	for bar := range f.bars {
		bar.checkTimer.Flush()
	}

	var placeOf placeFunc
	apply := func() (err error) {
		placeOf, err = work(w)
		return err
	}
	finish := func(err error) {
		if placeOf == nil || w.Folder != f.workspace().Folder {
			placeOf = func(ref requests.Ref) requests.Ref { return ref }
		}

		f.follow(placeOf)
		done(err)
	}

	waiting := 1
	proceed := func() {
		waiting--
		if waiting == 0 {
			f.change(apply, finish)
		}
	}

	for page := range f.pages {
		if scope.ID == "" && workspace.IsAtOrUnder(page.name, scope.File) {
			waiting++
			page.suspend(proceed)
		}
	}
	proceed()
}
