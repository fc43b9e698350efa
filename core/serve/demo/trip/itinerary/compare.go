package itinerary

import (
	"slices"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
)

// aspect is one thing that two results, or two plans, can differ in.
type aspect struct {
	name string
	// of writes the aspect's value, or "" if there is none.
	of func(offer.Basis) string
}

func (p Plan) aspects() []aspect {
	l := p.request.Language

	return []aspect{
		{l.Say("destination", "destino"), func(b offer.Basis) string { return p.placeName(b.Destination) }},
		{l.Say("origin", "origem"), func(b offer.Basis) string { return p.placeName(b.Origin) }},
		{l.Say("dates", "datas"), func(b offer.Basis) string {
			if b.Start == 0 || b.End == 0 {
				return ""
			}
			return l.Period(b.Start, b.End, p.request.Today)
		}},
		{l.Say("travellers", "viajantes"), func(b offer.Basis) string {
			if b.Travellers == 0 {
				return ""
			}
			return l.Number(b.Travellers)
		}},
	}
}

// disagreements compares each result with the plan's own values.
func (p Plan) disagreements() []string {
	l := p.request.Language

	var found []string
	for _, a := range p.aspects() {
		var values []string
		var sides []string
		for service, choice := range p.request.Parts.choices() {
			if choice == nil || a.of(choice.Basis) == "" {
				continue
			}

			value := a.of(choice.Basis)
			values = append(values, value)
			sides = append(sides, value+" ("+trip.Service(service).Name(l)+")")
		}

		if len(slices.Compact(values)) > 1 {
			found = append(found, trip.Capitalize(a.name)+": "+l.And(sides)+".")
		}
	}

	return append(found, p.missedConnections()...)
}

// missedConnections compares the flights' own times with the hotel's nights and the car's hour.
func (p Plan) missedConnections() []string {
	parts := p.request.Parts
	if !parts.hasFlight() {
		return nil
	}

	l := p.request.Language
	arrives := parts.Journey.Out.Arrives
	lands := trip.DateOf(arrives)

	var found []string
	if parts.hasHotel() && lands != parts.Stay.Start {
		found = append(found, l.Sayf(
			"The flight lands on %s, but the hotel's first night is %s.",
			"O voo chega em %s, mas a primeira noite do hotel é %s.",
			l.Day(lands), l.Day(parts.Stay.Start)))
	}

	for _, event := range p.Schedule {
		isBeforeLanding := event.Date < lands || (event.Date == lands && event.Time < arrives.Format(clockLayout))
		if event.service == trip.Car && isBeforeLanding {
			found = append(found, l.Sayf(
				"The car is picked up before the flight lands, on %s at %s.",
				"O carro é retirado antes de o voo chegar, em %s às %s.",
				l.Day(lands), arrives.Format(clockLayout)))
		}
	}

	return found
}

// changes says what differs from the plan before.
func (p Plan) changes() []string {
	if p.request.Before.IsEmpty() {
		return nil
	}

	l := p.request.Language
	before := Plan{Basis: p.request.Before.Basis(), request: Request{Parts: p.request.Before, Language: l}}

	var changes []string
	note := func(name, old, current string) {
		switch {
		case old == current:
		case old == "":
			changes = append(changes, l.Sayf("%s added: %s", "%s: agora %s", trip.Capitalize(name), current))
		case current == "":
			changes = append(changes, l.Sayf("%s: no longer in the plan", "%s: fora do plano", trip.Capitalize(name)))
		default:
			changes = append(changes, l.Sayf("%s: %s, was %s", "%s: %s (antes: %s)", trip.Capitalize(name), current, old))
		}
	}

	for _, a := range p.aspects() {
		if a.of(p.Basis) != "" {
			note(a.name, a.of(before.Basis), a.of(p.Basis))
		}
	}
	note(l.Say("budget", "orçamento"), before.describeBudget(), p.describeBudget())
	for _, service := range []trip.Service{trip.Flights, trip.Hotel, trip.Car} {
		note(service.Name(l), before.describe(service), p.describe(service))
	}

	return changes
}

func (p Plan) describeBudget() string {
	if p.Budget == 0 {
		return ""
	}
	return p.request.Language.Dollars(p.Budget)
}

// describe says what was chosen for a service, and its price. It returns "" if nothing was.
func (p Plan) describe(service trip.Service) string {
	l := p.request.Language
	parts := p.request.Parts

	var what string
	switch {
	case service == trip.Flights && parts.hasFlight():
		what = p.describeLeg(parts.Journey.Out)
	case service == trip.Hotel && parts.hasHotel():
		what = parts.Stay.Hotel
	case service == trip.Car && parts.hasCar():
		what = parts.Rental.Car
	default:
		return ""
	}

	return what + l.Say(" at ", " por ") + l.Dollars(parts.priceOf(service))
}
