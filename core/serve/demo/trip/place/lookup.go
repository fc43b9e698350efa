package place

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
)

const (
	// MaxNameWords is the most words that a name is looked for in.
	MaxNameWords = 5
	maxChoices   = 5
)

// box is a range of latitudes and longitudes, in degrees.
type box struct {
	south, north, west, east float64
}

var wholeWorld = box{south: -90, north: 90, west: -180, east: 180}

func (b box) holds(p *Place) bool {
	return p.Latitude >= b.south && p.Latitude <= b.north && p.Longitude >= b.west && p.Longitude <= b.east
}

// Area is a country, or a state of one.
type Area struct {
	Country *Country
	box
}

func (a Area) holds(p *Place) bool {
	return p.Country == a.Country && a.box.holds(p)
}

// Match is what a name stands for. It has a place, or choices to ask about, or neither if the name is unknown.
type Match struct {
	Place   *Place
	Choices []*Place
	// IsGuess is set if the name could have meant something else: a namesake, or another town of a region.
	IsGuess bool
	// IsArea is set for a country or a state. Its choices are its best-known towns.
	IsArea bool
}

// IsKnown reports whether the name stands for anything.
func (m Match) IsKnown() bool {
	return m.Place != nil || len(m.Choices) > 0
}

// IsFamous reports whether the name is one that everybody would take for a place.
func (m Match) IsFamous() bool {
	isFamous := func(p *Place) bool { return p != nil && p.IsFamous }
	return m.IsArea || isFamous(m.Place) || slices.ContainsFunc(m.Choices, isFamous)
}

// Find looks up a town, an airport's code in capitals, a region, a country or a state.
func Find(name string) Match {
	x := theIndex()
	key := Key(name)

	found := choose(x.places[key])
	switch {
	case found.IsFamous():
		return found
	case x.airports[name] != nil:
		return Match{Place: x.airports[name]}
	case x.regions[key] != nil:
		return Match{Place: x.regions[key], IsGuess: true}
	case x.areas[key] != nil && x.find(key, x.areas[key][0].Country) != nil:
		return Match{Place: x.find(key, x.areas[key][0].Country)}
	case x.areas[key] != nil:
		return townsOf(x.areas[key][0])
	default:
		return found
	}
}

// FindIn looks up a town that is in one of some areas.
func FindIn(name string, areas []Area) Match {
	x := theIndex()
	candidates := slices.Clone(x.places[Key(name)])
	if p := x.regions[Key(name)]; p != nil {
		candidates = append(candidates, p)
	}

	return choose(slices.DeleteFunc(candidates, func(p *Place) bool {
		return !slices.ContainsFunc(areas, func(a Area) bool { return a.holds(p) })
	}))
}

// Areas returns the countries and states with a name, or with an abbreviation in capitals.
func Areas(name string) []Area {
	x := theIndex()
	if name != Key(name) && x.areas[name] != nil {
		return x.areas[name]
	}
	return x.areas[Key(name)]
}

// Resolve looks up a name that may have a country or a state after a comma.
func Resolve(text string) Match {
	text = strings.TrimSpace(text)
	if found := Find(text); found.IsKnown() {
		return found
	}
	if p := theIndex().airports[strings.ToUpper(text)]; p != nil {
		return Match{Place: p}
	}

	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	for length := min(len(words)-1, MaxNameWords); length > 0; length-- {
		found := FindIn(strings.Join(words[:length], " "), Areas(strings.Join(words[length:], " ")))
		if found.IsKnown() {
			return found
		}
	}

	return Match{}
}

// Suggest returns the well-known place that a name may be a misspelling of, or nil.
func Suggest(name string) *Place {
	const shortestMisspelling = 5

	key := Key(name)
	if len(key) < shortestMisspelling {
		return nil
	}

	closest := human.ClosestWord(key, theIndex().famousNames)
	if closest == "" || closest == key || closest[0] != key[0] {
		return nil
	}
	return Find(closest).Place
}

// IsOrdinaryWord reports whether a town's name is also a word of English or Portuguese, such as Nice or Natal.
func IsOrdinaryWord(name string) bool {
	return theIndex().words[Key(name)]
}

func choose(candidates []*Place) Match {
	famous := slices.DeleteFunc(slices.Clone(candidates), func(p *Place) bool { return !p.IsFamous })

	switch {
	case len(famous) == 1:
		return Match{Place: famous[0], IsGuess: len(candidates) > 1}
	case len(famous) > 1:
		return Match{Choices: famous}
	case len(candidates) == 1:
		return Match{Place: candidates[0]}
	default:
		return Match{Choices: slices.Clip(candidates)}
	}
}

// townsOf takes an area that has one well-known town for that town, as with Iceland.
func townsOf(area Area) Match {
	towns := slices.DeleteFunc(slices.Clone(area.Country.places), func(p *Place) bool { return !area.holds(p) })
	famous := slices.DeleteFunc(slices.Clone(towns), func(p *Place) bool { return !p.IsFamous })

	if len(famous) == 1 {
		return Match{Place: famous[0], IsGuess: true, IsArea: true}
	}
	if len(famous) > 1 {
		towns = famous
	}

	return Match{Choices: towns[:min(len(towns), maxChoices)], IsArea: true}
}
