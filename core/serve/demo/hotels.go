package demo

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/place"
	"a2adesk/core/serve/demo/trip/wish"
)

// usualStars is the class of hotel that is chosen if nothing is said.
const usualStars = 4

// hotelier is an agent that finds and holds rooms. Its skills share what each context has settled.
type hotelier struct {
	// hotelsIn returns a city's hotels, cheapest first.
	hotelsIn func(city *place.Place, start trip.Date) []offer.Hotel
	trips    memory[wish.StoredTrip]
}

func (h *hotelier) skills() []skill {
	newSpecialist := func(work func(*tripTask)) *specialist {
		return &specialist{
			service: trip.Hotel,
			fields:  tripFields{destination: "city", start: "checkIn", end: "checkOut", travellers: "guests", budget: "budget"},
			prefer:  preferHotels,
			work:    work,
			trips:   &h.trips,
		}
	}

	return []skill{
		{id: "search-hotels", specialist: newSpecialist(h.search)},
		{id: "hold-room", keyword: "hold", specialist: newSpecialist(h.hold)},
		{id: "ask-hotel", reply: describeHotel},
	}
}

func preferHotels(r *wish.Reading, input *jsondoc.Value) {
	r.Board = stringIn(input, "board", r.Board)
	r.Hotel = stringIn(input, "hotel", r.Hotel)

	if maxPrice := input.Get("maxPrice"); maxPrice != nil {
		// A limit of nothing is still a limit.
		const leastLimit = 0.01

		r.Wants[trip.Hotel].Limit = wish.Amount{}
		if maxPrice.Rat() != nil {
			r.Wants[trip.Hotel].Limit = wish.Amount{Dollars: max(numberOr(maxPrice, 0), leastLimit), IsPerDay: true}
		}
	}

	if amenities := input.Get("amenities"); amenities != nil {
		r.Amenities = stringsIn(amenities)
	}

	if rooms := input.Get("rooms"); rooms.Len() > 0 && rooms.Len() <= wish.MaxTravellers {
		r.Rooms = nil
		r.Travellers = 0
		for _, room := range rooms.Items() {
			guests := int(numberOr(room.Get("adults"), 2))
			r.Rooms = append(r.Rooms, guests)
			r.Travellers += guests
		}
	}
}

type hotel struct {
	Name          string      `json:"name"`
	Stars         int         `json:"stars"`
	DistanceKm    float64     `json:"distanceKm"`
	PricePerNight json.Number `json:"pricePerNight"`
	Refundable    bool        `json:"refundable"`

	price float64
}

type hotelList struct {
	offer.Basis
	Hotels []hotel    `json:"hotels"`
	Stay   offer.Stay `json:"stay"`
}

// roomsFor returns the number of guests in each room.
func roomsFor(wanted wish.Trip) []int {
	switch {
	case wanted.Rooms != nil:
		return wanted.Rooms
	case wanted.RoomCount == wish.RoomEach:
		return offer.ShareRooms(wanted.Party(), wanted.Party())
	default:
		return offer.ShareRooms(wanted.Party(), wanted.RoomCount)
	}
}

// listHotels returns the hotels that meet a request, nearest first.
func listHotels(hotels []offer.Hotel, wanted wish.Trip) []hotel {
	limit := wanted.Total(wanted.Wants[trip.Hotel].Limit)

	found := []hotel{}
	for _, h := range hotels {
		price := h.NightlyPrice(roomsFor(wanted), wanted.Board)
		if !h.Has(wanted.Amenities) || (limit > 0 && price*float64(wanted.Nights()) > limit) {
			continue
		}

		found = append(found, hotel{
			Name:          h.Name,
			Stars:         h.Stars,
			DistanceKm:    h.DistanceKm,
			PricePerNight: money(price),
			Refundable:    h.Refundable,
			price:         price,
		})
	}

	slices.SortStableFunc(found, func(a, b hotel) int { return cmp.Compare(a.DistanceKm, b.DistanceKm) })
	return found
}

func (h *hotelier) search(t *tripTask) {
	l := t.Language
	city := t.Destination.NameIn(l)
	nights := l.Count(t.Nights(), "night", "noite")
	understood := l.Sayf("%s in %s, %s, %s", "%s em %s, %s, %s", nights, city, t.period(), t.party())

	if t.isDropped() {
		t.summarize(understood, l.Say("no hotel.", "sem hotel."))
		deliver(t, "hotels", hotelList{Basis: t.shared(), Hotels: []hotel{}, Stay: offer.Stay{Choice: t.choice(0, 0)}})
		return
	}

	hotels := h.hotelsIn(t.Destination, t.Start)
	t.progress(l.Sayf("Searching %d hotels in %s", "Buscando %d hotéis em %s", len(hotels), city), 380*time.Millisecond)
	t.progress(l.Sayf("Comparing rates for %s", "Comparando diárias para %s", nights), 300*time.Millisecond)

	chosen, stay := chooseStay(t, hotels)
	t.summarize(understood, describeStay(t, chosen, stay))
	deliver(t, "hotels", hotelList{Basis: t.shared(), Hotels: listHotels(hotels, t.Trip), Stay: stay})
}

func chooseStay(t *tripTask, hotels []offer.Hotel) (offer.Hotel, offer.Stay) {
	l := t.Language
	rooms := roomsFor(t.Trip)

	ladder := make(offer.Ladder, len(hotels))
	usual := 0
	for i, h := range hotels {
		ladder[i] = offer.Rung{Price: h.NightlyPrice(rooms, t.Board) * float64(t.Nights()), Fits: h.Has(t.Amenities)}
		if h.Stars <= cmp.Or(t.Stars, usualStars) {
			usual = i
		}
	}

	named := slices.IndexFunc(hotels, func(h offer.Hotel) bool { return strings.EqualFold(h.Name, t.Hotel) })
	if named >= 0 {
		usual = named
	} else if t.Hotel != "" {
		t.remarks = append(t.remarks, l.Sayf("%[2]s has no %[1]s.", "Não há %s em %s.", t.Hotel, t.Destination.NameIn(l)))
	}

	position, lowestPrice := t.choose(ladder, usual)
	chosen := hotels[position]
	if t.Wants[trip.Hotel].Rank == 0 && t.Stars != 0 && chosen.Stars != t.Stars && named < 0 {
		t.remarks = append(t.remarks, l.Sayf("No %d-star hotel meets the request.",
			"Nenhum hotel de %d estrelas atende ao pedido.", t.Stars))
	}

	return chosen, offer.Stay{
		Choice: t.choice(ladder[position].Price, lowestPrice),
		Hotel:  chosen.Name,
		Stars:  chosen.Stars,
		Rooms:  len(rooms),
	}
}

func describeStay(t *tripTask, chosen offer.Hotel, stay offer.Stay) string {
	l := t.Language

	meals := l.Say("without breakfast", "sem café da manhã")
	switch t.Board {
	case "breakfast":
		meals = l.Say("with breakfast", "com café da manhã")
	case "half":
		meals = l.Say("with half board", "com meia pensão")
	}

	return l.Sayf(
		"%s has %d stars, with %s, and is %s km from the centre. %s in all, for %s %s.",
		"%s tem %d estrelas, com %s, e fica a %s km do centro. %s no total, por %s %s.",
		chosen.Name, chosen.Stars, offer.DescribeAmenities(chosen.Amenities, l), l.Decimal(chosen.DistanceKm),
		l.Dollars(stay.Price), l.Count(stay.Rooms, "room", "quarto"), meals)
}
