package offer

import (
	"math"
	"slices"
	"strings"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/place"
)

// Hotel is a hotel in one city.
type Hotel struct {
	Name       string
	Stars      int
	Amenities  []string
	DistanceKm float64
	Refundable bool
	// Rate is the price of a double room for a night.
	Rate float64
}

// StandardHotels are Seattle's, cheapest first. Every city has one of each kind, under names of its own.
var StandardHotels = []Hotel{
	{Name: "Station Lodge", Stars: 2, Rate: 78, Amenities: []string{"wifi", "parking"}},
	{Name: "Old Mill Rooms", Stars: 3, Rate: 112, Amenities: []string{"wifi"}},
	{Name: "Pine Street Inn", Stars: 3, Rate: 138, Amenities: []string{"wifi", "gym", "parking"}},
	{Name: "Harbour View", Stars: 4, Rate: 196, Amenities: []string{"wifi", "gym", "pool"}},
	{Name: "The Cascade", Stars: 5, Rate: 310, Amenities: []string{"wifi", "gym", "pool", "parking"}},
}

// naming is how the hotels of some countries are named: a form for each kind of hotel, and words to put in it.
type naming struct {
	countries string
	forms     []string
	words     []string
}

// namings ends with the one for all other countries.
var namings = []naming{
	{
		countries: "Portugal;Brazil;Angola;Mozambique;Cape Verde",
		forms:     []string{"Pensão *", "Pousada *", "Casa *", "Solar *", "Palácio *"},
		words:     []string{"do Largo", "da Fonte", "do Mirante", "das Gaivotas", "do Farol", "da Figueira", "dos Arcos"},
	},
	{
		countries: "Spain;Mexico;Argentina;Chile;Peru;Colombia;Uruguay;Cuba;Ecuador;Bolivia;Paraguay;Costa Rica",
		forms:     []string{"Hostal *", "Posada *", "Casa *", "Mirador *", "Palacio *"},
		words:     []string{"del Olivo", "de la Fuente", "del Reloj", "de los Naranjos", "del Patio", "del Alba"},
	},
	{
		countries: "France;Belgium;Monaco;Luxembourg;Senegal",
		forms:     []string{"Auberge *", "Logis *", "Maison *", "Hôtel *", "Palais *"},
		words:     []string{"des Tilleuls", "du Marché", "de la Fontaine", "du Passage", "des Glycines", "du Cadran"},
	},
	{
		countries: "Italy",
		forms:     []string{"Pensione *", "Locanda *", "Albergo *", "Villa *", "Palazzo *"},
		words:     []string{"del Glicine", "dei Cedri", "della Meridiana", "del Pozzo", "delle Rondini", "del Chiostro"},
	},
	{
		countries: "Germany;Austria;Switzerland",
		forms:     []string{"Pension *", "Gasthof *", "Haus *", "Stadthotel *", "Palais *"},
		words:     []string{"am Brunnen", "zur Linde", "am Uhrturm", "zum Kranich", "am Kornmarkt", "zur Laterne"},
	},
	{
		forms: []string{"* Lodge", "* Rooms", "* Inn", "* House", "* Grand"},
		words: []string{
			"Lantern", "Juniper", "Clocktower", "Kingfisher", "Old Market", "Magnolia", "Compass", "Amber Gate", "Willow",
		},
	},
}

func (n naming) name(kind, word int) string {
	return strings.Replace(n.forms[kind], "*", n.words[word], 1)
}

// AllHotels returns a hotel for every name that one can have.
func AllHotels() []Hotel {
	hotels := slices.Clone(StandardHotels)
	for kind, hotel := range StandardHotels {
		for _, n := range namings {
			for word := range n.words {
				hotel.Name = n.name(kind, word)
				hotels = append(hotels, hotel)
			}
		}
	}
	return hotels
}

// HotelsIn returns a city's hotels, cheapest first, with their rates for a stay that starts on a day.
func HotelsIn(city *place.Place, start trip.Date) []Hotel {
	style := namings[len(namings)-1]
	for _, n := range namings {
		if slices.Contains(strings.Split(n.countries, ";"), city.Country.Name) {
			style = n
		}
	}

	random := Random(city.Name, city.Country.Name)
	words := random.Perm(len(style.words))
	factor := costOfLiving(city) * (1 + 0.12*summerness(city, start))

	hotels := slices.Clone(StandardHotels)
	for kind := range hotels {
		hotel := &hotels[kind]
		if city.Name != "Seattle" {
			hotel.Name = style.name(kind, words[kind])
		}

		hotel.Rate = math.Round(hotel.Rate * factor * (0.95 + 0.1*random.Float64()))
		hotel.DistanceKm = float64(2+random.IntN(30)) / 10
		hotel.Refundable = random.IntN(3) > 0
	}

	return hotels
}

// costOfLiving is a made-up factor for a city's prices.
func costOfLiving(city *place.Place) float64 {
	factor := 0.7 + 0.3*Random(city.Name).Float64()
	if city.IsFamous {
		return factor + 0.2
	}
	return factor
}

// Has reports whether the hotel has all of some amenities.
func (h Hotel) Has(amenities []string) bool {
	return !slices.ContainsFunc(amenities, func(wanted string) bool { return !slices.Contains(h.Amenities, wanted) })
}

var boardPrices = map[string]float64{"breakfast": 12, "half": 35}

// NightlyPrice covers all the rooms, each given as its number of guests, and their meals.
func (h Hotel) NightlyPrice(rooms []int, board string) float64 {
	const perGuest = 0.15

	var price float64
	for _, guests := range rooms {
		price += math.Round(h.Rate*(1+perGuest*float64(guests-2))) + boardPrices[board]*float64(guests)
	}
	return price
}

// ShareRooms spreads guests over some rooms. With no number of rooms, it takes one for every two guests.
func ShareRooms(guests, count int) []int {
	const mostInARoom = 4

	if count == 0 {
		count = (guests + 1) / 2
	}

	rooms := make([]int, max(count, (guests+mostInARoom-1)/mostInARoom))
	for i := range max(guests, len(rooms)) {
		rooms[i%len(rooms)]++
	}

	return rooms
}

var portugueseAmenities = map[string]string{
	"wifi":    "wi-fi",
	"gym":     "academia",
	"pool":    "piscina",
	"parking": "estacionamento",
}

// DescribeAmenities lists amenities in a sentence.
func DescribeAmenities(amenities []string, l trip.Language) string {
	names := make([]string, len(amenities))
	for i, amenity := range amenities {
		names[i] = l.Say(amenity, portugueseAmenities[amenity])
	}
	return l.And(names)
}
