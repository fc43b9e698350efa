package agents

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
)

// Outcome is the result of importing one candidate. If Fault is nil, the agent is in the list.
type Outcome struct {
	Agent Agent
	// Added is false for an agent that was already in the list.
	Added bool
	Fault *fault.Fault
}

const (
	// maxParallelFetches is how many cards are fetched at once.
	maxParallelFetches = 8
	// maxUnsavedCards is how many fetched cards may wait in memory to be written to disk.
	maxUnsavedCards = 256
)

// importItem is a candidate that is being imported.
type importItem struct {
	Outcome
	// index is the candidate's index.
	index int
	found client.Found
}

// Import adds the candidates that are not in the list, in their order. Each is added whole or not at all.
// If report is not nil, it is called with each outcome as soon as that is known, on the calling goroutine.
func (r *Registry) Import(
	ctx context.Context, candidates []Candidate, report func(index int, outcome Outcome),
) []Outcome {
	outcomes := make([]Outcome, len(candidates))
	finish := func(index int, outcome Outcome) {
		outcomes[index] = outcome
		if report != nil {
			report(index, outcome)
		}
	}

	pending := make(chan importItem, len(candidates))
	for i, existing := range r.MatchCandidates(candidates) {
		if existing.ID != "" {
			finish(i, Outcome{Agent: existing})
			continue
		}

		// The ids are made before fetching, so that they sort in the candidates' order.
		item := importItem{index: i}
		item.Agent.ID = newID()
		pending <- item
	}
	close(pending)

	fetched := r.fetchAll(ctx, candidates, pending)
	for first := range fetched {
		// Each write waits for the disk, so all the cards that are ready are saved together.
		batch := []importItem{first}
		for range len(fetched) {
			batch = append(batch, <-fetched)
		}

		r.saveBatch(ctx, batch)

		for _, item := range batch {
			if item.Fault != nil {
				item.Agent = Agent{}
			}
			finish(item.index, item.Outcome)
		}
	}

	return outcomes
}

// fetchAll fetches the cards of the pending items in the background. It closes the channel after the last one.
func (r *Registry) fetchAll(ctx context.Context, candidates []Candidate, pending <-chan importItem) <-chan importItem {
	fetched := make(chan importItem, maxUnsavedCards)

	var workers sync.WaitGroup
	for range maxParallelFetches {
		workers.Go(func() {
			for item := range pending {
				err := r.fetchItem(ctx, candidates[item.index], &item)
				item.Fault = fault.From(err)
				fetched <- item
			}
		})
	}

	go func() {
		workers.Wait()
		close(fetched)
	}()

	return fetched
}

// fetchItem fills in an item's agent and card from its candidate.
func (r *Registry) fetchItem(ctx context.Context, c Candidate, item *importItem) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	// The references are built field by field, to drop any credentials that came in the candidate's.
	ref := client.Ref{URL: c.Ref.URL, File: c.Ref.File, Pasted: c.Ref.Pasted}

	agent := &item.Agent
	agent.Ref = client.Ref{URL: ref.URL, File: ref.File}
	agent.Identifier = c.Identifier
	agent.PublicOnly = c.PublicOnly

	ctx = client.WithPublicOnly(ctx, c.PublicOnly)
	ctx = traffic.WithAgent(ctx, agent.ID)

	found, err := r.findOwnCard(ctx, ref)
	if err != nil {
		return err
	}

	if c.Nickname != found.Card.Name {
		agent.Nickname = c.Nickname
	}

	item.found, agent.ExtendedFault = r.completeCard(ctx, found, completeOptions{mayCall: ref.URL != ""})
	return nil
}

// findOwnCard finds a card, but not another agent's from outside the address, as discovery may.
func (r *Registry) findOwnCard(ctx context.Context, ref client.Ref) (client.Found, error) {
	found, err := r.client.FindCard(ctx, ref)
	if err != nil {
		return found, err
	}

	if found.CameFromElsewhere(ref) && client.FindMismatch(found.Card) != nil {
		return r.client.FetchCard(ctx, ref.AccountID(), ref.URL)
	}

	return found, nil
}

// saveBatch saves the agents of a batch, adds them to the list, and fills in their outcomes.
func (r *Registry) saveBatch(ctx context.Context, batch []importItem) {
	// After a cancel, even a card that was found may lack its schemas.
	if ctx.Err() != nil {
		failAll(batch, stoppedFault(ctx))
		return
	}

	unlock, err := r.lock()
	if err != nil {
		failAll(batch, fault.From(err))
		return
	}
	defer unlock()

	added, err := r.writeBatch(batch)
	if err != nil {
		failAll(batch, fault.New(fault.Storage, "The agent could not be saved: %v", err))
		return
	}

	// The cards are read again when they are needed, so that a large import does not stay in memory.
	for _, agent := range added {
		agent.loadCard = r.buckets.cardLoader(agent.Record)
	}

	r.updateList(func(agents []Agent) []Agent {
		for _, agent := range added {
			agents = insertByID(agents, *agent)
		}
		return agents
	})
}

// stoppedFault says why a context was cancelled.
func stoppedFault(ctx context.Context) *fault.Fault {
	if cause, ok := errors.AsType[*fault.Fault](context.Cause(ctx)); ok {
		return cause
	}
	return fault.New(fault.Stopped, "The import was stopped")
}

func failAll(batch []importItem, f *fault.Fault) {
	for i := range batch {
		batch[i].Added = false
		batch[i].Fault = f
	}
}

func insertByID(agents []Agent, agent Agent) []Agent {
	index, _ := slices.BinarySearchFunc(agents, agent.ID, func(a Agent, id string) int {
		return strings.Compare(a.ID, id)
	})
	return slices.Insert(agents, index, agent)
}

// writeBatch stores the new agents of a batch with one write to each bucket, and returns them.
// If it fails, it removes what it has written. The caller holds writeMu.
func (r *Registry) writeBatch(batch []importItem) ([]*Agent, error) {
	records := kv.NewBatch(r.buckets.records.Bucket)
	cards := kv.NewBatch(r.buckets.cards.Bucket)
	versions := kv.NewBatch(r.buckets.versions.Bucket)

	buffered := newBuckets(records, cards, versions)
	added, err := buffered.addItems(batch, indexByLocation(r.List()))
	if err != nil {
		return nil, err
	}

	// The records go last, because an agent does not exist until its record does.
	for _, writes := range []*kv.Batch{versions, cards, records} {
		if err := writes.Commit(); err != nil {
			// If undoing fails too, a card with no record is never read.
			_ = errors.Join(records.Undo(), cards.Undo(), versions.Undo())
			return nil, err
		}
	}

	return added, nil
}

// addItems stores the items whose cards show that they are new, and returns their agents.
// Each of the other items gets the agent that it turned out to be.
func (b *buckets) addItems(batch []importItem, known locationIndex) ([]*Agent, error) {
	var added []*Agent
	for i := range batch {
		item := &batch[i]
		if item.Fault != nil {
			continue
		}

		agent := &item.Agent
		agent.CardName = item.found.Card.Name
		agent.CardURL = item.found.Source.URL
		if existing, listed := known.find(agent.Record); listed {
			*agent = existing
			continue
		}

		if err := b.updateCard(agent, item.found); err != nil {
			return nil, err
		}
		if err := b.records.Save(agent.ID, agent.Record); err != nil {
			return nil, err
		}

		known.add(*agent)
		item.Added = true
		added = append(added, agent)
	}

	return added, nil
}
