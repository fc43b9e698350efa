package demo

import (
	"math"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/place"
	"a2adesk/core/serve/host"
)

// newGuesthouses returns a rival to the Hotels agent, for a team to swap to. It has that agent's search, with the same
// schemas, and other rooms at lower prices.
func (s Speed) newGuesthouses() host.Agent {
	search := (&hotelier{hotelsIn: guesthousesIn}).skills()[0]

	agent := s.newAgent("hotels", nil, search)
	agent.Path = "guesthouses"
	agent.Card = agent.Card.
		With("name", jsondoc.NewString("Guesthouses")).
		With("description", jsondoc.NewString("Finds rooms in family guesthouses. Its answers are sample data.")).
		With("skills", jsondoc.NewArray(agent.Card.At("/skills/0")))

	return agent
}

var guesthouseHosts = []string{"Ana", "Bruno", "Clara", "Dario", "Elsa", "Femi", "Greta", "Hugo", "Inês"}

// guesthousesIn returns a guesthouse for each of a city's hotels. It costs less, and is further out.
func guesthousesIn(city *place.Place, start trip.Date) []offer.Hotel {
	const (
		shareOfRate = 0.7
		addedKm     = 2
	)

	houses := offer.HotelsIn(city, start)
	hosts := offer.Random("guesthouses", city.Name).Perm(len(guesthouseHosts))

	for i := range houses {
		house := &houses[i]
		house.Name = "Guesthouse " + guesthouseHosts[hosts[i]]
		house.Rate = math.Round(house.Rate * shareOfRate)
		house.DistanceKm = math.Round((house.DistanceKm+addedKm)*10) / 10
	}

	return houses
}
