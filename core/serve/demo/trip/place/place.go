// Package place knows where about 10,000 towns are, what they are called, and what time it is there. The towns and
// their positions are Josh Baker's github.com/tidwall/cities, which is in the public domain. Nothing is indexed until
// the first lookup.
package place

import (
	"cmp"
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"a2adesk/core/serve/demo/trip"
)

// Place is a town. There is one Place for each, so they can be compared as pointers.
type Place struct {
	Name    string
	Country *Country
	// Airport is an IATA code. Only well-known places have one.
	Airport string
	// Latitude and Longitude are in degrees.
	Latitude  float64
	Longitude float64
	// Altitude is in metres.
	Altitude float64
	// IsFamous is set for a place that wins over its namesakes.
	IsFamous bool

	portugueseName string
}

// Country is a country, with its largest towns first.
type Country struct {
	Name string

	portugueseName string
	zone           zone
	places         []*Place
}

// NameIn returns the country's name in a language.
func (c *Country) NameIn(l trip.Language) string {
	return l.Say(c.Name, c.portugueseName)
}

// NameIn returns the place's name in a language.
func (p *Place) NameIn(l trip.Language) string {
	return l.Say(p.Name, cmp.Or(p.portugueseName, p.Name))
}

// FullName returns the place's name with its country's.
func (p *Place) FullName(l trip.Language) string {
	if p.Name == p.Country.Name {
		return p.NameIn(l)
	}
	return p.NameIn(l) + ", " + p.Country.NameIn(l)
}

// ID returns the shortest name that Resolve takes for this place and no other.
func (p *Place) ID() string {
	if Resolve(p.Name).Place == p {
		return p.Name
	}
	return p.FullName(trip.English)
}

// KilometresTo is the great-circle distance, by the spherical law of cosines.
func (p *Place) KilometresTo(other *Place) float64 {
	const (
		earthRadiusKm    = 6371
		radiansPerDegree = math.Pi / 180
	)

	from := p.Latitude * radiansPerDegree
	to := other.Latitude * radiansPerDegree
	longitudeDelta := (p.Longitude - other.Longitude) * radiansPerDegree
	cosine := math.Sin(from)*math.Sin(to) + math.Cos(from)*math.Cos(to)*math.Cos(longitudeDelta)

	// Rounding can push the cosine just above 1.
	return earthRadiusKm * math.Acos(min(1, cosine))
}

// plainLetters spells the letters that are not a plain letter with an accent.
var plainLetters = map[rune]string{'ł': "l", 'ø': "o", 'đ': "d", 'ı': "i", 'ß': "ss", 'æ': "ae", 'œ': "oe"}

// FoldRune returns a character in lower case, without its accent.
func FoldRune(r rune) string {
	r = unicode.ToLower(r)
	if r <= unicode.MaxASCII {
		return string(r)
	}
	if plain, ok := plainLetters[r]; ok {
		return plain
	}

	withoutMarks := func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}
	return strings.Map(withoutMarks, norm.NFD.String(string(r)))
}

// Fold returns a text in lower case, without accents.
func Fold(text string) string {
	var folded strings.Builder
	for _, r := range text {
		folded.WriteString(FoldRune(r))
	}
	return folded.String()
}

// Key returns a name without its case, accents and punctuation.
func Key(name string) string {
	words := strings.FieldsFunc(Fold(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) > 1 && words[0] == "st" {
		words[0] = "saint"
	}

	return strings.Join(words, " ")
}
