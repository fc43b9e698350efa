package loads

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/check/load"
	"a2adesk/core/check/suite"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// source is what the users send: a request that was sent from the composer, or the cases of a file.
type source struct {
	label string
	// request is nil for a file.
	request *request.Request
	// path is the file's. An empty caseID stands for all its cases.
	path   string
	caseID string
}

// prepare reads the file as it is now.
func (s source) prepare(
	ctx context.Context, bench *workbench.Workbench, agent workbench.Agent, plan load.Plan,
) (*load.Session, error) {
	if s.request != nil {
		return bench.PrepareLoad(ctx, agent, *s.request, plan)
	}

	parsed, err := suite.ReadFile(s.path)
	if err != nil {
		return nil, err
	}

	job := workbench.SuiteJob{File: s.path, Suite: parsed}
	if s.caseID != "" {
		isChosen := func(c requests.Case) bool { return c.ID == s.caseID }
		job.Cases = []int{slices.IndexFunc(requests.CasesOf("", parsed), isChosen)}
	}

	return bench.PrepareSuiteLoad(ctx, agent, []workbench.SuiteJob{job}, plan)
}

// sourcePicker lists the request that was sent last first, if there is one.
type sourcePicker struct {
	*kit.Select
	bench     *workbench.Workbench
	onChanged func()

	sent  []source
	files []source
	// current is the chosen source's place in all.
	current  int
	listJobs loop.Queue
}

func newSourcePicker(bench *workbench.Workbench, onChanged func()) *sourcePicker {
	p := &sourcePicker{bench: bench, onChanged: onChanged}
	p.Select = kit.NewSelect(p.pick)
	p.SetOptions(nil, -1, "Nothing to send yet")

	return p
}

func (p *sourcePicker) all() []source { return slices.Concat(p.sent, p.files) }

func (p *sourcePicker) chosen() (source, bool) {
	if all := p.all(); p.current < len(all) {
		return all[p.current], true
	}

	return source{}, false
}

func (p *sourcePicker) pick(index int) {
	var labels []string
	for _, s := range p.all() {
		labels = append(labels, s.label)
	}

	p.current = max(index, 0)
	p.SetOptions(labels, min(p.current, len(labels)-1), "Nothing to send yet")
	p.onChanged()
}

func (p *sourcePicker) offer(sent source) {
	p.sent = []source{sent}
	p.pick(0)
}

// listSuites keeps the choice if it is still there.
func (p *sourcePicker) listSuites(agent agents.Agent) {
	p.listJobs.Replace(func(context.Context) func() {
		files := p.findSuites(agent)

		return func() {
			before, _ := p.chosen()
			p.files = files
			p.pick(slices.Index(p.all(), before))
		}
	})
}

func (p *sourcePicker) findSuites(agent agents.Agent) []source {
	folder := p.bench.Workspaces.Current().Workspace.Folder
	files, _ := p.bench.Requests.ReadAll(folder) // The tree of requests reports a folder that cannot be read.
	mention := strings.TrimSuffix(p.bench.MentionOf(agent), "/")

	var sources []source
	for _, file := range files {
		if file.Agent != "" && strings.TrimSuffix(file.Agent, "/") != mention {
			continue
		}

		title := human.Line(requests.Title(file.Name), 40)
		path := folder.Path(file.Name)
		if len(file.Cases) > 1 {
			sources = append(sources, source{label: title + ": all " + human.Count(len(file.Cases), "case"), path: path})
		}

		for _, c := range file.Cases {
			sources = append(sources, source{label: title + ": " + human.Line(c.Name, 60), path: path, caseID: c.ID})
		}
	}

	return sources
}
