package demo

import (
	"a2adesk/core/base/jsondoc"
)

var (
	tripWord = lazily(`(?i)\btrips?\b`)
	// sampleHome is compared by identity, which tells it from a São Paulo that the user named.
	sampleHome = jsondoc.NewString("São Paulo")
)

const otherHome = "Lisbon"

// assumeOrigin spares a request for a whole trip the question that only Flights would ask.
func assumeOrigin(input *jsondoc.Value, prose string) *jsondoc.Value {
	if input.Get("from") == nil && tripWord().MatchString(prose) {
		return input.With("from", sampleHome)
	}
	return input
}

// originFor returns where the flight starts and, if that was assumed, a paragraph that says so.
func originFor(input *jsondoc.Value, to place) (from place, caveat string) {
	from = locate(input.Get("from").Str())
	if input.Get("from") != sampleHome {
		return from, ""
	}
	if from == to {
		from = locate(otherHome)
	}
	return from, " No origin was given, so this assumes that the sample traveller lives in " + from.name + "."
}
