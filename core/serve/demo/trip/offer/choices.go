// Package offer makes up the flights, hotels, cars and weather of a trip, and chooses among them. The same question
// always gets the same answer. Prices are in US dollars.
package offer

import (
	"time"

	"a2adesk/core/serve/demo/trip"
)

// Basis is the trip as one specialist understood it. Its fields have the trip's shared names.
type Basis struct {
	Origin      string    `json:"origin,omitempty"`
	Destination string    `json:"destination"`
	Start       trip.Date `json:"start,omitzero"`
	End         trip.Date `json:"end,omitzero"`
	Travellers  int       `json:"travellers,omitempty"`
	Budget      float64   `json:"budget,omitempty"`
}

// Choice is what every specialist tells Itinerary.
type Choice struct {
	Basis
	// Price is for everybody and the whole trip.
	Price float64 `json:"price,omitempty"`
	// LowestPrice is that of the cheapest offer that meets the request.
	LowestPrice float64 `json:"lowestPrice,omitempty"`
	// Remarks are sentences about what was assumed, and what could not be had.
	Remarks []string `json:"remarks,omitempty"`
}

// Journey is the chosen flights. It has none if the places are too close to fly between.
type Journey struct {
	Choice
	Cabin string `json:"cabin,omitempty"`
	Out   *Leg   `json:"out,omitempty"`
	Back  *Leg   `json:"back,omitempty"`
}

// Leg is a flight one way. Its times are local, with their offsets from UTC.
type Leg struct {
	Flight  string    `json:"flight"`
	Departs time.Time `json:"departs"`
	Arrives time.Time `json:"arrives"`
	Stops   int       `json:"stops"`
}

// Stay is the chosen hotel. It has no name if none meets the request.
type Stay struct {
	Choice
	Hotel string `json:"hotel,omitempty"`
	Stars int    `json:"stars,omitempty"`
	Rooms int    `json:"rooms,omitempty"`
}

// Rental is the chosen car. It has no name if none is wanted.
type Rental struct {
	Choice
	Car   string `json:"car,omitempty"`
	Class string `json:"class,omitempty"`
	// Count is how many cars the party needs.
	Count      int       `json:"count,omitempty"`
	PickUp     trip.Date `json:"pickUp,omitzero"`
	DropOff    trip.Date `json:"dropOff,omitzero"`
	PickUpTime string    `json:"pickUpTime,omitempty"`
}

// Outlook is the weather of a trip.
type Outlook struct {
	Choice
	Unit string `json:"unit"`
	Days []Day  `json:"days"`
}

// Day is one day's weather.
type Day struct {
	Date       trip.Date `json:"date"`
	Conditions string    `json:"conditions"`
	High       int       `json:"high"`
	Low        int       `json:"low"`
	// RainChance is in percent.
	RainChance int `json:"rainChance"`
}

var portugueseConditions = map[string]string{
	"Clear":         "Céu limpo",
	"Partly cloudy": "Parcialmente nublado",
	"Cloudy":        "Nublado",
	"Light rain":    "Chuva fraca",
	"Showers":       "Pancadas de chuva",
	"Snow":          "Neve",
}

// Sky returns the conditions in a language.
func (d Day) Sky(l trip.Language) string {
	if translated, ok := portugueseConditions[d.Conditions]; ok {
		return l.Say(d.Conditions, translated)
	}
	return d.Conditions
}

// DescribeStops writes "direct" or a number of stops.
func DescribeStops(stops int, l trip.Language) string {
	if stops == 0 {
		return l.Say("direct", "direto")
	}
	return l.Count(stops, "stop", "escala")
}

// DescribeCabin names a cabin of the Flights card.
func DescribeCabin(cabin string, l trip.Language) string {
	switch cabin {
	case "business":
		return l.Say("business class", "classe executiva")
	case "premium":
		return l.Say("premium economy", "econômica premium")
	default:
		return l.Say("economy", "classe econômica")
	}
}

// DescribeClass names a class of the Car rental card.
func DescribeClass(class string, l trip.Language) string {
	switch class {
	case "economy":
		return l.Say("economy", "econômico")
	case "compact":
		return l.Say("compact", "compacto")
	case "suv":
		return "SUV"
	default:
		return class
	}
}
