package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
)

// tripOutline gives each step of a report with its role, and then the destination and the party of the leading plan.
func tripOutline(report *jsondoc.Value) string {
	var facts []string
	var plan *jsondoc.Value

	for _, step := range report.Get("steps").Items() {
		role := step.Get("role").Str()
		if step.Get("keptFrom") != nil {
			role = "kept"
		}
		facts = append(facts, strings.TrimSpace(step.Get("id").Str()+" "+role))

		for _, artifact := range step.Get("artifacts").Items() {
			if data := artifact.At("/parts/0/data"); data != nil && step.Get("id").Str() == report.Get("lead").Str() {
				plan = data
			}
		}
	}

	const format = "%s: %s; %s for %s"
	return fmt.Sprintf(format, report.Get("state").Str(), strings.Join(facts, ", "), plan.Get("destination").Str(), plan.Get("travellers"))
}

func TestTheTripTeamTakesQuestionsFromTheRoom(test *testing.T) {
	const (
		lisbon  = "Lisbon for two from São Paulo, 10 to 13 March"
		planned = "completed: weather, flights, hotels, itinerary; "
	)

	for want, turns := range map[string][]string{
		"completed: weather, flights, hotels, car-rental, itinerary; Kraków for 2": {
			"Weekend in Kraków for two from Berlin with a rental car",
		},
		planned + "Porto Alegre for 1": {
			"Somewhere to stay in Porto Alegre for 3 nights from 20 March, flying from Lisbon",
		},
		"completed: weather kept, flights asked, hotels asked, car-rental asked, itinerary stood-by; Lisbon for 2": {
			lisbon, "Add a car", "Make it cheaper",
		},
		"completed: weather kept, flights asked, hotels kept, itinerary stood-by; Lisbon for 2": {
			lisbon, "Business class, no layovers",
		},
		"completed: weather asked, flights asked, hotels asked, car-rental left, itinerary stood-by; Seattle for 2": {
			"Planeje uma viagem para Seattle na próxima semana, com carro", "Para 2 pessoas, sem carro",
		},
	} {
		test.Run(turns[len(turns)-1], func(test *testing.T) {
			test.Parallel()

			args := []string{"team", "run", "demo:trip", turns[0]}
			for _, text := range turns[1:] {
				args = append(args, "--then", text)
			}

			report := newTerminal(test).json(args...)
			if got := tripOutline(report); got != want || report.Get("unclaimed") != nil {
				test.Errorf("the last turn is\n%s, not\n%s\n%s", got, want, report.Get("unclaimed"))
			}
		})
	}
}
