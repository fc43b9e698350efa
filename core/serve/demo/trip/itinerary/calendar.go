package itinerary

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
)

const (
	dateLayout = "20060102"
	utcLayout  = "20060102T150405Z"
	// maxLineBytes is the longest line that RFC 5545 allows.
	maxLineBytes = 75
)

// calendar is an iCalendar file that is being written.
type calendar struct {
	strings.Builder
	// trip is the same for every plan of one trip, so that a calendar replaces the events of an earlier plan.
	trip string
	// stamp stands in for the time of writing, which would make the same plan a different file each time.
	stamp string
	note  string
}

// Calendar returns the plan as an iCalendar file (RFC 5545). Each event has the note as its description.
func (p Plan) Calendar(note string) []byte {
	l := p.request.Language
	parts := p.request.Parts
	start := cmp.Or(p.Start, p.request.Today)

	c := calendar{
		trip:  fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.Destination+start.String()))),
		stamp: start.Time().Format(utcLayout),
		note:  note,
	}
	c.line("BEGIN:VCALENDAR")
	c.line("VERSION:2.0")
	c.line("PRODID:-//A2A Desk//Itinerary//EN")

	destination := p.placeName(p.Destination)
	c.days("trip", p.title(), destination, start, p.End)

	if parts.hasFlight() {
		origin := p.placeName(parts.Journey.Origin)
		c.flight("out", parts.Journey.Out, l.Sayf("%s to %s", "%s a %s", origin, destination), origin)
		c.flight("back", parts.Journey.Back, l.Sayf("%s to %s", "%s a %s", destination, origin), destination)
	}
	if parts.hasHotel() {
		c.days("hotel", p.describeStay(), p.placeName(parts.Stay.Destination), parts.Stay.Start, parts.Stay.End)
	}
	if parts.hasCar() {
		rental := parts.Rental
		what := l.Say("Car: ", "Carro: ") + p.describeCar()
		c.days("car", what, destination, cmp.Or(rental.PickUp, rental.Start), cmp.Or(rental.DropOff, rental.End))
	}

	c.line("END:VCALENDAR")
	return []byte(c.String())
}

// days adds an event that takes whole days, up to and including the last.
func (c *calendar) days(id, summary, location string, first, last trip.Date) {
	after := max(first, last) + 1
	c.event(id, summary, location,
		"DTSTART;VALUE=DATE:"+first.Time().Format(dateLayout),
		"DTEND;VALUE=DATE:"+after.Time().Format(dateLayout))
}

func (c *calendar) flight(id string, leg *offer.Leg, route, location string) {
	if leg == nil {
		return
	}

	duration := max(leg.Arrives.Sub(leg.Departs), time.Minute)
	c.event(id, leg.Flight+": "+route, location,
		"DTSTART:"+leg.Departs.UTC().Format(utcLayout),
		"DTEND:"+leg.Departs.Add(duration).UTC().Format(utcLayout))
}

func (c *calendar) event(id, summary, location, start, end string) {
	c.line("BEGIN:VEVENT")
	c.line("UID:" + id + "-" + c.trip + "@a2adesk.invalid")
	c.line("DTSTAMP:" + c.stamp)
	c.line(start)
	c.line(end)
	c.line("SUMMARY:" + escapeText(summary))
	c.line("LOCATION:" + escapeText(location))
	c.line("DESCRIPTION:" + escapeText(c.note))
	c.line("STATUS:TENTATIVE")
	c.line("END:VEVENT")
}

// line folds a long line between characters.
func (c *calendar) line(text string) {
	length := 0
	for _, r := range text {
		if length+utf8.RuneLen(r) > maxLineBytes {
			c.WriteString("\r\n ")
			length = 1
		}

		c.WriteRune(r)
		length += utf8.RuneLen(r)
	}

	c.WriteString("\r\n")
}

var textEscaper = strings.NewReplacer(`\`, `\\`, ";", `\;`, ",", `\,`)

// escapeText keeps another agent's words from being read as properties.
func escapeText(text string) string {
	return textEscaper.Replace(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
}
