package demo

import (
	"crypto/sha256"
	"sync"
)

const (
	// maxConversations is how many conversations Concierge remembers. It forgets the one that was used longest ago.
	maxConversations = 1000
	// maxBookings is how many bookings one conversation may hold.
	maxBookings = 20
)

// conversation is what Concierge remembers of one context. It holds facts rather than messages, so its size is
// bounded. Its slices are replaced, never changed, so a copy is safe to read.
type conversation struct {
	userName string
	// tokens is the size of all that has been said.
	tokens int

	// city is the one that was spoken of last.
	city string
	// lastLookup is what "and tomorrow?" repeats.
	lastLookup query
	// lastSearch is what "the cheapest one" chooses from. Its city is empty if no hotels have been listed.
	lastSearch query
	// shownBookings has the ids of the bookings that were spoken of last, which "the hotel" chooses from.
	shownBookings []string

	bookings []booking
	// lastBookingNumber never goes down, so no id is used twice.
	lastBookingNumber int
}

func newConversation() conversation {
	return conversation{
		bookings: []booking{
			{ID: "B-12", Kind: "tour", City: "Lisbon", What: "Walking tour", Euros: money(38)},
			{ID: "B-17", Kind: "hotel", City: "Oslo", What: "Harbour hotel, 3 nights", Euros: money(610)},
			{ID: "B-21", Kind: "train", City: "Oslo", What: "Airport train", Euros: money(132)},
		},
		lastBookingNumber: 21,
	}
}

// complete fills in what a query leaves to the conversation so far.
func (c conversation) complete(q query) query {
	if q.intent == intentFollowUp {
		if !c.lastLookup.intent.accepts(q.words) {
			return query{problem: "I cannot tell what that follows on from."}
		}

		q.intent = c.lastLookup.intent
		return q.over(c.lastLookup)
	}

	isSamePlace := q.city == "" || q.city == c.lastSearch.city
	pointsAtList := q.intent == intentBook || (q.intent == intentHotels && q.choice != "")
	// After the talk has moved to another city, "there" is that city, and "the cheapest one" is still on the list.
	hasMovedOn := q.says("there") && c.city != c.lastSearch.city
	if pointsAtList && isSamePlace && !hasMovedOn {
		if q.hotel == "" && q.choice == "" && (q.says("it") || q.says("that")) {
			q.hotel = c.lastSearch.hotel
		}
		q = q.over(c.lastSearch)
	}

	coversAllCities := (q.intent == intentBookings || q.intent == intentCancel) && !q.says("there")
	if q.city == "" && !coversAllCities {
		q.city = c.city
	}

	return q
}

// conversations holds the latest conversations. It is safe for concurrent use.
type conversations struct {
	mu sync.Mutex
	// byContext is keyed by a hash, because the caller chooses a context's id and its length.
	byContext map[[sha256.Size]byte]*keptConversation
	uses      uint64
}

type keptConversation struct {
	conversation
	lastUse uint64
}

func newConversations() *conversations {
	return &conversations{byContext: map[[sha256.Size]byte]*keptConversation{}}
}

// update changes a context's conversation, which it begins if there is none.
func (c *conversations) update(contextID string, change func(*conversation)) {
	key := sha256.Sum256([]byte(contextID))

	c.mu.Lock()
	defer c.mu.Unlock()

	kept := c.byContext[key]
	if kept == nil {
		if len(c.byContext) >= maxConversations {
			c.forgetOldest()
		}

		kept = &keptConversation{conversation: newConversation()}
		c.byContext[key] = kept
	}

	c.uses++
	kept.lastUse = c.uses
	change(&kept.conversation)
}

// get returns a copy of a context's conversation.
func (c *conversations) get(contextID string) conversation {
	var found conversation
	c.update(contextID, func(current *conversation) { found = *current })
	return found
}

func (c *conversations) forgetOldest() {
	var oldestKey [sha256.Size]byte
	oldestUse := c.uses

	for key, kept := range c.byContext {
		if kept.lastUse <= oldestUse {
			oldestKey = key
			oldestUse = kept.lastUse
		}
	}

	delete(c.byContext, oldestKey)
}
