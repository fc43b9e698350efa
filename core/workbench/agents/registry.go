package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/base/event"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
)

// Registry holds the saved agents. It is safe for concurrent use.
type Registry struct {
	client   *client.Client
	records  kv.Records[Record]
	cards    kv.Records[card.Source]
	versions kv.Records[Version]
	// shared is where the Shared list is kept.
	shared kv.Map
	index  searchIndex

	// writing orders changes, and is held while they go to disk. mu is only ever held briefly.
	writing sync.Mutex
	mu      sync.Mutex
	agents  []Agent // Replaced, never changed, so that List need not copy it.
}

// Changed is published when an agent is added, changed or removed.
type Changed struct{ event.Base }

// NewRegistry reads the saved agents.
func NewRegistry(c *client.Client, shelves func(name string) kv.Bucket, shared kv.Map) (*Registry, error) {
	r := &Registry{client: c, shared: shared}
	r.records.Bucket = shelves("agents")
	r.cards.Bucket = shelves("cards")
	r.versions.Bucket = shelves("card-versions")
	saved, err := r.records.All("")
	for _, record := range saved {
		r.agents = append(r.agents, Agent{Record: record, load: r.loader(record)})
	}

	if err == nil {
		_ = r.share() // A full disk must not keep the store from opening. The next change reports it.
	}

	return r, err
}

func (r *Registry) loader(record Record) func() (client.Found, error) {
	return sync.OnceValues(func() (client.Found, error) {
		source, _, err := r.cards.Load(record.ID)
		if err != nil {
			return client.Found{}, err
		}

		source.Home = record.Home()
		read, err := card.Read(source)
		return record.WithAttached(client.Found{Card: read, Source: source}), err
	})
}

// List returns the agents in the order they were added. The caller must not change the slice.
func (r *Registry) List() []Agent {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.agents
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
	return r.Find(func(a Agent) bool { return a.ID == id })
}

// NameOf returns an agent's present name or, if it is not in the list, the one that it had.
func (r *Registry) NameOf(id, former string) string {
	agent, _ := r.Get(id)
	return cmp.Or(agent.Name(), former)
}

var sameMachine = strings.NewReplacer("://localhost:", "://127.0.0.1:")

// isAt reports whether the agent's card comes from a reference, or was found at a URL.
func (r *Record) isAt(ref client.Ref, cardURL string) bool {
	same := func(a, b string) bool { return a != "" && sameMachine.Replace(a) == sameMachine.Replace(b) }
	return same(r.Ref.File, ref.File) || same(r.Ref.URL, ref.URL) || same(r.CardURL, cardURL)
}

// Match returns the saved agent whose card came from the same place.
func (r *Registry) Match(ref client.Ref, cardURL string) (Agent, bool) {
	return r.Find(func(a Agent) bool { return a.isAt(ref, cardURL) })
}

func (r *Registry) publish(change func(agents []Agent) []Agent) {
	r.mu.Lock()
	r.agents = change(slices.Clone(r.agents))
	r.mu.Unlock()
	r.client.Events.Publish(Changed{})
}

// Add finds a card and saves its agent, or refreshes the agent that has it already.
func (r *Registry) Add(ctx context.Context, ref client.Ref) (Agent, error) {
	listed, _ := r.Match(ref, "")
	id := cmp.Or(listed.ID, uuid.Must(uuid.NewV7()).String()) // These ids sort by age.
	ctx = traffic.For(ctx, id)
	found, err := r.client.Find(ctx, ref)
	if err != nil {
		return Agent{}, err
	}

	ref, err = r.client.Settle(ctx, ref)
	if err != nil {
		return Agent{}, err
	}

	found, extendedFault := r.complete(ctx, found, card.Source{}, listed.Preference, ref.URL != "")
	r.writing.Lock()
	defer r.writing.Unlock()

	agent, known := r.Match(ref, found.Source.URL)
	if !known {
		agent.Record = Record{ID: id, Ref: ref}
	}
	if err := r.adopt(&agent, found); err != nil {
		return Agent{}, err
	}

	agent.ExtendedFault = extendedFault
	agent.PublicOnly = false // The user has now given the address.
	return agent, r.save(agent)
}

// adopt stores a newly found card, unless it is the one that the agent has.
func (r *Registry) adopt(agent *Agent, found client.Found) error {
	agent.Fetched = time.Now()
	agent.Fault = nil
	agent.Reach = NotChecked
	if found.Source.URL != "" {
		agent.Reach = Reachable
	}

	found.Source.Home, found.Card.Home = agent.Home(), agent.Home() // It may have been reached by another address.
	var old client.Found
	if agent.load != nil {
		old, _ = agent.Card() // One that cannot be read is replaced.
	}
	if old.Card != nil && reflect.DeepEqual(old.Source, found.Source) {
		return nil
	}
	if err := r.keepVersion(agent, old.Card, found.Source, found.Card); err != nil {
		return err
	}

	agent.CardName = found.Card.Name
	agent.CardURL = found.Source.URL
	agent.Protocol = ""
	if len(found.Card.Interfaces) > 0 {
		agent.Protocol = found.Card.Interfaces[0].Version
	}

	found = agent.WithAttached(found)
	agent.load = func() (client.Found, error) { return found, nil }
	agent.Revision++
	return r.cards.Save(agent.ID, found.Source)
}

func (r *Registry) save(agent Agent) error {
	if err := r.records.Save(agent.ID, agent.Record); err != nil {
		return fmt.Errorf("the agent could not be saved: %w", err)
	}

	r.publish(func(agents []Agent) []Agent {
		if i := slices.IndexFunc(agents, func(a Agent) bool { return a.ID == agent.ID }); i >= 0 {
			agents[i] = agent
			return agents
		}
		return append(agents, agent)
	})

	return r.share()
}

var errRemoved = errors.New("the agent has been removed")

func (r *Registry) change(id string, change func(*Agent) error) error {
	r.writing.Lock()
	defer r.writing.Unlock()

	agent, found := r.Get(id)
	if !found {
		return errRemoved
	}
	if err := change(&agent); err != nil {
		return err
	}

	return r.save(agent)
}

// Edit changes what the user has set about an agent.
func (r *Registry) Edit(id string, edit func(*Record)) error {
	return r.change(id, func(agent *Agent) error {
		edit(&agent.Record)
		return nil
	})
}

// Attach gives a skill schemas of the user's own. A nil one goes back to what the card says.
func (r *Registry) Attach(id, skillID string, edit func(*Schemas)) error {
	return r.change(id, func(agent *Agent) error {
		schemas := agent.Attached[skillID]
		edit(&schemas)
		attached := map[string]Schemas{}
		maps.Copy(attached, agent.Attached)
		attached[skillID] = schemas
		agent.Attached = attached
		agent.load = r.loader(agent.Record)
		agent.Revision++
		return nil
	})
}

// Remove forgets an agent and its cards.
func (r *Registry) Remove(id string) error {
	r.writing.Lock()
	defer r.writing.Unlock()

	if err := r.records.Delete(id); err != nil {
		return err
	}

	r.publish(func(agents []Agent) []Agent {
		return slices.DeleteFunc(agents, func(a Agent) bool { return a.ID == id })
	})
	return errors.Join(r.cards.Delete(id), r.forgetVersions(id), r.share())
}
