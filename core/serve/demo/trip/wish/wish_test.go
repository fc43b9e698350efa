package wish

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/serve/demo/trip"
)

// today is a Monday.
var today = trip.NewDate(2027, time.January, 4)

// converse says each message in turn. One that follows a question answers it.
func converse(service trip.Service, messages ...string) *Reading {
	r := Begin(service, Trip{}, today)
	for i, message := range messages {
		if i > 0 && r.Question() == nil {
			r = Begin(service, r.Trip, today)
		}
		r.Read(message, Values{})
	}
	return r
}

// outline writes all that a reading has, and nothing that it has not.
func outline(r *Reading) string {
	if q := r.Question(); q != nil {
		return "asks " + []string{"destination", "origin", "dates", "travellers", "budget"}[q.Topic]
	}
	if !r.IsUnderstood() {
		return "rejects"
	}

	var words []string
	add := func(isSet bool, format string, args ...any) {
		if isSet {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	day := func(d trip.Date) string { return strings.TrimPrefix(d.String(), "2027-") }

	if r.Origin != nil {
		add(true, "%s >", r.Origin.ID())
	}
	add(true, "%s", r.Destination.ID())
	add(r.Start != 0, "%s", day(r.Start))
	add(r.End != 0, "%s", day(r.End))
	add(r.Travellers != 0, "x%d", r.Travellers)
	add(r.Budget.Dollars != 0, "$%.0f", r.Total(r.Budget))

	for service := range trip.Weather {
		name := service.Name(trip.English)
		add(r.Steps[service] != 0, "%s%+d", name, r.Steps[service])
		add(r.Wants[service].Limit.Dollars != 0, "%s<%.0f", name, r.Total(r.Wants[service].Limit))
		add(r.Wants[service].IsDropped, "no-%s", name)
	}

	for _, name := range append([]string{r.Cabin, r.Hotel, r.Board, r.CarClass, r.PickUpTime}, r.Amenities...) {
		add(name != "", "%s", name)
	}
	add(r.Nonstop, "direct")
	add(r.OneWay, "one-way")
	add(r.Stars != 0, "%d-star", r.Stars)
	add(r.RoomCount != 0, "rooms:%d", r.RoomCount)
	add(r.CarDays != 0, "car-days:%d", r.CarDays)
	add(r.PickUp != 0, "car-from:%s", day(r.PickUp))
	add(r.Aside != Aside{}, "aside")
	add(r.AsksPrice, "price?")
	add(r.extras != nil, "extra:%s", strings.Join(r.extras, ""))
	add(r.unread != nil, "unread:%s", strings.Join(r.unread, ""))
	add(r.Language == trip.Portuguese, "pt")

	return strings.Join(words, " ")
}

// requests returns the cases of testdata/requests.txt.
func requests(t testing.TB) (messages [][]string, outlines []string) {
	data, err := os.ReadFile("testdata/requests.txt")
	if err != nil {
		t.Fatal(err)
	}

	for line := range strings.Lines(string(data)) {
		said, want, isCase := strings.Cut(strings.TrimSpace(line), " = ")
		if !isCase || line[0] == '#' {
			continue
		}

		if followUp, isFollowUp := strings.CutPrefix(said, "+ "); isFollowUp {
			said = "Lisbon for two from São Paulo, 10 to 13 March | " + followUp
			want = strings.Replace(want, "...", "São Paulo > Lisbon 03-10 03-13 x2", 1)
		}
		messages = append(messages, strings.Split(said, " | "))
		outlines = append(outlines, want)
	}

	return messages, outlines
}

func TestRequestsAreReadAsLabelled(t *testing.T) {
	messages, outlines := requests(t)
	for i, said := range messages {
		if got := outline(converse(trip.Flights, said...)); got != outlines[i] {
			t.Errorf("%q\n got %s\nwant %s", said, got, outlines[i])
		}
	}
}

func TestSpecialistsAgreeOnAWholeTrip(t *testing.T) {
	messages, _ := requests(t)
	for _, said := range messages {
		flights := converse(trip.Flights, said...)
		if !flights.IsStay || flights.OneWay {
			continue
		}

		for _, service := range []trip.Service{trip.Hotel, trip.Car, trip.Weather} {
			other := converse(service, said...)
			if q := other.Question(); outline(other) != outline(flights) || (q != nil && q.Text != flights.Question().Text) {
				t.Errorf("%q: %s has %s, and flights %s", said, service.Name(trip.English), outline(other), outline(flights))
			}
		}
	}
}

func TestTheTextWinsOverSettledValues(t *testing.T) {
	settled := Values{Destination: "Lisbon", Start: today + 30, End: today + 33, Travellers: 2}

	joiner := Begin(trip.Car, Trip{}, today)
	joiner.Read("Add a car, and make it Porto for one more night", settled)
	if got := outline(joiner); got != "Porto 02-03 02-07 x2" {
		t.Errorf("a joiner has %s", got)
	}

	// These values already have the change, which must not be made twice.
	again := Begin(trip.Car, joiner.Trip, today)
	again.Read("Mais uma noite", Values{Destination: "Porto", Start: today + 30, End: today + 35, Travellers: 3})
	if got := outline(again); got != "Porto 02-03 02-08 x3 pt" {
		t.Errorf("a member that remembers has %s", got)
	}

	told := Begin(trip.Car, again.Trip, today)
	told.Read("Use these values.", settled)
	if got := outline(told); got != "Lisbon 02-03 02-06 x2 pt" {
		t.Errorf("a member that is sent new values has %s", got)
	}
}

func TestAnyTextGivesASoundTripOrAQuestion(t *testing.T) {
	messages, _ := requests(t)
	var words []string
	for _, said := range messages {
		words = append(words, strings.Fields(strings.Join(said, " "))...)
	}

	word := rapid.OneOf(rapid.SampledFrom(words), rapid.SampledFrom(words), rapid.StringN(0, 6, -1))
	sentence := rapid.Map(rapid.SliceOfN(word, 1, 12), func(words []string) string { return strings.Join(words, " ") })

	rapid.Check(t, func(t *rapid.T) {
		said := slices.Concat(rapid.SampledFrom(messages).Draw(t, "first")[:1], rapid.SliceOfN(sentence, 1, 3).Draw(t, "then"))
		r := converse(trip.Hotel, said...)
		if r.Question() != nil {
			return
		}

		isSound := r.Start >= today && r.Nights() >= 1 && r.Nights() <= MaxNights &&
			r.Party() <= MaxTravellers && r.Route().From != r.Destination
		if !isSound {
			t.Fatalf("%q gave %s", said, outline(r))
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		converse(trip.Hotel, "Lisbon for two from São Paulo, 10 to 13 March, under $3,000 with a car")
	}
}
