package agents

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
)

// Refresh fetches an agent's card again, which also shows whether it is reachable. If that fails the
// last card stays, and the agent's Fault says why. A routine refresh is one that the user did not ask for.
func (r *Registry) Refresh(ctx context.Context, id string, routine bool) {
	agent, listed := r.Get(id)
	if !listed || (routine && agent.Checking) {
		return
	}

	r.updateInMemory(id, func(a *Agent) { a.Checking = true })

	ctx = client.WithPublicOnly(ctx, agent.PublicOnly)
	ctx = traffic.WithCapture(ctx, traffic.Capture{Agent: id, Routine: routine})
	err := r.refreshCard(ctx, agent, routine)

	r.updateInMemory(id, func(a *Agent) {
		a.Checking = false
		if err != nil && ctx.Err() == nil {
			a.setFault(fault.From(err))
		}
	})
}

// setFault records why a refresh failed.
func (a *Agent) setFault(f *fault.Fault) {
	a.Fault = f
	a.Reachability = Faulty
	if f.Code == fault.Unreachable {
		a.Reachability = Offline
	}
}

// refreshCard fetches, completes and stores an agent's card.
func (r *Registry) refreshCard(ctx context.Context, agent Agent, routine bool) error {
	found, err := r.fetchAgain(ctx, agent)
	if err != nil {
		return err
	}

	previous, _ := agent.Card()
	if !routine {
		previous.Source.Data = nil // The card counts as changed, so that it is extended and verified again.
	}

	found, extendedFault := r.completeCard(ctx, found, completeOptions{
		previous:   previous.Source,
		preference: agent.Preference,
		mayCall:    agent.Ref.URL != "" || !routine,
	})

	return r.update(agent.ID, func(a *Agent) error {
		a.ExtendedFault = extendedFault
		return r.buckets.updateCard(a, found)
	})
}

// fetchAgain gets an agent's public card from where it last was, and searches only if it is no longer there.
func (r *Registry) fetchAgain(ctx context.Context, agent Agent) (client.Found, error) {
	if agent.isPasted() {
		found, err := agent.Card()
		if err != nil {
			return found, err
		}
		return found.WithExtended(nil)
	}

	isDemoOnNewPort := agent.Demo != "" && !strings.HasPrefix(agent.CardURL, agent.Ref.URL+"/")
	awaitsOwnCard := agent.HasOtherCard && agent.Preference.Endpoint == ""
	if agent.CardURL == "" || isDemoOnNewPort || awaitsOwnCard {
		return r.client.FindCard(ctx, agent.Ref)
	}

	found, err := r.client.FetchCard(ctx, agent.AccountID(), agent.CardURL)
	if err == nil {
		return agent.adopt(found), nil
	}
	if fault.From(err).WireCode != http.StatusNotFound {
		return found, err
	}

	moved, searchErr := r.client.FindCard(ctx, agent.Ref)
	if searchErr != nil {
		return found, err
	}

	// A card with another name, from outside the agent's address, belongs to another agent.
	if moved.CameFromElsewhere(agent.Ref) && moved.Card.Name != agent.CardName {
		return found, err
	}

	return moved, nil
}

// completeOptions say what completeCard may reuse, and what it may call.
type completeOptions struct {
	// previous is the source of the agent's last card, if it had one.
	previous   card.Source
	preference client.Preference
	// mayCall allows a call to the agent. It is false for a card from a file, unless the user has asked.
	mayCall bool
}

// completeCard adds a card's extended card, the verdict on its signature and its remote schemas. If the
// card is unchanged, the previous ones are reused. The fault is why the extended card could not be fetched.
func (r *Registry) completeCard(
	ctx context.Context, found client.Found, options completeOptions,
) (client.Found, *fault.Fault) {
	previous := options.previous
	isUnchanged := bytes.Equal(previous.Data, found.Source.Data)

	var extendErr error
	if r.canExtend(found) {
		if isUnchanged && previous.Extended != nil {
			found, extendErr = found.WithExtended(previous.Extended)
		} else if options.mayCall {
			found, extendErr = r.fetchExtended(ctx, found, options.preference)
		}
	}

	found.Source.Signature = previous.Signature
	if !isUnchanged {
		found = r.client.VerifyCard(ctx, found)
	}

	found, _ = r.client.FetchSchemas(ctx, found, previous.Schemas, false) // A schema that is missing is a finding.
	return found, fault.From(extendErr)
}

// canExtend reports whether the agent has an extended card, and the user is signed in to it.
func (r *Registry) canExtend(found client.Found) bool {
	return found.Card.Extended && r.client.Accounts.For(found.Source.AccountID).Profile().SignedIn()
}

func (r *Registry) fetchExtended(ctx context.Context, found client.Found, p client.Preference) (client.Found, error) {
	target, err := client.ChooseTarget(found.Card, p)
	if err != nil {
		return found, err
	}
	return r.client.FetchExtendedCard(ctx, found, target)
}

// FetchSchemas fetches the schemas that an agent's card gives by URL, including those that are only fetched
// when the user asks.
func (r *Registry) FetchSchemas(ctx context.Context, id string) error {
	agent, listed := r.Get(id)
	if !listed {
		return errRemoved
	}

	current, err := agent.Card()
	if err != nil {
		return err
	}

	// The schemas that were fetched are stored even if others failed.
	withSchemas, fetchErr := r.client.FetchSchemas(traffic.WithAgent(ctx, id), current, nil, true)
	saveErr := r.update(id, func(a *Agent) error {
		return r.buckets.updateCard(a, withSchemas)
	})

	return errors.Join(fetchErr, saveErr)
}
