package place

import (
	"math"
	"strings"
	"testing"
	"time"

	"a2adesk/core/serve/demo/trip"
)

func TestNamesStandForTheRightPlaces(t *testing.T) {
	for name, want := range map[string]string{
		"lisboa":          "Lisbon, Portugal",
		"Muenchen":        "Munich, Germany",
		"CRACÓVIA":        "Kraków, Poland",
		"Łódź":            "Łódź, Poland",
		"St. Louis":       "Saint Louis, United States (a guess)",
		"gru":             "São Paulo, Brazil",
		"Lagos":           "Lagos, Nigeria (a guess)",
		"Lagos, Portugal": "Lagos, Portugal",
		"Toledo, Ohio":    "Toledo, United States",
		"Santa Maria, RS": "Santa Maria, Brazil",
		"Iceland":         "Reykjavík, Iceland (a guess)",
		"Bamako":          "Bamako, Mali",
		"Córdoba":         "Córdoba, Argentina or Córdoba, Spain",
		"Portland, Maine": "",
		"Narnia":          "",
		"":                "",
	} {
		found := Resolve(name)

		var names []string
		for _, p := range append(found.Choices, found.Place) {
			if p != nil {
				names = append(names, p.FullName(trip.English))
			}
		}

		got := strings.Join(names, " or ")
		if found.IsGuess {
			got += " (a guess)"
		}
		if got != want {
			t.Errorf("%q is %q, not %q", name, got, want)
		}
	}
}

// Specialists tell each other of a place by its ID, so that must never come back as another.
func TestEveryPlaceIsFoundByItsID(t *testing.T) {
	for _, places := range theIndex().places {
		for _, p := range places {
			if p.Country == nil || (p.Latitude == 0 && p.Longitude == 0) {
				t.Fatalf("%s has no country or no position", p.Name)
			}
			if found := Resolve(p.ID()).Place; found != p {
				t.Errorf("%q is %+v", p.ID(), found)
			}
		}
	}

	for name, areas := range theIndex().areas {
		if areas[0].Country == nil || areas[0].south >= areas[0].north {
			t.Errorf("%s is %+v", name, areas[0])
		}
	}
}

func TestDistancesAreTrue(t *testing.T) {
	for _, c := range []struct {
		from, to   string
		kilometres float64
	}{{"São Paulo", "Porto Alegre", 852}, {"London", "New York", 5570}, {"Sydney", "Santiago", 11340}} {
		if got := Find(c.from).Place.KilometresTo(Find(c.to).Place); math.Abs(got/c.kilometres-1) > 0.01 {
			t.Errorf("%s to %s is %.0f km", c.from, c.to, got)
		}
	}
}

func TestZonesFollowSummerTime(t *testing.T) {
	for name, want := range map[string]string{
		"Lisbon":    "+00:00 +01:00",
		"Seattle":   "-08:00 -07:00",
		"Phoenix":   "-07:00 -07:00",
		"Manaus":    "-04:00 -04:00",
		"Adelaide":  "+10:30 +09:30",
		"Kathmandu": "+05:45 +05:45",
	} {
		offset := func(month time.Month) string {
			day := trip.NewDate(2027, month, 15)
			return day.At(0, Find(name).Place.Zone(day)).Format("-07:00")
		}

		if got := offset(time.January) + " " + offset(time.July); got != want {
			t.Errorf("%s has %s", name, got)
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	for b.Loop() {
		newIndex()
	}
}
