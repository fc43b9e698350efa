package cli

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
)

func (in *invocation) parseRef() (client.Ref, error) {
	if in.agent == "" {
		return client.Ref{}, fault.New(fault.Usage, "No agent was given").WithHint("Add -a with a host, a URL or a card file.")
	}
	return client.ParseRef(in.agent)
}

// findCard resolves --agent-card. The flags' credentials go with the request, and then to where the card wants them.
func (in *invocation) findCard(ctx context.Context, f *targetFlags) (workbench.Agent, error) {
	bindings, err := f.check()
	if err != nil {
		return workbench.Agent{}, err
	}

	ref, err := in.parseRef()
	if err != nil {
		return workbench.Agent{}, err
	}

	agent, err := in.runner.Find(ctx, workbench.Lookup{Ref: ref, Preference: f.preference, Bindings: bindings, Credentials: in})
	in.warnOfProfile(ref.Home(), agent.Card)

	return agent, err
}

// publishedCard fetches the schemas that a card gives by URL, and leaves out those that the user has attached.
// One that cannot be fetched is only a warning.
func (in *invocation) publishedCard(ctx context.Context, agent workbench.Agent) client.Found {
	found, err := in.client.FetchSchemas(ctx, agent.Found, nil, false)
	if err != nil {
		in.warn("A schema could not be fetched: " + err.Error())
	}
	return found
}

// extend gets the extended card, which the card must offer.
func (in *invocation) extend(ctx context.Context, agent workbench.Agent) (workbench.Agent, error) {
	if agent.Card.Extended {
		var err error
		agent, err = in.runner.ChooseTarget(ctx, agent)
		if err != nil {
			return agent, err
		}
	}

	return in.runner.Extend(ctx, agent)
}
