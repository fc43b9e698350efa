package schema

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// formatExamples use the names and addresses that are reserved for documentation.
var formatExamples = map[string]string{
	"date": "2027-01-12", "date-time": "2027-01-12T09:30:00Z", "time": "09:30:00Z", "duration": "P3D",
	"email": "user@example.com", "idn-email": "user@example.com",
	"hostname": "example.com", "idn-hostname": "example.com", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1",
	"uri": "https://example.com/", "iri": "https://example.com/", "url": "https://example.com/",
	"uri-reference": "/sample", "iri-reference": "/sample", "uri-template": "https://example.com/{id}",
	"uuid": "123e4567-e89b-42d3-a456-426614174000", "json-pointer": "/sample", "relative-json-pointer": "0/sample",
	"regex": "^sample$", "semver": "1.0.0", "period": "2027-01-12T09:30:00Z/P3D",
}

// FormatExample returns a valid string of a format, or "".
func FormatExample(format string) string { return formatExamples[format] }

func (g *sampler) text(shape Shape, at place) *jsondoc.Value {
	length := shape.Length()
	patterns := shape.values("pattern")
	g.size += length.Min
	if g.spent() {
		return nil
	}

	_, hasFormat := formatExamples[shape.Format()]
	switch {
	case len(patterns) > 0 && (!hasFormat || g.pick(4, at) > 0):
		text := g.matching(patterns[g.pick(len(patterns), at)].Str(), length, at)
		switch example := formatExamples[shape.Format()]; {
		case len(patterns) > 1 && g.pick(2, at) > 0: // Each may speak of one end only.
			text += g.matching(patterns[g.pick(len(patterns), at)].Str(), Span{0, length.Max}, at)
		case strings.HasPrefix(text, "@") && strings.Contains(example, "@"):
			text = "user" + text
		case hasFormat && g.pick(2, at) > 0:
			text = example + "a" + text
		}

		return jsondoc.NewString(text)
	case hasFormat:
		return jsondoc.NewString(g.formatted(shape.Format(), length, at))
	case shape.Base64():
		size := min(max(len("sample"), (length.Min+3)/4*3), length.Max/4*3)
		return jsondoc.NewString(base64.StdEncoding.EncodeToString([]byte(strings.Repeat("sample", size/6+1)[:size])))
	}

	text := []rune("Sample " + strings.ToLower(human.Label(at.name)))
	if at.varied {
		text = []rune(g.matching("^[a-z]+$", length, at))
	}

	for len(text) < length.Min {
		text = append(text, 'x')
	}

	return jsondoc.NewString(string(text[:min(len(text), length.Max)]))
}

func (g *sampler) formatted(format string, length Span, at place) string {
	example := formatExamples[format]
	// A word stands in for part of the example when values must differ or meet a length.
	stretch := func(prefix, suffix string) string {
		fixed := len(prefix) + len(suffix)
		return prefix + g.matching("^[a-z]+$", Span{max(length.Min-fixed, 1), length.Max - fixed}, at) + suffix
	}

	switch {
	case format == "date" || format == "date-time":
		day := g.day.AddDate(0, 0, g.pick(300, at)).Format(time.DateOnly)
		g.day = g.day.AddDate(0, 0, 3)
		return day + example[len(day):]
	case !at.varied:
		return example
	case format == "uuid":
		return fmt.Sprintf("%08x%s", g.random.Uint32(), example[8:])
	case format == "time":
		return fmt.Sprintf("%02d:%02d:00Z", g.random.IntN(24), g.random.IntN(60))
	case strings.HasPrefix(format, "ipv"):
		return fmt.Sprint(example[:len(example)-1], g.random.IntN(255))
	case strings.HasSuffix(format, "email"):
		return stretch("", []string{"@example.com", "@a.test"}[g.random.IntN(2)])
	case strings.HasSuffix(format, "hostname"):
		return stretch("", ".test")
	case strings.HasPrefix(example, "https://"):
		return stretch([]string{"https://example.com/", "https://a.test/", "urn:"}[g.random.IntN(3)], "")
	}

	return example
}

// number picks a multiple of the coarsest step that has one within the bounds, near 1.
func (g *sampler) number(shape Shape, whole bool, at place) *jsondoc.Value {
	var step *big.Rat
	if whole {
		step = big.NewRat(1, 1)
	}

	for _, multiple := range shape.values("multipleOf") {
		step = commonMultiple(step, multiple.Rat())
	}

	lower := shape.lower()
	upper := shape.upper()
	refinements := 1
	if step == nil {
		step = big.NewRat(1, int64(1+9*g.pick(2, at)))
		refinements = 400
	}

	for range refinements {
		first := lower.steps(step, 1)
		last := upper.steps(step, -1)
		if first == nil || last == nil || first.Cmp(last) <= 0 {
			count := g.between(first, last, at)
			return jsondoc.NewNumber(decimal(new(big.Rat).Mul(step, new(big.Rat).SetInt(count))))
		}

		step = new(big.Rat).Quo(step, big.NewRat(10, 1))
	}

	return nil
}

// between picks a whole number in a range whose ends may be nil.
func (g *sampler) between(first, last *big.Int, at place) *big.Int {
	const spread = 1000
	clamp := func(n *big.Int) *big.Int {
		switch {
		case first != nil && n.Cmp(first) < 0:
			return first
		case last != nil && n.Cmp(last) > 0:
			return last
		}
		return n
	}

	near := clamp(big.NewInt(1))
	if !at.varied {
		return near
	}

	reach := big.NewInt(int64(1 + g.random.IntN(spread)>>g.random.IntN(8)))
	from := clamp(new(big.Int).Sub(near, reach))
	to := clamp(new(big.Int).Add(near, reach))
	return new(big.Int).Add(from, big.NewInt(g.random.Int64N(new(big.Int).Sub(to, from).Int64()+1)))
}

// steps returns the multiple of step nearest the bound on its inner side, which is up if inward is 1.
func (b bound) steps(step *big.Rat, inward int64) *big.Int {
	if b.value == nil {
		return nil
	}

	exact := new(big.Rat).Quo(b.value, step)
	count := new(big.Int).Div(exact.Num(), exact.Denom()) // Rounds down.
	if exact.IsInt() && b.exclusive || !exact.IsInt() && inward > 0 {
		count.Add(count, big.NewInt(inward))
	}
	return count
}

// commonMultiple returns the least common multiple of two steps, of which either may be nil.
func commonMultiple(a, b *big.Rat) *big.Rat {
	if b == nil || b.Sign() <= 0 {
		return a
	}
	if a == nil {
		return b
	}
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(new(big.Rat).Quo(a, b).Denom()))
}
