package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/google/uuid"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
)

var errRemoved = errors.New("the agent has been removed")

// Registry holds the saved agents. It is safe for concurrent use.
type Registry struct {
	client  *client.Client
	buckets buckets
	// shared holds the copy of the agents' settings that other processes read.
	shared kv.Map
	index  searchIndex

	// writeMu serializes changes, and is held while they are written to disk. See lock.
	writeMu sync.Mutex

	// mu guards agents, and is only held briefly.
	mu sync.Mutex
	// agents is replaced and never modified, so that List need not copy it.
	agents []Agent
}

// Changed is published when an agent is added, changed or removed.
type Changed struct{ event.Base }

// NewRegistry reads the saved agents, and brings the shared copy of their settings up to date.
func NewRegistry(c *client.Client, bucket func(name string) kv.Bucket, shared kv.Map) (*Registry, error) {
	r := &Registry{
		client:  c,
		buckets: newBuckets(bucket(recordsBucket), bucket("cards"), bucket("card-versions")),
		shared:  shared,
	}

	err := r.reload()
	if err == nil {
		r.repairShared()
	}

	return r, err
}

// repairShared brings the shared copy up to date, in case a process was killed before it could. A full disk must not
// keep the store from opening, so it is the next change that reports a failure.
func (r *Registry) repairShared() {
	if unlock, err := r.lock(); err == nil {
		_ = r.updateShared()
		unlock()
	}
}

// List returns the agents in the order they were added. The caller must not change the slice.
func (r *Registry) List() []Agent {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.agents
}

// Saved returns the agents that the user has added, without those that only a workspace names.
func (r *Registry) Saved() []Agent {
	return slices.DeleteFunc(slices.Clone(r.List()), func(a Agent) bool { return a.IsOfWorkspace() })
}

// Find returns the first agent that passes a test.
func (r *Registry) Find(test func(Agent) bool) (Agent, bool) {
	agents := r.List()
	if i := slices.IndexFunc(agents, test); i >= 0 {
		return agents[i], true
	}
	return Agent{}, false
}

// Get returns an agent by its id.
func (r *Registry) Get(id string) (Agent, bool) {
	return r.Find(hasID(id))
}

func hasID(id string) func(Agent) bool {
	return func(a Agent) bool { return a.ID == id }
}

// newID returns an id that sorts after all earlier ones.
func newID() string { return uuid.Must(uuid.NewV7()).String() }

// NameOf returns an agent's current name, or the fallback if it is not in the list.
func (r *Registry) NameOf(id, fallback string) string {
	agent, _ := r.Get(id)
	return cmp.Or(agent.Name(), fallback)
}

// PublicCard reads the card that anyone gets from an agent: not the extended one, and without the user's
// schemas. It is not kept in memory.
func (r *Registry) PublicCard(agent Agent) (*card.Card, error) {
	source, _, err := r.buckets.cards.Load(agent.ID)
	if err != nil {
		return nil, err
	}
	return card.Read(card.Source{Data: source.Data, URL: source.URL})
}

// Add fetches a card and saves its agent. If that agent is already in the list, it is refreshed instead.
func (r *Registry) Add(ctx context.Context, ref client.Ref) (Agent, error) {
	existing, listed := r.Match(ref, "")
	id := existing.ID
	if !listed {
		id = newID()
	}

	ctx = traffic.WithAgent(ctx, id)
	found, err := r.client.FindCard(ctx, ref)
	if err != nil {
		return Agent{}, err
	}

	ref, err = r.client.SaveRefCredentials(ctx, ref)
	if err != nil {
		return Agent{}, err
	}

	found, extendedFault := r.completeCard(ctx, found, completeOptions{
		preference: existing.Preference,
		mayCall:    ref.URL != "",
	})

	return r.addFound(id, ref, found, extendedFault)
}

// AddFound saves an agent whose card has just been fetched. It contacts no one.
func (r *Registry) AddFound(ref client.Ref, found client.Found) (Agent, error) {
	plain := client.Ref{URL: ref.URL, File: ref.File, Alias: ref.Alias}
	return r.addFound(newID(), plain, found, nil)
}

func (r *Registry) addFound(id string, ref client.Ref, found client.Found, extendedFault *fault.Fault) (Agent, error) {
	unlock, err := r.lock()
	if err != nil {
		return Agent{}, err
	}
	defer unlock()

	// The card's URL can match an agent that was added by another address.
	agent, listed := r.Match(ref, found.OwnCardURL())
	if !listed {
		agent.Record = Record{ID: id, Ref: ref}
	}

	if err := r.buckets.updateCard(&agent, found); err != nil {
		return Agent{}, err
	}

	agent.ExtendedFault = extendedFault
	agent.PublicOnly = false // The address has come from the user.

	return agent, r.save(agent)
}

// Edit changes what the user has set about an agent.
func (r *Registry) Edit(id string, edit func(*Record)) error {
	return r.update(id, func(agent *Agent) error {
		edit(&agent.Record)
		return nil
	})
}

// AttachSchemas changes the user's own schemas for a skill. Setting one to nil restores the card's.
func (r *Registry) AttachSchemas(id, skillID string, edit func(*Schemas)) error {
	return r.update(id, func(agent *Agent) error {
		schemas := agent.Attached[skillID]
		edit(&schemas)

		// Earlier copies of the agent share the map, so it is replaced and not modified.
		attached := map[string]Schemas{}
		maps.Copy(attached, agent.Attached)
		attached[skillID] = schemas
		if schemas == (Schemas{}) {
			delete(attached, skillID)
		}

		agent.Attached = attached
		agent.loadCard = r.buckets.cardLoader(agent.Record)
		agent.Revision++

		return nil
	})
}

// Remove deletes an agent and its cards.
func (r *Registry) Remove(id string) error {
	unlock, err := r.lock()
	if err != nil {
		return err
	}
	defer unlock()

	if err := r.buckets.records.Delete(id); err != nil {
		return err
	}

	r.updateList(func(agents []Agent) []Agent {
		return slices.DeleteFunc(agents, hasID(id))
	})

	return errors.Join(
		r.buckets.cards.Delete(id),
		r.buckets.deleteVersions(id),
		r.updateShared(),
	)
}

// update changes a copy of an agent, and saves it unless change fails.
func (r *Registry) update(id string, change func(*Agent) error) error {
	unlock, err := r.lock()
	if err != nil {
		return err
	}
	defer unlock()

	agent, listed := r.Get(id)
	if !listed {
		return errRemoved
	}

	if err := change(&agent); err != nil {
		return err
	}

	return r.save(agent)
}

// updateInMemory changes those fields of an agent that are not stored.
func (r *Registry) updateInMemory(id string, change func(*Agent)) {
	r.writeMu.Lock()
	defer r.writeMu.Unlock()

	r.updateList(func(agents []Agent) []Agent {
		if i := slices.IndexFunc(agents, hasID(id)); i >= 0 {
			change(&agents[i])
		}
		return agents
	})
}

// save stores an agent's record, and adds it to the list or replaces it there. The caller holds writeMu.
func (r *Registry) save(agent Agent) error {
	if err := r.buckets.records.Save(agent.ID, agent.Record); err != nil {
		return fmt.Errorf("the agent could not be saved: %w", err)
	}

	r.updateList(func(agents []Agent) []Agent {
		i := slices.IndexFunc(agents, hasID(agent.ID))
		if i < 0 {
			return append(agents, agent)
		}

		agents[i] = agent
		return agents
	})

	return r.updateShared()
}

// updateList replaces the list with a changed copy, and publishes that. The caller holds writeMu.
func (r *Registry) updateList(change func(agents []Agent) []Agent) {
	r.mu.Lock()
	r.agents = change(slices.Clone(r.agents))
	r.mu.Unlock()

	r.client.Events.Publish(Changed{})
}
