package workbench

import (
	"cmp"
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/workspace"
)

// Lookup says which agent to call, and how.
type Lookup struct {
	Ref client.Ref
	// Preference replaces the saved agent's, if it is not zero.
	Preference client.Preference
	// Bindings are acceptable bindings, in order. The first that the card offers is used.
	Bindings []card.Binding
	// Credentials is nil if the agent's stored credentials are to be used.
	Credentials Credentials
	// IsForeign is set if the address is from a workspace's file, which someone else may have written.
	IsForeign bool
	// Environment is the mention's.
	Environment *workspace.Environment
	// Warn takes the warnings about calling this agent, which are otherwise published. It may be nil.
	Warn func(text string)
}

// Credentials are given for one command, and are not stored.
type Credentials interface {
	// Expand puts the variables' values into them. It is called first.
	Expand(variables *variable.Set) error
	// IdentifyUser reports whether there is any credential, as opposed to a setting.
	IdentifyUser() bool
	// Apply is called before the card is fetched, with no card, and again once the target is chosen.
	// The endpoint is set if the user gave it, which approves its origin.
	Apply(ctx context.Context, ref client.Ref, c *card.Card, endpoint string) error
}

// Agent is an agent whose card has been found, with what the user has saved about it.
type Agent struct {
	client.Found
	Ref client.Ref
	// Saved is zero unless the agent is in the list.
	Saved agents.Agent
	// Preference is the user's choice of interface, from the lookup or else from the list.
	Preference client.Preference
	// Target is zero until one has been chosen.
	Target client.Target
	// Environment is the one that the agent is called in.
	Environment *workspace.Environment

	// isForeign is the lookup's.
	isForeign bool
	// warn is the lookup's.
	warn func(text string)
	// hasNoCard is set if the agent is known only by its endpoint, so that its Card is a stand-in.
	hasNoCard bool
	// overridden is set if the preference is the lookup's.
	overridden bool
	// hasInheritedEndpoint is set if the preference's endpoint is an earlier run's, which the user may never have typed.
	hasInheritedEndpoint bool
	credentials          Credentials
}

// Recipient returns the agent as requests address it.
func (a Agent) Recipient() request.Recipient {
	return request.Recipient{
		ID:          a.Saved.ID,
		Name:        a.Saved.Name(),
		Card:        a.Card,
		Target:      a.Target,
		Environment: a.Environment.Name,
		Variables:   a.Variables(),
	}
}

// Variables returns those that a request to the agent can use. Its target must have been chosen.
func (a Agent) Variables() *variable.Set { return a.Environment.VariablesFor(a.Target.Origin()) }

// Mismatch returns nil unless the card may be another agent's, and the user has not said where to send.
func (a Agent) Mismatch() *client.Mismatch {
	if a.Preference.Endpoint != "" {
		return nil
	}

	return client.FindMismatch(a.Card)
}

// ResolveSaved resolves an agent of the list from its stored card, and contacts no one.
// If the card has no usable interface, the agent comes back with the error.
func (r *Runner) ResolveSaved(saved agents.Agent, found client.Found) (Agent, error) {
	agent := Agent{
		Found:       found,
		Ref:         saved.Ref,
		Saved:       saved,
		Preference:  saved.Preference,
		Environment: r.environmentOf(saved.Ref),
	}

	var err error
	agent.Target, err = client.ChooseTarget(found.Card, saved.Preference)

	return agent, err
}

// Find fetches an agent's card as it is served, and looks the agent up in the list.
func (r *Runner) Find(ctx context.Context, lookup Lookup) (Agent, error) {
	agent := Agent{
		Ref:         lookup.Ref,
		Environment: r.environmentFor(lookup),
		isForeign:   lookup.IsForeign,
		warn:        lookup.Warn,
		credentials: lookup.Credentials,
	}
	if err := r.PrepareCredentials(lookup); err != nil {
		return agent, err
	}
	if err := agent.applyCredentials(ctx, ""); err != nil {
		return agent, err
	}

	var err error
	agent.Found, err = r.Client.FindCard(ctx, lookup.Ref)
	if err != nil {
		return agent, err
	}

	if agent.CameFromElsewhere(lookup.Ref) {
		r.warnOf(agent, "Using the card of "+agent.Card.Name+" at "+agent.Source.URL)
	}

	agent.Saved, err = r.matchSaved(lookup.Ref, agent.Found)
	if err != nil {
		return agent, err
	}

	agent.Preference = lookup.preferenceFor(agent.Card)
	agent.overridden = agent.Preference != client.Preference{}
	if !agent.overridden {
		agent.Preference = agent.Saved.Preference
	}

	return agent, nil
}

// matchSaved returns a zero agent if it is not in the list. A workspace's agent is added, so that the window has its runs.
func (r *Runner) matchSaved(ref client.Ref, found client.Found) (agents.Agent, error) {
	saved, listed := r.saved.Match(ref, found.OwnCardURL())
	if listed || ref.Alias.Name == "" || r.registry == nil {
		return saved, nil
	}

	return r.registry.AddFound(ref, found)
}

// PrepareCredentials expands a lookup's credentials, and refuses them for an address from a workspace that the user has
// not approved.
func (r *Runner) PrepareCredentials(lookup Lookup) error {
	if lookup.Credentials == nil {
		return nil
	}

	environment := r.environmentFor(lookup)
	if lookup.IsForeign && lookup.Ref.URL != "" && lookup.Credentials.IdentifyUser() {
		if err := environment.CheckGiven("Your credentials", lookup.Ref.Origin()); err != nil {
			return err
		}
	}

	return lookup.Credentials.Expand(environment.VariablesFor(lookup.Ref.Origin()))
}

// preferenceFor adds the first of the lookup's bindings that the card offers, or else the first of them.
func (l Lookup) preferenceFor(c *card.Card) client.Preference {
	preference := l.Preference
	for _, binding := range l.Bindings {
		preference.Binding = cmp.Or(preference.Binding, binding)

		if slices.ContainsFunc(c.Interfaces, func(i card.Interface) bool { return i.Binding == binding }) {
			preference.Binding = binding
			break
		}
	}

	return preference
}

// ChooseTarget picks the interface to call, and gets the credentials ready for it.
func (r *Runner) ChooseTarget(ctx context.Context, agent Agent) (Agent, error) {
	var err error
	agent.Target, err = client.ChooseTarget(agent.Card, agent.Preference)
	if err != nil {
		return agent, err
	}

	r.warnOfPreference(agent)

	// The user gave an endpoint if they typed it just now, or chose the card file that names it.
	typedEndpoint := agent.overridden && agent.Preference.Endpoint != "" && !agent.hasInheritedEndpoint
	given := ""
	if typedEndpoint || agent.IsOwnCardFile(agent.Target.Origin()) {
		given = agent.Target.URL
	}

	if err := agent.applyCredentials(ctx, given); err != nil {
		return agent, err
	}

	if typedEndpoint {
		agent.Target.URL, err = r.Client.ResolveEndpoint(ctx, agent.Ref.AccountID(), agent.Target.URL, agent.Target.Binding, false)
	}

	return agent, err
}

// IsOwnCardFile reports whether the card is from a file that the user chose, which approves an origin in it.
// A workspace's card file does not, until the user has approved that origin.
func (a Agent) IsOwnCardFile(destination string) bool {
	if a.Ref.URL != "" {
		return false
	}

	return !a.isForeign || a.Environment.CheckGiven("Your credentials", destination) == nil
}

func (r *Runner) warnOfPreference(agent Agent) {
	used := agent.Target.Title() + " at " + secret.Mask(nil).URL(agent.Target.URL)

	switch {
	case agent.hasInheritedEndpoint:
		r.warnOf(agent, "Using the conversation's interface: "+used)
	case !agent.overridden && agent.Preference != client.Preference{}:
		r.warnOf(agent, "Using the interface saved for "+agent.Saved.Name()+": "+used)
	}
}

func (a Agent) applyCredentials(ctx context.Context, endpoint string) error {
	if a.credentials == nil {
		return nil
	}

	return a.credentials.Apply(ctx, a.Ref, a.Card, endpoint)
}

// ExtendCard chooses a target, and fetches the extended card from it. If there is no such card, the error says that.
func (r *Runner) ExtendCard(ctx context.Context, agent Agent) (Agent, error) {
	if agent.Card.Extended {
		var err error
		agent, err = r.ChooseTarget(ctx, agent)
		if err != nil {
			return agent, err
		}
	}

	return r.FetchExtendedCard(ctx, agent)
}

// FetchExtendedCard fetches the extended card. The agent's target must have been chosen.
func (r *Runner) FetchExtendedCard(ctx context.Context, agent Agent) (Agent, error) {
	if !agent.Card.Extended {
		return agent, fault.New(protocol.UnsupportedOperation, "The card does not offer an extended card")
	}

	var err error
	agent.Found, err = r.Client.FetchExtendedCard(ctx, agent.Found, agent.Target)

	return agent, err
}

// LoadSchemas fetches the schemas that the card gives by URL, and applies those that the user has attached.
// The error lists the ones that could not be fetched, and the agent is usable without them.
func (r *Runner) LoadSchemas(ctx context.Context, agent Agent) (Agent, error) {
	found, err := r.Client.FetchSchemas(ctx, agent.Found, nil, false)
	agent.Found = agent.Saved.WithAttachedSchemas(found)

	return agent, err
}

// LoadSkill completes a fetched card for a request to a skill, which may be "". If the public card
// lacks that skill and the user is signed in, it looks in the extended card.
func (r *Runner) LoadSkill(ctx context.Context, agent Agent, skill string) (Agent, error) {
	if agent.hasNoCard {
		return agent.withAssumedSkill(skill), nil
	}

	var err error

	isMissing := skill != "" && agent.Card.Skill(skill) == nil
	if isMissing && agent.Card.Extended && r.Client.Accounts.For(agent.Target.AccountID).Profile().SignedIn() {
		agent, err = r.FetchExtendedCard(ctx, agent)
		if err != nil {
			return agent, err
		}
	}

	agent, err = r.LoadSchemas(ctx, agent)
	if err != nil {
		r.warnOf(agent, "A schema could not be fetched: "+err.Error())
	}

	return agent, nil
}
