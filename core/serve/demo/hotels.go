package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
)

var staySlots = slots{destination: "city", start: "checkIn", end: "checkOut"}

const noHotelFound = "no hotel meets all of that. Try a higher price or fewer amenities."

// hotelChain has one hotel in every city.
type hotelChain struct {
	name      string
	stars     int
	amenities []string
}

var hotelChains = []hotelChain{
	{"Harbour View", 4, []string{"wifi", "gym", "pool"}},
	{"Pine Street Inn", 3, []string{"wifi", "gym", "parking"}},
	{"The Cascade", 5, []string{"wifi", "gym", "pool", "parking"}},
	{"Station Lodge", 2, []string{"wifi", "parking"}},
	{"Old Mill Rooms", 3, []string{"wifi"}},
}

var boardPrices = map[string]float64{"breakfast": 18, "half": 45}

func (c hotelChain) hasAmenities(wanted []*jsondoc.Value) bool {
	for _, amenity := range wanted {
		if !slices.Contains(c.amenities, amenity.Str()) {
			return false
		}
	}
	return true
}

// nightlyPrice covers all the rooms, guests and meals in a request.
func (c hotelChain) nightlyPrice(cityName string, input *jsondoc.Value) float64 {
	random := seededRand(cityName, c.name, input.Get("checkIn").Str())
	roomRate := 35 + float64(c.stars*c.stars)*9 + float64(random.IntN(80))/2

	rooms := input.Get("rooms")
	price := roomRate * float64(max(rooms.Len(), 1))
	for _, room := range rooms.Items() {
		extraAdults := numberOr(room.Get("adults"), 2) - 2
		price += 20 * extraAdults
	}

	return price + boardPrices[input.Get("board").Str()]
}

// findHotelName returns the name of a hotel that the text mentions, or "".
func findHotelName(text string) string {
	text = strings.ToLower(text)
	for _, chain := range hotelChains {
		if strings.Contains(text, strings.ToLower(chain.name)) {
			return chain.name
		}
	}
	return ""
}

type hotel struct {
	Name          string      `json:"name"`
	Stars         int         `json:"stars"`
	DistanceKm    float64     `json:"distanceKm"`
	PricePerNight json.Number `json:"pricePerNight"`
	Refundable    bool        `json:"refundable"`

	price float64
}

// findHotels lists the hotels that meet the request, nearest first.
func findHotels(input *jsondoc.Value) []hotel {
	cityName := resolveCity(input.Get("city").Str()).name

	found := []hotel{}
	for _, chain := range hotelChains {
		price := chain.nightlyPrice(cityName, input)
		maxPrice := numberOr(input.Get("maxPrice"), price)
		if price > maxPrice || !chain.hasAmenities(input.Get("amenities").Items()) {
			continue
		}

		random := seededRand(cityName, chain.name)
		distance := float64(2+random.IntN(30)) / 10
		refundable := random.IntN(3) > 0

		found = append(found, hotel{
			Name:          chain.name,
			Stars:         chain.stars,
			DistanceKm:    distance,
			PricePerNight: money(price),
			Refundable:    refundable,
			price:         price,
		})
	}

	slices.SortStableFunc(found, func(a, b hotel) int { return cmp.Compare(a.DistanceKm, b.DistanceKm) })

	return found
}

// requireNights returns the length of the stay. If that is less than a night, it rejects the task.
func requireNights(t *task) (nights int, ok bool) {
	nights = daysBetween(t.inputDate("checkIn"), t.inputDate("checkOut"))
	if nights < 1 {
		t.reject("Check-out must be after check-in.")
		return 0, false
	}

	return nights, true
}

type hotelList struct {
	offer.Basis
	Hotels []hotel    `json:"hotels"`
	Stay   offer.Stay `json:"stay"`
}

func searchHotels(t *task) {
	nights, ok := requireNights(t)
	if !ok {
		return
	}

	cityName := resolveCity(t.input.Get("city").Str()).name
	stay := human.Count(nights, "night")
	t.progress(fmt.Sprintf("Searching %d hotels in %s", len(hotelChains), cityName), 380*time.Millisecond)
	t.progress("Comparing rates for "+stay, 300*time.Millisecond)
	found := findHotels(t.input)

	t.streamSummary(fmt.Sprintf("**%s in %s:** %s", stay, escapeMarkdown(cityName), summarizeHotels(found, nights)))
	start := trip.DateOf(t.inputDate("checkIn"))
	chosen := offer.Stay{}
	chosen.Basis = offer.Basis{Destination: cityName, Start: start, End: start + trip.Date(nights)}
	if len(found) > 0 {
		chosen.Hotel = found[0].Name
		chosen.Price = found[0].price * float64(nights)
	}
	finish(t, "hotels", hotelList{Basis: chosen.Basis, Hotels: found, Stay: chosen})
}

func summarizeHotels(hotels []hotel, nights int) string {
	if len(hotels) == 0 {
		return noHotelFound
	}

	nearest := hotels[0]
	cheapest := cheapestHotel(hotels)

	return fmt.Sprintf("the nearest is %s, %.1f km from the centre, and the cheapest is %s, at $%s for the stay.",
		nearest.Name, nearest.DistanceKm, cheapest.Name, money(cheapest.price*float64(nights)))
}

// cheapestHotel needs at least one hotel.
func cheapestHotel(hotels []hotel) hotel {
	return slices.MinFunc(hotels, func(a, b hotel) int { return cmp.Compare(a.price, b.price) })
}

type roomHold struct {
	Reference string      `json:"reference"`
	Hotel     string      `json:"hotel"`
	Nights    int         `json:"nights"`
	Total     json.Number `json:"total"`
}

func holdRoom(t *task) {
	nights, ok := requireNights(t)
	if !ok {
		return
	}

	t.progress("Checking which rooms are free", 250*time.Millisecond)
	found := findHotels(t.input)
	if len(found) == 0 {
		t.reject("No room can be held: " + noHotelFound)
		return
	}

	wanted := t.input.Get("hotel").Str()
	index := slices.IndexFunc(found, func(h hotel) bool { return strings.EqualFold(h.Name, wanted) })
	if index < 0 {
		askWhichHotel(t, found)
		return
	}

	chosen := found[index]
	t.progress("Holding a room at "+chosen.Name, 300*time.Millisecond)
	finish(t, "hold", roomHold{
		Reference: sampleID(chosen.Name, t.input.Get("city").Str(), t.input.Get("checkIn").Str()),
		Hotel:     chosen.Name,
		Nights:    nights,
		Total:     money(chosen.price * float64(nights)),
	})
}

func askWhichHotel(t *task, hotels []hotel) {
	names := make([]string, len(hotels))
	for i, h := range hotels {
		names[i] = h.Name
	}

	field := jsondoc.MustParse(`{"title":"Hotel","type":"string"}`).With("enum", jsondoc.NewStrings(names...))
	t.ask("Which hotel should I hold?", jsondoc.NewObject(jsondoc.Pair("hotel", field)), nil)
}

// describeHotel describes the hotel that the text mentions, or else all of them.
func describeHotel(text string) string {
	wanted := findHotelName(text)

	var lines []string
	for _, chain := range hotelChains {
		if wanted == "" || chain.name == wanted {
			amenities := strings.Join(chain.amenities, ", ")
			lines = append(lines, fmt.Sprintf("- **%s** has %d stars, with %s.", chain.name, chain.stars, amenities))
		}
	}

	return strings.Join(lines, "\n") + "\n\n*" + sampleNote + ".*"
}
