package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/check"
	"a2adesk/core/team"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/standings"
	"a2adesk/core/workbench/workspace"
)

// KeepCheck adds a report to the standing of the agent that a text stands for.
func (w *Workbench) KeepCheck(mention Mention, report check.Report) error {
	environment := cmp.Or(mention.Environment, w.Workspaces.Current())

	agent, err := w.standingOwner(mention)
	if err != nil {
		return err
	}

	return w.Standings.Record(environment.Workspace.Folder, agent, report)
}

// standingOwner gives an agent one name, however it was written.
func (w *Workbench) standingOwner(mention Mention) (standings.Agent, error) {
	if text := strings.TrimSpace(mention.Text); strings.HasPrefix(text, team.DemoPrefix) {
		return standings.Agent{Mention: text}, nil
	}

	saved, isKnown, err := w.KnownAgent(mention)
	if err != nil || isKnown {
		return w.StandingOwnerOf(saved), err
	}

	lookup, err := w.Locate(mention)
	if alias := lookup.Ref.Alias; alias.Name != "" {
		return standings.Agent{Mention: namePrefix + alias.Name, Environment: alias.Environment}, err
	}

	return standings.Agent{Mention: lookup.Ref.String()}, err
}

// StandingOwnerOf returns the name under which the checks of an agent of the list are kept.
func (w *Workbench) StandingOwnerOf(agent agents.Agent) standings.Agent {
	return standings.Agent{Mention: w.MentionOf(agent), Environment: agent.Ref.Alias.Environment}
}

// AgentStanding is one row of the table of agents.
type AgentStanding struct {
	// Standing has only its Agent if that has never been checked.
	standings.Standing
	Title   string
	Address string
	// IsMember is not set for an agent that is listed only because it was once checked in this workspace.
	IsMember bool
}

// ListStandings returns a row for each of the workspace's agents, or for each saved one if it names none. Then come
// the other agents that have been checked in it. It contacts no one.
func (w *Workbench) ListStandings(in *workspace.Environment) ([]AgentStanding, error) {
	rows := w.membersOf(in)

	indexes := map[standings.Agent]int{}
	for i, row := range rows {
		indexes[row.Agent] = i
	}

	kept, err := w.Standings.All(in.Workspace.Folder)
	if err != nil {
		return rows, err
	}

	slices.SortFunc(kept, func(a, b standings.Standing) int { return strings.Compare(a.Mention, b.Mention) })
	for _, standing := range kept {
		// What a workspace or the list no longer has cannot be checked again.
		isGone := strings.HasPrefix(standing.Mention, namePrefix) || strings.HasPrefix(standing.Mention, SavedPrefix)

		if i, isMember := indexes[standing.Agent]; isMember {
			rows[i].Standing = standing
		} else if !isGone {
			title := cmp.Or(standing.Name, standing.Mention)
			rows = append(rows, AgentStanding{Standing: standing, Title: title, Address: standing.Mention})
		}
	}

	return rows, nil
}

func (w *Workbench) membersOf(in *workspace.Environment) []AgentStanding {
	var rows []AgentStanding
	add := func(agent standings.Agent, title, address string) {
		standing := standings.Standing{Agent: agent}
		rows = append(rows, AgentStanding{Standing: standing, Title: title, Address: address, IsMember: true})
	}

	for _, located := range in.LocatedAgents() {
		agent := standings.Agent{Mention: namePrefix + located.Name, Environment: in.Name}
		add(agent, located.Name, cmp.Or(located.Ref.URL, located.Address))
	}

	if len(in.Workspace.Agents) == 0 {
		for _, saved := range w.Agents.Saved() {
			add(w.StandingOwnerOf(saved), saved.Name(), saved.Ref.String())
		}
	}

	return rows
}

// AgentCheck is a check of one of the table's agents, for which nothing has been sent yet.
type AgentCheck struct {
	Owner standings.Agent
	Plan  check.Plan
	// Agent is zero if Err is set.
	Agent Agent
	// Err is why the card could not be had. Run reports it as a finding.
	Err error

	bench  *Workbench
	folder workspace.Folder
}

// PrepareAgentCheck fetches the card of one of the table's agents. The plan must have its policy.
func (w *Workbench) PrepareAgentCheck(
	ctx context.Context,
	in *workspace.Environment,
	owner standings.Agent,
	plan check.Plan,
) AgentCheck {
	prepared := AgentCheck{Owner: owner, bench: w, folder: in.Workspace.Folder}
	prepared.Agent, prepared.Err = w.fetchListed(ctx, Mention{Text: owner.Mention, Environment: in})

	if prepared.Err == nil {
		plan = prepared.Agent.CheckPlan(plan)
		plan.Identity = in.Workspace.Identify(prepared.Agent.Ref)
	} else {
		located, _ := in.LocatedAgent(strings.TrimPrefix(owner.Mention, namePrefix))
		plan.Identity = in.Workspace.Identify(located.Ref)
		plan.Source = owner.Mention
	}

	prepared.Plan = plan
	return prepared
}

// fetchListed returns an agent with the card that it serves now, and adds it to the list if need be.
func (w *Workbench) fetchListed(ctx context.Context, mention Mention) (Agent, error) {
	saved, wasKnown, err := w.KnownAgent(mention)
	if err != nil {
		return Agent{}, err
	}

	if wasKnown {
		w.Agents.Refresh(ctx, saved.ID, false)
		saved, wasKnown = w.Agents.Get(saved.ID)
	}
	if !wasKnown {
		saved, err = w.EnsureAgent(ctx, mention)
		if err != nil {
			return Agent{}, err
		}
	}
	if saved.Fault != nil {
		return Agent{}, saved.Fault
	}

	found, err := saved.Card()
	if err != nil {
		return Agent{}, err
	}

	agent, _ := w.ResolveSaved(saved, found) // The card's own findings say why there is no target.
	return agent, nil
}

// Run checks the agent, and keeps the results. The error is about keeping them.
func (c AgentCheck) Run(ctx context.Context) (check.Report, error) {
	var report check.Report
	if c.Err == nil {
		report = check.NewSession(c.bench.Client, c.Plan).Run(ctx)
	} else {
		report = check.UnreadableCardReport(c.Plan, c.Err)
		report.Stopped = ctx.Err() != nil
	}

	return report, c.bench.Standings.Record(c.folder, c.Owner, report)
}

// EachAgent calls work with each index below a count, for a few agents at a time.
func EachAgent(count int, work func(index int)) {
	const atOnce = 6

	slots := make(chan struct{}, atOnce)

	var workers sync.WaitGroup
	for i := range count {
		slots <- struct{}{}
		workers.Go(func() {
			work(i)
			<-slots
		})
	}

	workers.Wait()
}
