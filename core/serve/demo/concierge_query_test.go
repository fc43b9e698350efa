package demo

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var understoodTexts = map[string]intent{
	"What's the weather like in New York next week?": intentWeather,
	"Oslo’s forecast for the next 3 days":            intentWeather,
	"Weather in Paris from 12 to 15 March":           intentWeather,
	"I need a room in Rome with wifi":                intentHotels,
	"I'd like to book the second one":                intentBook,
	"Reserve Pine Street Inn for tomorrow":           intentBook,
	"How much have I spent?":                         intentBookings,
	"Please cancel booking b-17":                     intentCancel,
	"Do you remember my name?":                       intentWhoAmI,
	"hello":                                          intentHelp,
	"Thank you!":                                     intentThanks,
	"How about Friday?":                              intentFollowUp,
}

func TestWhatConciergeUnderstands(t *testing.T) {
	for text, want := range understoodTexts {
		if got := readQuery(text, conciergeToday); got.intent != want || got.problem != "" {
			t.Errorf("%q is %q: %s", text, got.intent, got.problem)
		}
	}

	for _, example := range mustReadCard(conciergePath).Skills[0].Examples {
		if name, _ := cutName(example); name == "" && readQuery(example, conciergeToday).problem != "" {
			t.Errorf("the card's example %q is not understood", example)
		}
	}
}

func TestWhatConciergeDoesNotGuess(t *testing.T) {
	for text, want := range map[string]string{
		"Don't cancel the hotel":                      "“don't”",
		"Did I cancel the hotel?":                     "did not understand that",
		"Book a flight to Oslo":                       "“flight”",
		"Book a train":                                "did not understand that",
		"A hotel in Oslo for 5 people":                "“5 people”",
		"A hotel in Oslo under $100":                  "“under $ 100”",
		"A hotel without a pool":                      "“without”",
		"Weather in Bielefeld":                        "“bielefeld”",
		"Weather in Paris, Texas":                     "“texas”",
		"Weather in Oslo yesterday":                   "“yesterday”",
		"Weather in Oslo and Rome":                    "both Oslo and Rome",
		"Weather in Oslo, and cancel the hotel":       "did not understand that",
		"Weather in Oslo in 3 days":                   "which day “in 3 days”",
		"Weather in Oslo on 03/04/2027":               "which day “03/04/2027”",
		"Weather in Oslo on 2020-01-01":               "has passed",
		"Book a room on the third":                    "which day “on the third”",
		"A hotel until Friday":                        "which days",
		"A hotel for 0 nights":                        "which day",
		"A hotel from 2027-02-02 to 2027-02-01":       "comes before",
		"Cancel B-17 and B-21":                        "both B-17 and B-21",
		"What did I spend tomorrow?":                  "did not understand that",
		"*[x](y)":                                     `\* \[ x ] y`,
		"":                                            "did not understand that",
		strings.Repeat("weather ", maxQueryBytes/8+1): "too long",
	} {
		if got := readQuery(text, conciergeToday); got.intent != noIntent || !strings.Contains(got.problem, want) {
			t.Errorf("%q is %q: %s", text, got.intent, got.problem)
		}
	}
}

func TestAStrangeWordIsNeverIgnored(t *testing.T) {
	var texts []string
	for text := range understoodTexts {
		texts = append(texts, text)
	}
	slices.Sort(texts)

	strange := rapid.OneOf(
		rapid.SampledFrom([]string{"not", "never", "except", "or", "unless", "€", "天気"}),
		rapid.StringMatching(`[qxz]{2,6}`),
	)

	rapid.Check(t, func(t *rapid.T) {
		words := strings.Fields(rapid.SampledFrom(texts).Draw(t, "text"))
		words = slices.Insert(words, rapid.IntRange(0, len(words)).Draw(t, "place"), strange.Draw(t, "word"))

		if got := readQuery(strings.Join(words, " "), conciergeToday); got.problem == "" {
			t.Fatalf("%q is taken for %q", words, got.intent)
		}
	})
}

func TestWhatCountsAsAName(t *testing.T) {
	for text, want := range map[string]string{
		"my name is ada":                        "ada",
		"My name’s Zoë O'Neil, hello":           "Zoë O'Neil",
		"My name is Ada and I need a hotel":     "Ada",
		"My name is not Ada":                    "",
		"My name is what?":                      "",
		"My name is " + strings.Repeat("a", 61): "",
	} {
		if got, _ := cutName(text); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
