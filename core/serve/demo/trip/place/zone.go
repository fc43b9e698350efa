package place

import (
	"fmt"
	"time"

	"a2adesk/core/serve/demo/trip"
)

// The rules for summer time. Those of the south differ by a week or a month between countries, which this ignores.
const (
	europeanSummer = "europe"
	americanSummer = "america"
	southernSummer = "south"
)

// zone is near enough to a time zone for a flight's arrival. The real database would add 450 KB to the program.
type zone struct {
	hours  float64
	summer string
}

func parseZone(text string) (z zone) {
	_, _ = fmt.Sscan(text, &z.hours, &z.summer) // Most have no summer time.
	return z
}

// otherZones has the parts of a country that are not in the zone of its largest city. The first that fits counts.
var otherZones = []struct {
	country string
	box     box
	zone    zone
}{
	{"United States", box{18, 23, -180, -150}, zone{-10, ""}},
	{"United States", box{50, 90, -180, -130}, zone{-9, americanSummer}},
	{"United States", box{31, 37, -114.5, -109}, zone{-7, ""}},
	{"United States", box{0, 90, -180, -114.5}, zone{-8, americanSummer}},
	{"United States", box{0, 90, -180, -102.5}, zone{-7, americanSummer}},
	{"United States", box{0, 90, -180, -86.5}, zone{-6, americanSummer}},
	{"Canada", box{0, 90, -180, -118}, zone{-8, americanSummer}},
	{"Canada", box{0, 90, -180, -109.9}, zone{-7, americanSummer}},
	{"Canada", box{0, 90, -180, -101.5}, zone{-6, ""}},
	{"Canada", box{0, 90, -180, -90}, zone{-6, americanSummer}},
	{"Canada", box{0, 90, -59, 0}, zone{-3.5, americanSummer}},
	{"Canada", box{0, 90, -67.5, 0}, zone{-4, americanSummer}},
	{"Mexico", box{28, 90, -180, -114.9}, zone{-8, americanSummer}},
	{"Mexico", box{0, 90, -180, -107.2}, zone{-7, ""}},
	{"Mexico", box{21, 25, -180, -104.8}, zone{-7, ""}},
	{"Mexico", box{0, 90, -88.5, 0}, zone{-5, ""}},
	{"Brazil", box{-12, -7, -180, -66.5}, zone{-5, ""}},
	{"Brazil", box{-24, 90, -180, -54.5}, zone{-4, ""}},
	{"Brazil", box{-90, 90, -33, 0}, zone{-2, ""}},
	{"Chile", box{-90, -44, -180, 0}, zone{-3, ""}},
	{"Ecuador", box{-90, 90, -180, -88}, zone{-6, ""}},
	{"Portugal", box{0, 90, -180, -24}, zone{-1, europeanSummer}},
	{"Spain", box{0, 30, -180, -13}, zone{0, europeanSummer}},
	{"Russia", box{0, 90, 0, 23}, zone{2, ""}},
	{"Russia", box{0, 90, 127, 180}, zone{10, ""}},
	{"Russia", box{0, 90, 111, 180}, zone{9, ""}},
	{"Russia", box{0, 90, 99, 180}, zone{8, ""}},
	{"Russia", box{0, 90, 78, 180}, zone{7, ""}},
	{"Russia", box{0, 57, 71, 180}, zone{6, ""}},
	{"Russia", box{0, 90, 54, 180}, zone{5, ""}},
	{"Russia", box{0, 54.5, 45.5, 180}, zone{4, ""}},
	{"Indonesia", box{-90, 90, 127, 180}, zone{9, ""}},
	{"Indonesia", box{-90, 90, 114.45, 180}, zone{8, ""}},
	{"Australia", box{-90, 0, 0, 129}, zone{8, ""}},
	{"Australia", box{-26, 0, 0, 138}, zone{9.5, ""}},
	{"Australia", box{-90, -26, 0, 141.6}, zone{9.5, southernSummer}},
	{"Australia", box{-28.2, 0, 0, 180}, zone{10, ""}},
}

// Zone returns the place's offset from UTC on a day.
func (p *Place) Zone(day trip.Date) *time.Location {
	z := p.Country.zone
	for _, other := range otherZones {
		if other.country == p.Country.Name && other.box.holds(p) {
			z = other.zone
			break
		}
	}

	if z.isSummer(day) {
		z.hours++
	}

	return time.FixedZone("", int(z.hours*time.Hour.Seconds()))
}

func (z zone) isSummer(day trip.Date) bool {
	sundayFrom := func(month time.Month, dayOfMonth int) trip.Date {
		return trip.NewDate(day.Time().Year(), month, dayOfMonth).Next(time.Sunday)
	}

	switch z.summer {
	case europeanSummer:
		return day >= sundayFrom(time.March, 25) && day < sundayFrom(time.October, 25)
	case americanSummer:
		return day >= sundayFrom(time.March, 8) && day < sundayFrom(time.November, 1)
	case southernSummer:
		return day < sundayFrom(time.April, 1) || day >= sundayFrom(time.October, 1)
	default:
		return false
	}
}
