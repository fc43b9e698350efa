package workbench

import (
	"context"

	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// AtEndpoint returns the agent at a preference's endpoint and binding, without fetching a card.
// With no card to say otherwise, the agent is taken to speak 1.0 and to offer every delivery.
func (r *Runner) AtEndpoint(ctx context.Context, preference client.Preference, credentials Credentials) (Agent, error) {
	address, err := client.ParseEndpoint(preference.Endpoint, preference.Binding)
	if err != nil {
		return Agent{}, err
	}

	plain, _ := auth.ExtractCredentials(address) // ChooseTarget gives them to the account.
	ref := client.Ref{URL: plain.String()}
	standIn := &card.Card{
		Name:       plain.Host,
		Interfaces: []card.Interface{{URL: ref.URL, Binding: preference.Binding, Version: string(protocol.V10)}},
		Streaming:  true,
		Push:       true,
		AccountID:  ref.AccountID(),
	}

	agent := Agent{
		Found:       client.Found{Card: standIn},
		Ref:         ref,
		Preference:  preference,
		Environment: r.environmentOf(ref),
		hasNoCard:   true,
		overridden:  true,
		credentials: credentials,
	}

	if err := r.PrepareCredentials(Lookup{Ref: ref, Credentials: credentials}); err != nil {
		return agent, err
	}

	return r.ChooseTarget(ctx, agent)
}

// withAssumedSkill gives an agent that has no card the skill that a request names, which may be "".
func (a Agent) withAssumedSkill(id string) Agent {
	if id != "" {
		a.Card = a.Recipient().WithOnly(card.Skill{ID: id, Name: id}).Card
	}

	return a
}
