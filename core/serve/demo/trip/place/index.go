package place

import (
	"cmp"
	_ "embed" // For the tables.
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/cities"
)

var (
	//go:embed countries.txt
	countryTable string
	//go:embed famous.txt
	famousTable string
	//go:embed states.txt
	stateTable string
	//go:embed words.txt
	wordTable string
)

// trueCountries corrects the data's names. Its towns of "Malta", for one, are all in Mali.
var trueCountries = map[string]string{
	"Gambia, The":           "Gambia",
	"Korea, North":          "North Korea",
	"Korea, South":          "South Korea",
	"Malta":                 "Mali",
	"Nepa":                  "Nepal",
	"Saint Kitts and Nevis": "Saint Vincent and the Grenadines",
}

// index has every name by its Key.
type index struct {
	// places has at most one place of each country under a name.
	places map[string][]*Place
	// regions has the town that stands for an island or a coast.
	regions  map[string]*Place
	airports map[string]*Place
	// areas has the countries and the states, and the states' abbreviations in capitals.
	areas map[string][]Area
	words map[string]bool
	// famousNames are the keys that a misspelling is compared with.
	famousNames []string
}

var theIndex = sync.OnceValue(newIndex)

func newIndex() *index {
	x := &index{
		places:   make(map[string][]*Place, len(cities.Cities)),
		regions:  map[string]*Place{},
		airports: map[string]*Place{},
		areas:    map[string][]Area{},
		words:    map[string]bool{},
	}

	countries := x.addCountries()
	x.addStates(countries)
	x.addTowns(countries)
	x.addFamous(countries)

	for row := range rows(wordTable) {
		for word := range strings.FieldsSeq(row[0]) {
			x.words[word] = true
		}
	}

	return x
}

// rows yields the cells of each line that is not a comment.
func rows(table string) iter.Seq[[6]string] {
	return func(yield func([6]string) bool) {
		for line := range strings.Lines(table) {
			var cells [6]string
			copy(cells[:], strings.Split(strings.TrimSpace(line), "|"))
			if line[0] != '#' && !yield(cells) {
				return
			}
		}
	}
}

// keysOf returns the keys of some names, each once. A text may have several, separated by semicolons.
func keysOf(names ...string) (keys []string) {
	for name := range strings.SplitSeq(strings.Join(names, ";"), ";") {
		key := Key(name)
		if key != "" && name[0] != '~' && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (x *index) addCountries() map[string]*Country {
	countries := map[string]*Country{}
	for row := range rows(countryTable) {
		country := &Country{Name: row[0], portugueseName: row[1], zone: parseZone(row[2])}
		countries[country.Name] = country

		for _, key := range keysOf(row[0], row[1], row[3]) {
			x.areas[key] = append(x.areas[key], Area{Country: country, box: wholeWorld})
		}
	}
	return countries
}

func (x *index) addStates(countries map[string]*Country) {
	for row := range rows(stateTable) {
		state := Area{Country: countries[row[1]]}
		_, _ = fmt.Sscan(row[3], &state.south, &state.north, &state.west, &state.east) // A test reads the tables.

		for _, key := range []string{Key(row[0]), row[2]} {
			x.areas[key] = append(x.areas[key], state)
		}
	}
	delete(x.areas, "")
}

func (x *index) addTowns(countries map[string]*Country) {
	for _, town := range cities.Cities {
		name := strings.ReplaceAll(town.City, "`", "")
		key := Key(name)
		country := countries[cmp.Or(trueCountries[town.Country], town.Country)]
		if key == "" || x.find(key, country) != nil {
			continue
		}

		p := &Place{
			Name:      name,
			Country:   country,
			Latitude:  town.Latitude,
			Longitude: town.Longitude,
			Altitude:  max(town.Altitude, 0), // An unknown one is -9999.
		}
		country.places = append(country.places, p)
		x.places[key] = append(x.places[key], p)
	}
}

func (x *index) addFamous(countries map[string]*Country) {
	for row := range rows(famousTable) {
		country := countries[row[1]]
		keys := keysOf(row[0], row[3], row[4])

		p := x.findAny(keys, country)
		if p == nil {
			p = &Place{Country: country}
			country.places = append(country.places, p)
		}
		_, _ = fmt.Sscan(row[5], &p.Latitude, &p.Longitude) // Without a position, it keeps the data's.

		p.Name = row[0]
		p.Airport = row[2]
		p.portugueseName = row[3]
		p.IsFamous = true
		x.airports[p.Airport] = p
		x.famousNames = append(x.famousNames, keys...)

		for _, key := range keys {
			others := slices.DeleteFunc(x.places[key], func(other *Place) bool { return other.Country == country })
			x.places[key] = append(others, p)
		}
		for name := range strings.SplitSeq(row[4], ";") {
			if strings.HasPrefix(name, "~") {
				x.regions[Key(name)] = p
			}
		}
	}
	delete(x.airports, "")
}

func (x *index) find(key string, country *Country) *Place {
	for _, p := range x.places[key] {
		if p.Country == country {
			return p
		}
	}
	return nil
}

func (x *index) findAny(keys []string, country *Country) *Place {
	for _, key := range keys {
		if p := x.find(key, country); p != nil {
			return p
		}
	}
	return nil
}
