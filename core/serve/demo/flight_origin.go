package demo

import "a2adesk/core/base/jsondoc"

var (
	tripWord = newPattern(`(?i)\btrips?\b`)
	// assumedOrigin is compared by pointer, which distinguishes it from a São Paulo that the user typed.
	assumedOrigin = jsondoc.NewString("São Paulo")
)

// fallbackOrigin is assumed for a trip to assumedOrigin itself.
const fallbackOrigin = "Lisbon"

// assumeOrigin supplies an origin when the request is for a whole trip. Otherwise Flights would be the only one of
// the trip's agents to ask a question.
func assumeOrigin(input *jsondoc.Value, prose string) *jsondoc.Value {
	if input.Get("from") == nil && tripWord().MatchString(prose) {
		return input.With("from", assumedOrigin)
	}
	return input
}

// resolveOrigin returns where the flight starts and, if that was assumed, a sentence that says so.
func resolveOrigin(input *jsondoc.Value, to city) (from city, caveat string) {
	from = resolveCity(input.Get("from").Str())
	if input.Get("from") != assumedOrigin {
		return from, ""
	}

	if from == to {
		from = resolveCity(fallbackOrigin)
	}

	return from, " No origin was given, so this assumes that the sample traveller lives in " + from.name + "."
}
