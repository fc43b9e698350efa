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
)

var staySlots = slots{places: []string{"city"}, start: "checkIn", end: "checkOut"}

// chain is a hotel that every city has one of.
type chain struct {
	name      string
	stars     int
	amenities []string
}

var chains = []chain{
	{"Harbour View", 4, []string{"wifi", "gym", "pool"}},
	{"Pine Street Inn", 3, []string{"wifi", "gym", "parking"}},
	{"The Cascade", 5, []string{"wifi", "gym", "pool", "parking"}},
	{"Station Lodge", 2, []string{"wifi", "parking"}},
	{"Old Mill Rooms", 3, []string{"wifi"}},
}

type hotel struct {
	Name          string      `json:"name"`
	Stars         int         `json:"stars"`
	DistanceKm    float64     `json:"distanceKm"`
	PricePerNight json.Number `json:"pricePerNight"`
	Refundable    bool        `json:"refundable"`

	price float64
}

func namedHotel(text string) string {
	for _, c := range chains {
		if strings.Contains(strings.ToLower(text), strings.ToLower(c.name)) {
			return c.name
		}
	}
	return ""
}

var boardPrices = map[string]float64{"breakfast": 18, "half": 45}

// hotelsFor lists the hotels that meet the request, nearest first.
func hotelsFor(input *jsondoc.Value) []hotel {
	city := locate(input.Get("city").Str())
	found := []hotel{}
	for _, c := range chains {
		rate := 35 + float64(c.stars*c.stars)*9 + float64(diceFor(city.name, c.name, input.Get("checkIn").Str()).IntN(80))/2
		price := rate * float64(max(input.Get("rooms").Len(), 1))
		for _, room := range input.Get("rooms").Items() {
			price += 20 * (number(room.Get("adults"), 2) - 2)
		}

		price += boardPrices[input.Get("board").Str()]
		lacks := func(wanted *jsondoc.Value) bool { return !slices.Contains(c.amenities, wanted.Str()) }
		if price <= number(input.Get("maxPrice"), price) && !slices.ContainsFunc(input.Get("amenities").Items(), lacks) {
			dice := diceFor(city.name, c.name)
			found = append(found, hotel{c.name, c.stars, float64(2+dice.IntN(30)) / 10, money(price), dice.IntN(3) > 0, price})
		}
	}

	slices.SortStableFunc(found, func(a, b hotel) int { return cmp.Compare(a.DistanceKm, b.DistanceKm) })
	return found
}

// nights rejects the task, and returns 0, if the stay has none.
func (t *task) nights() int {
	nights := int(t.day("checkOut").Sub(t.day("checkIn")).Hours() / 24)
	if nights < 1 {
		t.reject("Check-out must be after check-in.")
		return 0
	}
	return nights
}

func searchHotels(t *task) {
	nights := t.nights()
	city := locate(t.input.Get("city").Str())
	if nights == 0 {
		return
	}

	t.progress(fmt.Sprintf("Searching %d hotels in %s", len(chains), city.name), 380*time.Millisecond)
	t.progress("Comparing rates for "+human.Count(nights, "night"), 300*time.Millisecond)
	found := hotelsFor(t.input)
	verdict := "no hotel meets all of that. Try a higher price or fewer amenities."
	if len(found) > 0 {
		cheapest := slices.MinFunc(found, func(a, b hotel) int { return cmp.Compare(a.price, b.price) })
		verdict = fmt.Sprintf("the nearest is %s, %.1f km from the centre, and the cheapest is %s, at $%s for the stay.",
			found[0].Name, found[0].DistanceKm, cheapest.Name, money(cheapest.price*float64(nights)))
	}

	t.narrate(fmt.Sprintf("**%s in %s:** %s", human.Count(nights, "night"), plain.Replace(city.name), verdict))
	finish(t, "hotels", struct {
		Hotels []hotel `json:"hotels"`
	}{found})
}

func holdRoom(t *task) {
	nights := t.nights()
	found := hotelsFor(t.input)
	if nights == 0 {
		return
	}

	t.progress("Checking which rooms are free", 250*time.Millisecond)
	i := slices.IndexFunc(found, func(h hotel) bool { return strings.EqualFold(h.Name, t.input.Get("hotel").Str()) })
	if i < 0 {
		names := make([]string, len(found))
		for i, h := range found {
			names[i] = h.Name
		}

		choice := jsondoc.MustParse(`{"title":"Hotel","type":"string"}`).With("enum", jsondoc.NewStrings(names...))
		t.ask("Which hotel should I hold?", jsondoc.NewObject(jsondoc.Pair("hotel", choice)), nil)
		return
	}

	t.progress("Holding a room at "+found[i].Name, 300*time.Millisecond)
	dice := diceFor(found[i].Name, t.input.Get("city").Str(), t.input.Get("checkIn").Str())
	finish(t, "hold", struct {
		Reference string      `json:"reference"`
		Hotel     string      `json:"hotel"`
		Nights    int         `json:"nights"`
		Total     json.Number `json:"total"`
	}{fmt.Sprintf("SAMPLE-%04d", dice.IntN(10000)), found[i].Name, nights, money(found[i].price * float64(nights))})
}

func describeHotel(text string) string {
	named := namedHotel(text)
	var lines []string
	for _, c := range chains {
		if named == "" || c.name == named {
			lines = append(lines, fmt.Sprintf("- **%s** has %d stars, with %s.", c.name, c.stars, strings.Join(c.amenities, ", ")))
		}
	}
	return strings.Join(lines, "\n") + "\n\n*" + sampleNote + ".*"
}
