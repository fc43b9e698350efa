package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/team"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/workspace"
)

const (
	// namePrefix starts the name of an agent in the workspace or in the list.
	namePrefix = "@"
	// SavedPrefix starts the id of a saved agent that has no lasting address.
	SavedPrefix = "saved:"
)

// Mention is a text that stands for an agent: @NAME, demo:NAME, saved:ID, a host, a URL or a card's path.
// It may use variables.
type Mention struct {
	Text string
	// File is the path of the suite or the team that has the text. It is empty if the user typed that.
	File string
	// Environment takes the place of the current one, if it is set. It must be one of the current workspace's.
	Environment *workspace.Environment
}

// MentionOf returns the text by which a suite or a team refers to an agent of the list.
func (w *Workbench) MentionOf(agent agents.Agent) string {
	_, isLocal := w.Local(agent.ID)
	return mentionOfSaved(agent, isLocal)
}

// mentionOfSaved is MentionOf. IsLocal is set if this process serves the agent, whose URL then does not last.
func mentionOfSaved(agent agents.Agent, isLocal bool) string {
	switch {
	case agent.IsOfWorkspace():
		return namePrefix + agent.Ref.Alias.Name
	case agent.Demo != "":
		return team.DemoPrefix + agent.Demo
	case agent.Ref.URL != "" && !isLocal:
		return agent.Ref.URL
	case agent.Ref.File != "":
		return agent.Ref.File
	default:
		return SavedPrefix + agent.ID
	}
}

// Locate returns the lookup for the agent that a text stands for. It contacts no one, but it serves the demo agents if
// one is named.
func (r *Runner) Locate(mention Mention) (Lookup, error) {
	environment := cmp.Or(mention.Environment, r.Workspaces.Current())
	lookup := Lookup{
		IsForeign:   mention.File != "" && r.Workspaces.IsForeign(mention.File),
		Environment: mention.Environment,
	}

	text, err := environment.ExpandAddress(strings.TrimSpace(mention.Text))
	if err != nil {
		return lookup, err
	}

	name, isName := strings.CutPrefix(text, namePrefix)
	if agent, isDefined := environment.Workspace.Agent(name); isName && isDefined {
		lookup.Ref, err = environment.AgentRef(agent)
		lookup.IsForeign = !environment.Workspace.IsDefault
		return lookup, err
	}

	switch {
	case isName || strings.HasPrefix(text, SavedPrefix):
		lookup.Ref, err = r.locateSaved(text)
	case strings.HasPrefix(text, team.DemoPrefix):
		lookup.Ref, err = r.demos.locate(strings.TrimPrefix(text, team.DemoPrefix))
	default:
		lookup.Ref, err = environment.ParseAddress(mention.Text, mention.File)
	}

	return lookup, err
}

func (r *Runner) locateSaved(text string) (ref client.Ref, err error) {
	err = r.readSaved(func(registry *agents.Registry) error {
		agent, err := r.savedAgent(registry, text)
		ref = agent.Ref

		switch {
		case err != nil:
			return err
		case agent.Demo != "":
			ref, err = r.demos.locate(agent.Demo)
		case ref == client.Ref{}:
			var found client.Found
			found, err = agent.Card()
			ref = client.Ref{Pasted: string(found.Source.Data), Account: agent.AccountID()}
		}

		return err
	})

	return ref, err
}

// savedAgent returns the agent of the list that @NAME or saved:ID stands for.
func (r *Runner) savedAgent(registry *agents.Registry, text string) (agents.Agent, error) {
	if id, isID := strings.CutPrefix(text, SavedPrefix); isID {
		agent, listed := registry.Get(id)
		if !listed {
			return agent, fault.New(fault.CardNotFound, "This agent had no address, and is no longer in the list")
		}
		return agent, nil
	}

	name := strings.TrimPrefix(text, namePrefix)
	agent, found, err := agents.FindByName(registry.Saved(), name)
	if err != nil || found {
		return agent, err
	}

	return agent, unknownAgent(r.Workspaces.Current().Workspace, name)
}

func unknownAgent(w *workspace.Workspace, name string) error {
	var names []string
	for _, agent := range w.Agents {
		names = append(names, namePrefix+agent.Name)
	}

	unknown := fault.New(fault.Usage, "No agent of the workspace or the saved list is named %q", human.Line(name, 80))
	if names != nil {
		unknown.Hint = "The workspace has " + human.Line(strings.Join(names, ", "), 500) + "."
	}
	for _, problem := range w.Problems {
		unknown.Details = append(unknown.Details, problem.Error())
	}

	return unknown
}

// KnownAgent returns the agent of the list that a text stands for, if its card has ever been fetched.
// It contacts no one.
func (w *Workbench) KnownAgent(mention Mention) (agent agents.Agent, isKnown bool, err error) {
	environment := cmp.Or(mention.Environment, w.Workspaces.Current())

	text, err := environment.ExpandAddress(strings.TrimSpace(mention.Text))
	if err != nil {
		return agent, false, err
	}

	if name, isDemo := strings.CutPrefix(text, team.DemoPrefix); isDemo {
		agent, isKnown = w.findDemo(name)
		return agent, isKnown, nil
	}

	isDefined := slices.ContainsFunc(environment.Workspace.Agents, func(a workspace.Agent) bool {
		return namePrefix+a.Name == text
	})
	if !isDefined && (strings.HasPrefix(text, namePrefix) || strings.HasPrefix(text, SavedPrefix)) {
		agent, err = w.savedAgent(w.Agents, text)
		return agent, err == nil, err
	}

	lookup, err := w.Locate(mention)
	if err != nil {
		return agent, false, err
	}

	agent, isKnown = w.Agents.Match(lookup.Ref, lookup.Ref.URL)
	return agent, isKnown, nil
}

// EnsureAgent is like KnownAgent, but fetches the card of an agent that is not known, and adds it to the list.
func (w *Workbench) EnsureAgent(ctx context.Context, mention Mention) (agents.Agent, error) {
	if name, isDemo := strings.CutPrefix(strings.TrimSpace(mention.Text), team.DemoPrefix); isDemo {
		return w.ensureDemo(ctx, name)
	}

	agent, isKnown, err := w.KnownAgent(mention)
	if err != nil || isKnown {
		return agent, err
	}

	lookup, err := w.Locate(mention)
	if err != nil {
		return agent, err
	}

	return w.Agents.Add(ctx, lookup.Ref)
}

// environmentOf returns the environment that an agent is called in. A workspace's agent stays in the one that gave
// it its address, whichever is current.
func (r *Runner) environmentOf(ref client.Ref) *workspace.Environment {
	return r.environmentFor(Lookup{Ref: ref})
}

// environmentFor is environmentOf for a lookup, which may have an environment in place of the current one.
func (r *Runner) environmentFor(lookup Lookup) *workspace.Environment {
	chosen := cmp.Or(lookup.Environment, r.Workspaces.Current())
	if lookup.Ref.Alias.Name == "" {
		return chosen
	}

	return chosen.Workspace.EnvironmentOrEmpty(lookup.Ref.Alias.Environment)
}
