package demo

import (
	"encoding/json"
	"fmt"
	"strconv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/serve/demo/trip/offer"
)

const sampleNote = "Sample data from a demo agent"

// encodeSample encodes a result, with a note that it is sample data.
func encodeSample[T any](result T) *jsondoc.Value {
	encoded, _ := kv.Marshal(result) // The results are plain structs.
	return jsondoc.MustParse(string(encoded)).With("note", jsondoc.NewString(sampleNote))
}

// seededRand gives the same numbers for the same words, so that a request always has the same answer.
var seededRand = offer.Random

// sampleID returns an id such as SAMPLE-0042, which is the same for the same words.
func sampleID(words ...string) string {
	return fmt.Sprintf("SAMPLE-%04d", seededRand(words...).IntN(10000))
}

// numberOr returns the value of a JSON number, or fallback for anything else.
func numberOr(value *jsondoc.Value, fallback float64) float64 {
	exact := value.Rat()
	if exact == nil {
		return fallback
	}

	number, _ := exact.Float64()
	return number
}

func money(dollars float64) json.Number {
	return json.Number(strconv.FormatFloat(dollars, 'f', 2, 64))
}
