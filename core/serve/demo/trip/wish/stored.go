package wish

import (
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/place"
)

// StoredTrip is a trip in a form that JSON keeps whole.
type StoredTrip struct {
	Trip Trip
	// Destination and Origin are the places' ids.
	Destination string
	Origin      string

	Leave    trip.Date `json:",omitzero"`
	Nights   int
	IsInDays bool
	Notes    [topicCount]string
}

// Stored returns the trip's form for storing.
func (t Trip) Stored() StoredTrip {
	stored := StoredTrip{Trip: t, Leave: t.leave, Nights: t.nights, IsInDays: t.isInDays, Notes: t.notes}

	if t.Destination != nil {
		stored.Destination = t.Destination.ID()
	}
	if t.Origin != nil {
		stored.Origin = t.Origin.ID()
	}

	return stored
}

// Restore is the inverse of Stored.
func (s StoredTrip) Restore() Trip {
	t := s.Trip
	t.leave = s.Leave
	t.nights = s.Nights
	t.isInDays = s.IsInDays
	t.notes = s.Notes

	if s.Destination != "" {
		t.Destination = place.Resolve(s.Destination).Place
	}
	if s.Origin != "" {
		t.Origin = place.Resolve(s.Origin).Place
	}

	return t
}
