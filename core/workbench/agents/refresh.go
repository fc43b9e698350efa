package agents

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
)

// note changes what is known of an agent only while the program runs.
func (r *Registry) note(id string, change func(*Agent)) {
	r.writing.Lock()
	defer r.writing.Unlock()

	r.publish(func(agents []Agent) []Agent {
		if i := slices.IndexFunc(agents, func(a Agent) bool { return a.ID == id }); i >= 0 {
			change(&agents[i])
		}
		return agents
	})
}

// Refresh gets an agent's card again, which also shows whether it is reachable. If that fails the
// last card stays, and the agent's Fault says why. It is routine unless the user asked for it.
func (r *Registry) Refresh(ctx context.Context, id string, routine bool) {
	agent, found := r.Get(id)
	if !found || routine && agent.Checking {
		return
	}

	r.note(id, func(a *Agent) { a.Checking = true })
	ctx = traffic.With(client.PublicOnly(ctx, agent.PublicOnly), traffic.Tap{Agent: id, Routine: routine})
	fresh, err := r.refetch(ctx, agent)
	if err == nil {
		old, _ := agent.Card()
		if !routine {
			old.Source.Data = nil
		}

		fresh, extendedFault := r.complete(ctx, fresh, old.Source, agent.Preference, agent.Ref.URL != "" || !routine)
		err = r.change(id, func(a *Agent) error {
			a.ExtendedFault = extendedFault
			return r.adopt(a, fresh)
		})
	}

	r.note(id, func(a *Agent) {
		a.Checking = false
		if err == nil || ctx.Err() != nil {
			return
		}

		a.Fault = fault.From(err)
		a.Reach = Faulty
		if a.Fault.Code == fault.Unreachable {
			a.Reach = Offline
		}
	})
}

// complete adds a card's remote schemas, its extended card and the verdict on its signature. If the
// card is as it was, so are they. MayCall is false for a card from a file, unless the user has asked.
func (r *Registry) complete(ctx context.Context, found client.Found, old card.Source, want client.Preference, mayCall bool) (client.Found, *fault.Fault) {
	var err error
	same := bytes.Equal(old.Data, found.Source.Data)
	switch {
	case !found.Card.Extended || !r.client.Accounts.For(found.Source.Home).Profile().SignedIn():
	case same && old.Extended != nil:
		found, err = found.WithExtended(old.Extended)
	case mayCall:
		var target client.Target
		target, err = client.Choose(found.Card, want)
		if err == nil {
			found, err = r.client.Extend(ctx, found, target)
		}
	}

	found.Source.Signature = old.Signature
	if !same {
		found = r.client.Verify(ctx, found)
	}

	found, _ = r.client.FetchSchemas(ctx, found, old.Schemas, false) // A schema that is missing is a finding.
	return found, fault.From(err)
}

// refetch goes straight to where the card was, and searches again only if it has gone from there.
func (r *Registry) refetch(ctx context.Context, agent Agent) (client.Found, error) {
	if agent.Ref == (client.Ref{}) { // It was pasted.
		found, err := agent.Card()
		if err == nil {
			found, err = found.WithExtended(nil)
		}
		return found, err
	}

	if agent.CardURL == "" || agent.Demo != "" && !strings.HasPrefix(agent.CardURL, agent.Ref.URL+"/") { // A demo agent may have changed its port.
		return r.client.Find(ctx, agent.Ref)
	}

	found, err := r.client.Fetch(ctx, agent.Home(), agent.CardURL)
	if err == nil || fault.From(err).WireCode != http.StatusNotFound {
		return found, err
	}
	// A card of another name, outside the agent's address, is another agent's.
	if moved, searchErr := r.client.Find(ctx, agent.Ref); searchErr == nil && (!moved.Strayed(agent.Ref) || moved.Card.Name == agent.CardName) {
		return moved, nil
	}

	return found, err
}

// FetchSchemas gets the schemas that an agent's card gives by URL, because the user asked.
func (r *Registry) FetchSchemas(ctx context.Context, id string) error {
	agent, found := r.Get(id)
	if !found {
		return errRemoved
	}

	current, err := agent.Card()
	if err != nil {
		return err
	}

	fresh, err := r.client.FetchSchemas(traffic.For(ctx, id), current, nil, true)
	return errors.Join(err, r.change(id, func(a *Agent) error { return r.adopt(a, fresh) }))
}
