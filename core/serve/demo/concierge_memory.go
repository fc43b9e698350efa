package demo

// maxBookings is how many bookings one conversation may hold.
const maxBookings = 20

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
