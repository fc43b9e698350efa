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
	"a2adesk/core/serve/demo/trip/place"
	"a2adesk/core/serve/demo/trip/wish"
)

const (
	// toolDuration is how long each of Concierge's tools takes.
	toolDuration = 200 * time.Millisecond
	// eurosPerDollar is a made-up rate. The hotels' prices are in dollars.
	eurosPerDollar  = 0.9
	maxNights       = 30
	maxForecastDays = 14
	dayLayout       = "Monday 2 January 2006"
)

// callTool sends a call that needs no approval, and then its response.
func (t *conciergeTurn) callTool(thought string, call functionCall, response json.RawMessage) {
	t.generate(thought, call.part())
	t.pause(toolDuration)
	t.sendResponse(call, response)
}

// report answers with paragraphs of sample data.
func (t *conciergeTurn) report(thought string, paragraphs ...string) {
	t.answer(thought, strings.Join(paragraphs, "\n\n")+"\n\n*"+sampleNote+".*")
}

// reportLookup answers a lookup, with the tool's own response if the user asked for JSON.
func (t *conciergeTurn) reportLookup(q query, response json.RawMessage, paragraphs ...string) {
	if q.asJSON {
		t.report("The user wants the response as it is.", "```json\n"+jsondoc.Indent(string(response))+"\n```")
		return
	}

	t.report("I have what I need, and will sum it up.", paragraphs...)
}

// rememberLookup keeps what a later message may refer to.
func (t *conciergeTurn) rememberLookup(q query) {
	q.words = nil
	q.amenities = slices.Compact(slices.Sorted(slices.Values(q.amenities)))

	t.remember(func(c *conversation) {
		c.lastLookup = q
		if q.city != "" {
			c.city = q.city
		}
		if q.intent == intentHotels {
			c.lastSearch = q
		}
	})
}

// markdownTable takes the columns' alignments as the row under the header has them, such as "--- | --:".
func markdownTable(header, alignments string, rows []string) string {
	lines := slices.Concat([]string{header, alignments}, rows)
	return "| " + strings.Join(lines, " |\n| ") + " |"
}

type weatherArgs struct {
	City string `json:"city"`
	From string `json:"from"`
	Days int    `json:"days"`
	Unit string `json:"unit,omitempty"`
}

func (t *conciergeTurn) tellWeather(q query) {
	if q.length > maxForecastDays {
		t.answer("That is more than the tool gives.", fmt.Sprintf("I forecast up to %d days at once.", maxForecastDays))
		return
	}

	result := newForecast(place.Find(q.city).Place, trip.DateOf(q.start), q.length, q.unit == "fahrenheit")

	args := weatherArgs{City: q.city, From: q.start.Format(time.DateOnly), Days: q.length, Unit: q.unit}
	response := toJSON(result)
	t.callTool("The user wants the weather in "+q.city+". I need the forecast.",
		newFunctionCall("get_weather", args), response)

	t.rememberLookup(q)
	t.reportLookup(q, response, describeForecast(result, q.start)...)
}

func describeForecast(result forecastResult, start time.Time) (paragraphs []string) {
	if len(result.Days) == 1 {
		day := result.Days[0]
		return []string{fmt.Sprintf("**%s, %s:** %s, from %d%s to %d%s. The chance of rain is %d%%.",
			result.City, start.Format(dayLayout), strings.ToLower(day.Conditions),
			day.Low, result.Unit, day.High, result.Unit, day.RainChance)}
	}

	rows := make([]string, len(result.Days))
	for i, day := range result.Days {
		rows[i] = fmt.Sprintf("%s | %s | %d%s | %d%s | %d%%", start.AddDate(0, 0, i).Format("Mon 2 Jan"),
			day.Conditions, day.Low, result.Unit, day.High, result.Unit, day.RainChance)
	}

	return []string{
		fmt.Sprintf("## %s from %s", result.City, start.Format(dayLayout)),
		markdownTable("Day | Sky | Low | High | Rain", "--- | --- | --: | --: | --:", rows),
	}
}

// stay is the arguments of search_hotels. Its names are those of the Hotels agent's input.
type stay struct {
	City      string   `json:"city"`
	CheckIn   string   `json:"checkIn"`
	Nights    int      `json:"nights"`
	Amenities []string `json:"amenities,omitempty"`
}

func (q query) stay() stay {
	return stay{City: q.city, CheckIn: q.start.Format(time.DateOnly), Nights: q.length, Amenities: q.amenities}
}

// findHotels lists the hotels for a double room, nearest first. Concierge's chains have one in every city.
func (s stay) findHotels() []hotel {
	hotels := offer.HotelsIn(place.Find(s.City).Place, trip.ParseDate(s.CheckIn))
	for i := range hotels {
		hotels[i].Name = offer.StandardHotels[i].Name
	}

	return listHotels(hotels, wish.Trip{Travellers: 2, Preferences: wish.Preferences{Amenities: s.Amenities}})
}

// cheapestHotel needs at least one hotel.
func cheapestHotel(hotels []hotel) hotel {
	return slices.MinFunc(hotels, func(a, b hotel) int { return cmp.Compare(a.price, b.price) })
}

func (s stay) String() string {
	checkIn, _ := time.Parse(time.DateOnly, s.CheckIn) // It was formatted that way.
	return human.Count(s.Nights, "night") + " from " + checkIn.Format(dayLayout)
}

func (s stay) total(h hotel) json.Number {
	return money(h.price * eurosPerDollar * float64(s.Nights))
}

type hotelOffer struct {
	Name       string      `json:"name"`
	Stars      int         `json:"stars"`
	DistanceKm float64     `json:"distanceKm"`
	Euros      json.Number `json:"euros"`
}

type hotelOffers struct {
	Hotels []hotelOffer `json:"hotels"`
}

// offerHotels lists the hotels for a stay or, if the query is to book one of them, proposes that.
func (t *conciergeTurn) offerHotels(q query) {
	if q.length < 1 || q.length > maxNights {
		t.answer("No hotel takes such a stay.", fmt.Sprintf("A stay must be from 1 to %d nights.", maxNights))
		return
	}

	wanted := q.stay()
	found := wanted.findHotels()
	chosen, isChosen := chooseHotel(found, q)
	isBooking := q.intent == intentBook

	var offers hotelOffers
	for _, h := range found {
		listed := hotelOffer{Name: h.Name, Stars: h.Stars, DistanceKm: h.DistanceKm, Euros: wanted.total(h)}
		offers.Hotels = append(offers.Hotels, listed)
	}
	response := toJSON(offers)

	wasListed := slices.Equal(toJSON(wanted), toJSON(t.recall().lastSearch.stay()))
	if !wasListed || !isBooking {
		t.callTool("I need the hotels in "+q.city+" for "+wanted.String()+".",
			newFunctionCall("search_hotels", wanted), response)
	}

	q.intent = intentHotels
	q.hotel = chosen.Name
	t.rememberLookup(q)

	switch {
	case isBooking && isChosen:
		t.proposeBooking(wanted, chosen)
	case isBooking:
		const question = "I cannot tell which of these to book. Say “Book the cheapest one”, or give its name."
		t.report("No hotel on the list was chosen.", append(describeHotels(wanted, found), question)...)
	case isChosen:
		t.reportLookup(q, response, fmt.Sprintf("The %s in %s is **%s**: %.1f km from the centre, and €%s for %s.",
			q.choice, q.city, chosen.Name, chosen.DistanceKm, wanted.total(chosen), wanted))
	default:
		t.reportLookup(q, response, describeHotels(wanted, found)...)
	}
}

// chooseHotel returns the one hotel that a query means, among hotels that are listed nearest first.
func chooseHotel(hotels []hotel, q query) (chosen hotel, ok bool) {
	index := slices.Index(ordinals, q.choice)

	switch {
	case len(hotels) == 0:
		return hotel{}, false
	case q.choice == "":
		index = slices.IndexFunc(hotels, func(h hotel) bool { return h.Name == q.hotel })
	case q.choice == nearestChoice:
		index = 0
	case q.choice == cheapestChoice:
		index = slices.Index(hotels, cheapestHotel(hotels))
	}

	if index < 0 || index >= len(hotels) || (q.hotel != "" && q.hotel != hotels[index].Name) {
		return hotel{}, false
	}
	return hotels[index], true
}

func describeHotels(wanted stay, hotels []hotel) (paragraphs []string) {
	heading := "## Hotels in " + wanted.City
	if len(wanted.Amenities) > 0 {
		heading += " with " + strings.Join(wanted.Amenities, " and ")
	}
	if len(hotels) == 0 {
		return []string{heading, "There are none."}
	}

	rows := make([]string, len(hotels))
	for i, h := range hotels {
		rows[i] = fmt.Sprintf("%s | %d | %.1f km | €%s", h.Name, h.Stars, h.DistanceKm, wanted.total(h))
	}

	return []string{
		heading,
		"For one room, " + wanted.String() + ":",
		markdownTable("Hotel | Stars | From the centre | Total", "--- | --: | --: | --:", rows),
		"- **Nearest:** " + hotels[0].Name + "\n- **Cheapest:** " + cheapestHotel(hotels).Name,
	}
}
