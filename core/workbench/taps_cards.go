package workbench

import (
	"context"
	"reflect"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench/agents"
)

// tapCard is the outcome of looking for a tapped agent's card.
type tapCard struct {
	client.Found
	// isOld is set if the agent did not answer, and this is its stored card.
	isOld bool
	err   error
}

// tapCards holds cards by their agents' names in a tap.
type tapCards map[string]tapCard

// findCards gets some agents' cards, all at once. That can be slow, so no lock may be held.
func (t *Taps) findCards(ctx context.Context, tapID string, tapped []tappedRecord) tapCards {
	found := make([]tapCard, len(tapped))

	var finders sync.WaitGroup
	for i, agent := range tapped {
		if !agent.IsDemoTeam {
			finders.Go(func() { found[i] = t.findCard(ctx, tapID, agent) })
		}
	}
	finders.Wait()

	cards := tapCards{}
	for i, agent := range tapped {
		cards[agent.Name] = found[i]
	}

	return cards
}

// findCard fetches an agent's card, or else reads the one that was stored.
func (t *Taps) findCard(ctx context.Context, tapID string, agent tappedRecord) tapCard {
	w := t.bench

	saved, isListed := w.Agents.Get(agent.AgentID)
	if agent.Demo != "" {
		var err error
		saved, err = w.ensureDemo(ctx, agent.Demo)
		if err != nil {
			return tapCard{err: err}
		}
		isListed = true
	}

	if isListed {
		w.Agents.Refresh(ctx, saved.ID, true)
		return t.savedCard(saved.ID)
	}

	if agent.Ref == (client.Ref{}) { // Its card was pasted.
		return t.storedCard(tapID, agent)
	}

	ctx = traffic.WithAgent(ctx, agent.Name)
	found, err := w.Client.FindCard(ctx, agent.Ref)
	if err == nil {
		found, _ = w.Client.FetchSchemas(ctx, found, nil, false) // Without a schema, only its data goes unjudged.
		return tapCard{Found: found}
	}

	if stored := t.storedCard(tapID, agent); stored.err == nil {
		stored.isOld = true
		return stored
	}
	return tapCard{err: err}
}

// savedCard returns a saved agent's last public card. Its extended card is for the user alone.
func (t *Taps) savedCard(agentID string) tapCard {
	saved, isListed := t.bench.Agents.Get(agentID)
	if !isListed {
		return tapCard{err: errNotListed}
	}

	found, err := saved.Card()
	if err == nil {
		found, err = found.WithExtended(nil)
	}

	return tapCard{Found: saved.WithAttachedSchemas(found), isOld: saved.Fault != nil, err: err}
}

var errNotListed = fault.New(fault.Usage, "The agent is not in the list").WithHint("Add it first.")

// storedCard reads the card that an agent had when a tap last started.
func (t *Taps) storedCard(tapID string, agent tappedRecord) tapCard {
	source, isStored, err := t.cards.Load(tapCardKey(tapID, agent.Name))
	if err != nil {
		return tapCard{err: err}
	}
	if !isStored {
		return tapCard{err: fault.New(fault.CardNotFound, "No card of %s has been kept", agent.Name)}
	}

	source.AccountID = agent.Ref.AccountID()
	source.Discovery.GivenURL = agent.Ref.URL
	parsed, err := card.Read(source)

	saved, _ := t.bench.Agents.Get(agent.AgentID)
	return tapCard{Found: saved.WithAttachedSchemas(client.Found{Card: parsed, Source: source}), err: err}
}

// keepCard stores a card, unless it is stored already.
func (t *Taps) keepCard(tapID, agentName string, source card.Source) error {
	key := tapCardKey(tapID, agentName)
	source.AccountID = ""
	source.Discovery.GivenURL = ""

	if stored, _, _ := t.cards.Load(key); reflect.DeepEqual(stored, source) { // One that cannot be read is replaced.
		return nil
	}
	return t.cards.Save(key, source)
}

// forgetCards deletes the cards of a tap's former agents.
func (t *Taps) forgetCards(record tapRecord) error {
	prefix := tapCardKey(record.ID, "")

	keys, err := t.cards.Keys(prefix)
	if err != nil {
		return err
	}

	var former []string
	for _, key := range keys {
		if record.agent(key[len(prefix):]) == nil {
			former = append(former, key)
		}
	}
	if former == nil {
		return nil
	}

	return t.cards.Delete(former...)
}

func tappedRecordOf(saved agents.Agent) tappedRecord {
	return tappedRecord{
		Name:        saved.Name(),
		Demo:        saved.Demo,
		AgentID:     saved.ID,
		Ref:         saved.Ref,
		Environment: saved.Ref.Alias.Environment,
	}
}
