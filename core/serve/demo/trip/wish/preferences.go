package wish

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/place"
)

// preference is a phrase that sets something about one service.
type preference struct {
	service trip.Service
	pattern pattern
	set     func(p *Preferences, m match)
	// isChoice is set if it picks a position on the service's ladder.
	isChoice bool
}

func cabin(name, words string) preference {
	return preference{trip.Flights, phrase(words), func(p *Preferences, _ match) { p.Cabin = name }, true}
}

func carClass(name, words string) preference {
	return preference{trip.Car, phrase(words), func(p *Preferences, _ match) { p.CarClass = name }, true}
}

func board(name, words string) preference {
	return preference{trip.Hotel, phrase(words), func(p *Preferences, _ match) { p.Board = name }, false}
}

func amenity(name, words string) preference {
	set := func(p *Preferences, m match) {
		p.Amenities = slices.DeleteFunc(slices.Clone(p.Amenities), func(other string) bool { return other == name })
		if m.groups[1] == "" {
			p.Amenities = append(p.Amenities, name)
		}
	}
	return preference{trip.Hotel, phrase(`(no |without (?:a )?|sem )?(?:` + words + `)`), set, false}
}

// preferences has the longer phrases first.
var preferences = []preference{
	carClass("economy", `(?:economy|small|smaller) cars?|carro (?:economico|pequeno|popular|menor)`),
	carClass("compact", `compact|compacto|sedan`),
	carClass("suv", `suvs?|4x4|jeep|(?:big|large|roomy) car|carro grande`),
	carClass("van", `(?:mini)?vans?|minibus`),
	cabin("premium", `premium(?: economy)?|economica premium`),
	cabin("business", `(?:business|first)[ -]class|(?:fly|flying|in|to) business|(?:classe )?executiva|primeira classe`),
	cabin("economy", `economy(?: class)?|coach|classe economica|de economica`),
	{
		service: trip.Flights,
		pattern: phrase(`(?:stops|layovers|connections) are (?:fine|ok)|(?:don'?t mind|allow) (?:a )?(?:stop|layover)s?|` +
			`com escalas?|aceito escalas?`),
		set: func(p *Preferences, _ match) { p.Nonstop = false },
	},
	{
		service: trip.Flights,
		pattern: phrase(`direct|non-? ?stop|(?:no|without|avoid|hate|(?:don'?t|not) want)(?: any| a)? ` +
			`(?:stops?|layovers?|stopovers?|connections?)|nao quero escalas?|` +
			`diretos?|sem (?:escalas?|conexao|conexoes|paradas?)`),
		set: func(p *Preferences, _ match) { p.Nonstop = true },
	},
	{
		service: trip.Flights,
		pattern: phrase(`one[ -]way|(?:so|somente|apenas) (?:de )?ida`),
		set:     func(p *Preferences, _ match) { p.OneWay = true },
	},
	{
		service:  trip.Hotel,
		pattern:  phrase(numberExpr + `[ -]?(?:stars?|estrelas?)`),
		set:      func(p *Preferences, m match) { p.Stars, p.Hotel = numberOf(m.groups[1]), "" },
		isChoice: true,
	},
	{
		service: trip.Hotel,
		pattern: phrase(numberExpr + ` (?:separate |double |single )?(?:rooms|quartos)|(one) room|(um) (?:so|unico) quarto`),
		set: func(p *Preferences, m match) {
			p.RoomCount = min(numberOf(strings.Join(m.groups[1:], "")), MaxTravellers)
			p.Rooms = nil
		},
	},
	{
		service: trip.Hotel,
		pattern: phrase(`(?:separate|single) rooms|own rooms?|cada um (?:no seu|em um) quarto|` +
			`a room each|quartos (?:separados|individuais)`),
		set: func(p *Preferences, _ match) { p.RoomCount, p.Rooms = RoomEach, nil },
	},
	board("none", `(?:no|without) breakfast|sem cafe(?: da manha)?`),
	board("half", `half[ -]board|meia[ -]pensao`),
	board("breakfast", `breakfast|cafe da manha|pequeno[ -]almoco`),
	amenity("pool", `(?:swimming )?pool|piscina`),
	amenity("gym", `gym|academia|ginasio`),
	amenity("wifi", `wi-?fi|internet`),
	amenity("parking", `parking|estacionamento`),
	{
		service: trip.Weather,
		pattern: phrase(`(fahrenheit)|celsius`),
		set:     func(p *Preferences, m match) { p.InFahrenheit = m.groups[1] != "" },
	},
}

// RoomEach is the RoomCount of a party in which nobody shares.
const RoomEach = -1

var timeOfDay = phrase(`(\d\d?)(?::(\d\d))? ?([ap])m|(\d\d?)(?::|h)(\d\d)|(\d\d?) ?h|(noon|meio-dia)`)

func (r *Reading) readPreferences(t *text) {
	for _, p := range preferences {
		for _, m := range t.takeAll(p.pattern) {
			r.isUnderstood = true
			p.set(&r.Preferences, m)
			if p.isChoice {
				r.Insist(p.service)
			}
		}
	}

	for _, m := range t.takeAll(timeOfDay) {
		hour := numberOf(m.groups[1] + m.groups[4] + m.groups[6])
		minute := numberOf(m.groups[2] + m.groups[5])
		switch {
		case m.groups[3] == "p", m.groups[7] != "":
			hour = hour%12 + 12
		case m.groups[3] == "a":
			hour %= 12
		}

		isCars := r.Named[trip.Car] || (r.service == trip.Car && !r.IsStay) || t.has(pickingUp)
		if isCars && hour < 24 && minute < 60 {
			r.PickUpTime = fmt.Sprintf("%02d:%02d", hour, minute)
			r.isUnderstood = true
		} else {
			r.unread = append(r.unread, t.quote(m.span))
		}
	}
}

var pickingUp = phrase(`pick\w*[ -](?:it )?up|retir\w+`)

// Insist notes that a service's offer has been chosen by name or by kind, in place of any earlier choice.
func (r *Reading) Insist(service trip.Service) {
	r.Wants[service] = Want{IsFirm: true, Limit: r.Wants[service].Limit}
}

// hotelNames has the hotels' names by the way that they are looked for.
var hotelNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, hotel := range offer.AllHotels() {
		names[strings.TrimPrefix(place.Key(hotel.Name), "the ")] = hotel.Name
	}
	return names
})

// readHotelName goes before the places, since a hotel may have a town's name in its own.
func (r *Reading) readHotelName(t *text) {
	const maxWords = 4

	words := t.find(wordPattern)
	for i, first := range words {
		for _, last := range words[i:min(i+maxWords, len(words))] {
			name := hotelNames()[t.rest[first.start:last.end]]
			if name == "" {
				continue
			}

			t.take(span{start: first.start, end: last.end})
			r.Hotel = name
			r.Named[trip.Hotel] = true
			r.isUnderstood = true
			r.Insist(trip.Hotel)
		}
	}
}
