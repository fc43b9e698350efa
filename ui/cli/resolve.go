package cli

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
)

// agentQuery says which agent a command is about, and how to call it.
type agentQuery struct {
	// address is @NAME, a host, a URL or a card file, as it was written.
	address string
	// file is the suite that has the address, unless the user typed it.
	file   string
	target targetFlags
	// credentials is nil if only the stored ones are to be used.
	credentials workbench.Credentials
}

func (q agentQuery) hasOnlyEndpoint() bool {
	return q.address == "" && q.target.preference.Endpoint != ""
}

// lookup locates the agent, unless the query has only an endpoint. It contacts no one.
func (q agentQuery) lookup(runner *workbench.Runner) (lookup workbench.Lookup, err error) {
	bindings, err := q.target.parse()
	if err != nil {
		return lookup, err
	}

	if !q.hasOnlyEndpoint() {
		lookup, err = locate(runner, workbench.Mention{Text: q.address, File: q.file})
		if err != nil {
			return lookup, err
		}
	}

	lookup.Preference = q.target.preference
	lookup.Bindings = bindings
	lookup.Credentials = q.credentials
	lookup.Preference.Endpoint, err = runner.Workspaces.Current().ExpandAddress(lookup.Preference.Endpoint)

	return lookup, err
}

func errNoAgent() error {
	return fault.New(fault.Usage, "No agent was given").WithHint("Add -a with @NAME, a host, a URL or a card file.")
}

func locate(runner *workbench.Runner, mention workbench.Mention) (workbench.Lookup, error) {
	if mention.Text == "" {
		return workbench.Lookup{}, errNoAgent()
	}

	return runner.Locate(mention)
}

// findAgent fetches an agent's card, with the query's credentials. The result has its Ref even if the fetch fails.
func (a *app) findAgent(ctx context.Context, runner *workbench.Runner, query agentQuery) (workbench.Agent, error) {
	if query.address == "" {
		return workbench.Agent{}, errNoAgent()
	}

	lookup, err := query.lookup(runner)
	if err != nil {
		return workbench.Agent{}, err
	}

	agent, err := runner.Find(ctx, lookup)
	a.warnOfProfile(lookup.Ref.AccountID(), agent.Card)

	return agent, err
}

// resolveTarget finds an agent and chooses the interface to call. An endpoint with no agent needs no card.
// Exchanges made with the returned context are logged as that agent's.
func (a *app) resolveTarget(
	ctx context.Context,
	runner *workbench.Runner,
	query agentQuery,
) (context.Context, workbench.Agent, error) {
	if query.hasOnlyEndpoint() {
		return a.resolveEndpoint(ctx, runner, query)
	}

	agent, err := a.findAgent(ctx, runner, query)
	if err != nil {
		return ctx, workbench.Agent{}, err
	}

	agent, err = runner.ChooseTarget(ctx, agent)
	return traffic.WithAgent(ctx, agent.Card.Name), agent, withMismatchHint(err)
}

func (a *app) resolveEndpoint(
	ctx context.Context,
	runner *workbench.Runner,
	query agentQuery,
) (context.Context, workbench.Agent, error) {
	lookup, err := query.lookup(runner)
	if err != nil {
		return ctx, workbench.Agent{}, err
	}
	if len(lookup.Bindings) != 1 {
		return ctx, workbench.Agent{}, fault.New(fault.Usage, "--endpoint with no card needs exactly one --transport").
			WithHint("Add --transport jsonrpc, rest, grpc, websocket or site, or name the card with -a.")
	}

	lookup.Preference.Binding = lookup.Bindings[0]
	agent, err := runner.AtEndpoint(ctx, lookup.Preference, lookup.Credentials)
	if err != nil {
		return ctx, agent, err
	}

	a.warnOfProfile(agent.Ref.AccountID(), nil)
	return traffic.WithAgent(ctx, agent.Card.Name), agent, nil
}

// publishedCard returns the card with the schemas that it gives by URL, but not those that the user has attached.
// A schema that cannot be fetched is only a warning.
func (a *app) publishedCard(ctx context.Context, agent workbench.Agent) client.Found {
	found, err := a.client.FetchSchemas(ctx, agent.Found, nil, false)
	if err != nil {
		a.out.Warn("A schema could not be fetched: " + err.Error())
	}

	return found
}

// warnOfProfile warns if an account skips certificate checks, or no longer matches the card. The card may be nil.
func (a *app) warnOfProfile(account string, c *card.Card) {
	profile, _ := a.client.Accounts.For(account).Load() // The first request reports the error.
	if profile.TLS.Insecure {
		warnOfInsecure(a.out, account)
	}

	for _, line := range profile.EndpointWarnings(cardOrEmpty(c)) {
		a.out.Warn("Warning: " + line)
	}
}

func warnOfInsecure(out *output.Printer, account string) {
	out.Warn("Warning: the certificate of " + account + " is not checked, so anyone on the way can pose as it.")
}

func cardOrEmpty(c *card.Card) *card.Card {
	if c == nil {
		return new(card.Card)
	}

	return c
}
