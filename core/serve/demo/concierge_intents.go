package demo

import (
	"slices"
	"strings"
)

// intent is what a message to Concierge asks for.
type intent string

const (
	noIntent       intent = ""
	intentWeather  intent = "weather"
	intentHotels   intent = "hotels"
	intentBook     intent = "book"
	intentBookings intent = "bookings"
	intentCancel   intent = "cancel"
	intentWhoAmI   intent = "who am I"
	intentHelp     intent = "help"
	intentThanks   intent = "thanks"
	// intentFollowUp repeats the last lookup with other details.
	intentFollowUp intent = "follow-up"
)

// A query's words have one of these in place of each detail that has been read from them.
const (
	cityWord    = "<city>"
	datesWord   = "<dates>"
	hotelWord   = "<hotel>"
	bookingWord = "<booking>"
	amenityWord = "<amenity>"
	unitWord    = "<unit>"
	choiceWord  = "<choice>"
	jsonWord    = "<json>"
)

// phrasing is how an intent may be put. A message has that intent only if the phrasing explains every one of its
// words, so "do not cancel" or "for five people" is never taken for something else.
type phrasing struct {
	intent intent
	// key must match the message's words.
	key pattern
	// words are all that may appear besides commonWords, separated by spaces.
	words string
}

const (
	commonWords   = "please the a an and in for on me can could would you i i'd hi hello hey ok okay so also now"
	questionWords = " what what's how about is are show tell give get list see like want need to of that it as there "
	periodWords   = " <dates> from until through next this over starting "
	stayWords     = " <city> <amenity> <choice> hotel hotels room rooms stay place one with at "
)

var phrasings = []phrasing{
	{
		intent: intentWeather,
		key:    anyWordPattern("weather|forecast|temperature|rain|raining|snow|sunny|warm|cold|hot|umbrella"),
		words: questionWords + periodWords + "<city> <unit> <json> weather forecast temperature rain raining snow " +
			"sunny warm cold hot umbrella will be going do how's check",
	},
	{
		intent: intentBook,
		key:    anyWordPattern("book|reserve"),
		words:  periodWords + stayWords + "<hotel> book reserve it that there to want like let's",
	},
	{
		intent: intentHotels,
		key:    anyWordPattern("hotels?|rooms?|stay|choice"),
		words:  questionWords + periodWords + stayWords + "<json> find search look looking which where any some",
	},
	{
		intent: intentBookings,
		key:    anyWordPattern("bookings|reservations|spend|spent|booked"),
		words: questionWords + "<city> <json> bookings reservations spend spent booked " +
			"my all much did do have i've total which far",
	},
	{
		intent: intentCancel,
		key:    anyWordPattern("cancel|delete"),
		words: "<city> <hotel> <booking> cancel delete my it that one there to want like at " +
			"booking reservation hotel room stay airport train walking tour",
	},
	{
		intent: intentWhoAmI,
		key:    anyWordPattern("who am i|who i am|my name"),
		words:  "who am what what's is my name do know remember tell",
	},
	{
		intent: intentHelp,
		key:    anyWordPattern("help|what can you do|who are you|^(?:hi|hello|hey)(?: there)?$"),
		words:  "help what do who are there need",
	},
	{
		intent: intentThanks,
		key:    anyWordPattern("thanks|thank you"),
		words:  "thanks thank great very much lot",
	},
	{
		intent: intentFollowUp,
		key:    anyWordPattern("city|dates|unit|amenity|json"),
		words:  periodWords + "<city> <unit> <amenity> <json> what how about show that it as with instead",
	},
}

// unexplained returns the words that the phrasing has no place for.
func (p phrasing) unexplained(words []string) []string {
	known := strings.Fields(commonWords + " " + p.words)
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(known, word) })
}

// findIntent returns the first intent whose phrasing fits the words.
func findIntent(words []string) intent {
	sentence := strings.Join(words, " ")
	for _, p := range phrasings {
		if p.key().MatchString(sentence) && len(p.unexplained(words)) == 0 {
			return p.intent
		}
	}

	return noIntent
}

// unknownWords returns the words that no phrasing has.
func unknownWords(words []string) []string {
	for _, p := range phrasings {
		words = p.unexplained(words)
	}

	return words
}

// accepts reports whether an intent has a use for each of the details in some words.
func (i intent) accepts(words []string) bool {
	index := slices.IndexFunc(phrasings, func(p phrasing) bool { return p.intent == i })
	isDetail := func(word string) bool { return strings.HasPrefix(word, "<") }

	return index >= 0 && !slices.ContainsFunc(phrasings[index].unexplained(words), isDetail)
}
