package agents

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
)

// Outcome is what became of a candidate. With no fault, the agent is in the list.
type Outcome struct {
	Agent Agent
	// Added is false for an agent that was in the list already.
	Added bool
	Fault *fault.Fault
}

const (
	// importers is how many cards are looked for at once.
	importers = 8
	// largestBatch bounds the cards that wait in memory for the disk.
	largestBatch = 256
)

// arrival is a candidate whose card has been looked for.
type arrival struct {
	Outcome
	index int
	found client.Found
}

// Import adds the candidates that are not in the list, in their order, and each whole or not at all.
// Report, if it is set, is told of each outcome as it is settled, on the calling goroutine.
func (r *Registry) Import(ctx context.Context, candidates []Candidate, report func(index int, outcome Outcome)) []Outcome {
	outcomes := make([]Outcome, len(candidates))
	settle := func(index int, outcome Outcome) {
		outcomes[index] = outcome
		if report != nil {
			report(index, outcome)
		}
	}

	pending := make(chan arrival, len(candidates))
	arrivals := make(chan arrival, largestBatch)
	for i, listed := range r.Listed(candidates) {
		if listed.ID != "" {
			settle(i, Outcome{Agent: listed})
			continue
		}

		next := arrival{index: i}
		next.Agent.ID = uuid.Must(uuid.NewV7()).String() // Made here, so that they sort as the candidates do.
		pending <- next
	}

	close(pending)
	var working sync.WaitGroup
	for range importers {
		working.Go(func() {
			for next := range pending {
				next.Fault = fault.From(r.lookFor(ctx, candidates[next.index], &next))
				arrivals <- next
			}
		})
	}

	go func() {
		working.Wait()
		close(arrivals)
	}()

	for first := range arrivals {
		batch := []arrival{first}
		for range len(arrivals) {
			batch = append(batch, <-arrivals)
		}

		r.admit(ctx, batch)
		for _, settled := range batch {
			if settled.Fault != nil {
				settled.Agent = Agent{}
			}
			settle(settled.index, settled.Outcome)
		}
	}

	return outcomes
}

func (r *Registry) lookFor(ctx context.Context, c Candidate, into *arrival) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	agent := &into.Agent
	agent.Ref = client.Ref{URL: c.Ref.URL, File: c.Ref.File}
	agent.Identifier = c.Identifier
	agent.PublicOnly = c.PublicOnly
	ctx = traffic.For(client.PublicOnly(ctx, c.PublicOnly), agent.ID)
	ref := agent.Ref // Without any credentials that came in it.
	ref.Pasted = c.Ref.Pasted
	found, err := r.client.Find(ctx, ref)
	// The search ends at the origin's card, which is another agent's unless it names this endpoint or the address redirects to it.
	if err == nil && ref.URL != "" && found.Strayed(ref) && !answersAt(found.Card, ref.URL) {
		found, err = r.client.Fetch(ctx, ref.Home(), ref.URL)
	}
	if err != nil {
		return err
	}
	if c.Nickname != found.Card.Name {
		agent.Nickname = c.Nickname
	}

	into.found, agent.ExtendedFault = r.complete(ctx, found, card.Source{}, client.Preference{}, ref.URL != "")
	return nil
}

func answersAt(c *card.Card, address string) bool {
	return slices.ContainsFunc(c.Interfaces, func(i card.Interface) bool {
		return sameMachine.Replace(strings.TrimSuffix(i.URL, "/")) == sameMachine.Replace(strings.TrimSuffix(address, "/"))
	})
}

// admit saves the agents of a batch with one write to each shelf, and fills in their outcomes.
func (r *Registry) admit(ctx context.Context, batch []arrival) {
	failAll := func(why *fault.Fault) {
		for i := range batch {
			batch[i].Added = false
			batch[i].Fault = why
		}
	}

	if ctx.Err() != nil { // Even a card that was found may lack its schemas.
		cause, _ := errors.AsType[*fault.Fault](context.Cause(ctx))
		failAll(cmp.Or(cause, fault.New(fault.Stopped, "The import was stopped")))
		return
	}

	r.writing.Lock()
	defer r.writing.Unlock()

	versions := kv.NewBatch(r.versions.Bucket)
	cards := kv.NewBatch(r.cards.Bucket)
	records := kv.NewBatch(r.records.Bucket)
	staged := new(Registry)
	staged.versions.Bucket = versions
	staged.cards.Bucket = cards
	staged.records.Bucket = records
	added, err := staged.stage(batch, placesOf(r.List()))
	for _, held := range []*kv.Batch{versions, cards, records} { // Records last: until then, no agent is in the list.
		if err == nil {
			err = held.Commit()
		}
	}

	if err != nil {
		_ = errors.Join(records.Undo(), cards.Undo(), versions.Undo()) // A card with no record is never read.
		failAll(fault.New(fault.Storage, "The agent could not be saved: %v", err))
		return
	}

	for _, agent := range added {
		agent.load = r.loader(agent.Record)
	}

	r.publish(func(agents []Agent) []Agent {
		for _, agent := range added {
			at, _ := slices.BinarySearchFunc(agents, agent.ID, func(a Agent, id string) int { return strings.Compare(a.ID, id) })
			agents = slices.Insert(agents, at, *agent)
		}
		return agents
	})
}

// stage stores the arrivals that are not known by now, and returns their agents.
func (r *Registry) stage(batch []arrival, known places) (added []*Agent, err error) {
	for i := range batch {
		next := &batch[i]
		if next.Fault != nil {
			continue
		}

		agent := &next.Agent
		agent.CardName = next.found.Card.Name
		agent.CardURL = next.found.Source.URL
		if twin, listed := known.find(agent.Record); listed {
			*agent = twin
			continue
		}

		if err := errors.Join(r.adopt(agent, next.found), r.records.Save(agent.ID, agent.Record)); err != nil {
			return nil, err
		}

		known.add(*agent)
		next.Added = true
		added = append(added, agent)
	}

	return added, nil
}
