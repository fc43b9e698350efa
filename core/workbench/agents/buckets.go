package agents

import (
	"reflect"
	"sync"
	"time"

	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

// buckets are where the agents are stored.
type buckets struct {
	// records and cards are keyed by the agent's id.
	records kv.Records[Record]
	cards   kv.Records[card.Source]
	// versions is keyed by versionKey.
	versions kv.Records[CardVersion]
}

func newBuckets(records, cards, versions kv.Bucket) buckets {
	return buckets{
		records:  kv.Records[Record]{Bucket: records},
		cards:    kv.Records[card.Source]{Bucket: cards},
		versions: kv.Records[CardVersion]{Bucket: versions},
	}
}

// readCard reads an agent's card, and applies its attached schemas.
func (b *buckets) readCard(record Record) (client.Found, error) {
	source, _, err := b.cards.Load(record.ID)
	if err != nil {
		return client.Found{}, err
	}

	source.AccountID = record.AccountID()
	source.Discovery.GivenURL = record.Ref.URL
	parsed, err := card.Read(source)

	return record.WithAttachedSchemas(client.Found{Card: parsed, Source: source}), err
}

// cardLoader returns a function that reads an agent's card on its first call, and then keeps it in memory.
func (b *buckets) cardLoader(record Record) func() (client.Found, error) {
	return sync.OnceValues(func() (client.Found, error) {
		return b.readCard(record)
	})
}

// updateCard updates an agent from a card that has just been fetched, and stores that card if it has changed.
// The caller saves the agent's record.
func (b *buckets) updateCard(agent *Agent, found client.Found) error {
	agent.Fetched = time.Now()
	agent.Fault = nil
	agent.Reachability = NotChecked
	if found.Source.URL != "" {
		agent.Reachability = Reachable
	}

	// The card may have been reached by another address, which has another account.
	account := agent.AccountID()
	found.Source.AccountID = account
	found.Card.AccountID = account
	found = agent.adopt(found)
	agent.HasOtherCard = client.FindMismatch(found.Card) != nil

	var previous client.Found
	if agent.loadCard != nil {
		previous, _ = agent.Card() // A card that cannot be read is replaced.
	}
	if previous.Card != nil && reflect.DeepEqual(previous.Source, found.Source) {
		return nil
	}

	if err := b.addVersion(agent, previous.Card, found); err != nil {
		return err
	}

	agent.CardName = found.Card.Name
	agent.CardURL = found.Source.URL
	agent.Protocol = ""
	if len(found.Card.Interfaces) > 0 {
		agent.Protocol = found.Card.Interfaces[0].Version
	}

	found = agent.WithAttachedSchemas(found)
	agent.loadCard = func() (client.Found, error) { return found, nil }
	agent.Revision++

	return b.cards.Save(agent.ID, found.Source)
}
