package contract

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const (
	// maxCharacters is the largest limit on a text that is tried.
	maxCharacters = 20_000
	// longTextLength is the length of a long text if the schema sets no limit.
	longTextLength = 5000
	// patternSamples is how many random matches of a pattern are tried.
	patternSamples = 3
)

const fillerWords = "A longer text in plain words that goes on and on "

// writing is one way in which people write.
type writing struct {
	remark string
	// texts get simpler, so that a short field or a pattern may still allow one.
	texts   []string
	isExtra bool
}

var writings = []writing{
	{
		remark: "with accents",
		texts:  []string{"Zoë Ångström – São Paulo İzmir 東京 القاهرة", "Zoë 東京", "Zoë", "é"},
	},
	{remark: "with emoji", texts: []string{"Thanks 🙂 👍🏽 🇳🇴", "Hi 🙂", "🙂"}},
	{
		remark: "with quotes and symbols",
		texts: []string{
			`O'Brien's "A&B" <5%> \ / $1; {x}, [#2] (a_b=c+d*e|f@g~h^i): why?! ` + "`ok`",
			`O'Brien "A&B" <5%> \/ $1; {x}, #2`,
			`O'N "&" <%> \/;,`,
			`'"\<&`,
			`O'Brien`,
			`'`,
		},
	},
	{remark: "with line breaks", texts: []string{"First line\nSecond\tline\r\nThird", "a\nb\tc", "a\nb"}},
	{remark: "with spaces around it", texts: []string{" Two  words ", " a "}, isExtra: true},
	{remark: "all digits", texts: []string{"0042", "0"}, isExtra: true},
}

// formatSpellings are the less usual ways to write each format. They use the names reserved for documentation.
var formatSpellings = map[string][]string{
	"email":    {"first.o'neil+tag@mail.example.com", "USER@EXAMPLE.COM"},
	"uri":      {"https://example.com/caf%C3%A9/a%20b?x=1&y=2#top"},
	"uuid":     {"123E4567-E89B-42D3-A456-426614174000"},
	"time":     {"00:00:00Z", "23:59:59.250+05:30"},
	"duration": {"PT1H30M"},
}

func (b *builder) addTexts(at position, ordinary *jsondoc.Value) {
	b.offer(at, choice{}, ordinary)
	if at.shape.Base64() {
		return
	}

	format := at.shape.Format()
	isFreeText := format == "" && at.shape.Annotation("contentMediaType") == nil && !at.slot.isSecret
	b.addLengths(at, ordinary.Str(), isFreeText)

	switch {
	case at.slot.isSecret: // Each value would be masked wherever else it appears.
	case isFreeText:
		b.addWritings(at)
		b.addPatternMatches(at, ordinary.Str())
	default:
		for _, text := range slices.Concat(formatSpellings[format], unusualDates(ordinary.Str())) {
			spelling := choice{kind: madeUp, isExtra: true}
			if strings.Contains(text, "-02-29") { // If the day before works, the date is not just too far off.
				spelling.inward = jsondoc.NewString(strings.Replace(text, "-02-29", "-02-28", 1))
			}
			b.offer(at, spelling, jsondoc.NewString(text))
		}
		b.offerFillers(at, madeUp, datesRoundTheYear(ordinary.Str()))
	}
}

func (b *builder) addLengths(at position, ordinary string, isFreeText bool) {
	allowed := at.shape.Length()
	kind := extreme
	if len(at.shape.Patterns()) > 0 && at.slot.otherText == nil && !b.matches(at.shape, otherText(allowed)) {
		kind = madeUp // It is a code of some sort.
	}

	ofLength := func(length int) []*jsondoc.Value { return b.textsOfLength(at.shape, ordinary, length) }
	offerLimit := func(remark string, length, inward int) {
		c := choice{kind: kind, remark: remark}
		if nearby := ofLength(inward); len(nearby) > 0 {
			c.inward = nearby[0]
		}
		b.offer(at, c, ofLength(length)...)
	}

	if allowed.Min > 0 && allowed.Min <= maxCharacters {
		offerLimit("the minimum length", allowed.Min, allowed.Min+1)
	} else if isFreeText {
		b.offer(at, choice{kind: extreme}, jsondoc.NewString(""))
	}

	if allowed.Max <= maxCharacters {
		offerLimit("the maximum length", allowed.Max, allowed.Max-1)
		return
	}

	if allowed.Max < schema.Unbounded {
		b.omit(describePointer(at.slot.pointer)+" has "+human.Count(allowed.Max, "character"), limitTooLargeReason)
	}
	if isFreeText {
		b.offer(at, choice{kind: kind}, ofLength(longTextLength)...)
	}
}

// otherText returns plain words that no example is likely to have.
func otherText(allowed schema.Span) *jsondoc.Value {
	text := "Other words"
	if allowed.Max < len(text) {
		text = "Otherwords"[:allowed.Max]
	}

	return padded(text, allowed.Min)
}

func padded(text string, length int) *jsondoc.Value {
	missing := min(length, maxCharacters) - utf8.RuneCountInString(text)
	return jsondoc.NewString(text + strings.Repeat("x", max(missing, 0)))
}

func (b *builder) addWritings(at position) {
	allowed := at.shape.Length()
	if other := b.offer(at, choice{kind: madeUp, isExtra: true}, otherText(allowed)); other != nil {
		at.slot.otherText = other
	}

	// Without plain text to compare with, a refusal may have nothing to do with the characters.
	kind := characters
	if at.slot.otherText == nil {
		kind = madeUp
	}

	for _, style := range writings {
		var values []*jsondoc.Value
		for _, text := range style.texts {
			values = append(values, padded(text, allowed.Min))
		}
		b.offer(at, choice{kind: kind, remark: style.remark, isExtra: style.isExtra}, values...)
	}

	// An agent that trims its input may well refuse this, but it must not crash.
	b.offer(at, choice{kind: madeUp, remark: "only a space", isExtra: true}, jsondoc.NewString(" "))

	if allowed.Max <= maxCharacters { // An agent may count bytes.
		full := choice{kind: kind, remark: "the maximum length in accents", isExtra: true}
		b.offer(at, full, jsondoc.NewString(strings.Repeat("é", allowed.Max)))
	}
}

func (b *builder) addPatternMatches(at position, ordinary string) {
	if len(at.shape.Patterns()) == 0 {
		return
	}

	extra := choice{kind: madeUp, isExtra: true}
	for _, digit := range "09" {
		b.offer(at, extra, jsondoc.NewString(strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return digit
			}
			return r
		}, ordinary)))
	}

	for range patternSamples {
		b.offer(at, extra, b.model.random(at.shape, at.name()))
	}
}

// unusualDates returns the end of the year and the leap day after a date, and other spellings of its time, if any.
func unusualDates(ordinary string) []string {
	date, isDate := leadingDate(ordinary)
	if !isDate {
		return nil
	}

	day := ordinary[:len(time.DateOnly)]
	timeOfDay := ordinary[len(time.DateOnly):]
	leapYear := date.Year() + 4 - date.Year()%4

	dates := []string{strconv.Itoa(date.Year()) + "-12-31" + timeOfDay, strconv.Itoa(leapYear) + "-02-29" + timeOfDay}
	if timeOfDay != "" {
		dates = append(dates, day+"T00:00:00Z", day+"T23:59:59.250+05:30")
	}

	return dates
}

// datesRoundTheYear returns a date in each of the twelve months after a date. Each is on the next day of the week.
func datesRoundTheYear(ordinary string) []*jsondoc.Value {
	start, isDate := leadingDate(ordinary)
	if !isDate {
		return nil
	}

	var dates []*jsondoc.Value
	for i := range 12 {
		date := time.Date(start.Year(), start.Month()+time.Month(i+1), 1+2*i, 0, 0, 0, 0, time.UTC)
		date = date.AddDate(0, 0, (i%7-int(date.Weekday())+7)%7)
		dates = append(dates, jsondoc.NewString(date.Format(time.DateOnly)+ordinary[len(time.DateOnly):]))
	}

	return dates
}

// textsOfLength returns texts of a length, starting with those most like the ordinary one. Some may be invalid.
func (m *model) textsOfLength(shape schema.Shape, ordinary string, length int) []*jsondoc.Value {
	if length < 0 {
		return nil
	}

	texts := resize(ordinary, length)
	m.timed(func(time.Time) { texts = append(texts, m.sampler.Matching(shape, length)...) })

	var values []*jsondoc.Value
	for _, text := range texts {
		// An agent that trims its input would see another length.
		if utf8.RuneCountInString(text) == length && strings.TrimSpace(text) == text {
			values = append(values, jsondoc.NewString(text))
		}
	}

	return values
}

// resize returns ways to cut or pad a text to a length.
func resize(text string, length int) []string {
	if text == "" {
		text = "x"
	}

	runes := []rune(text)
	first := string(runes[0])
	last := string(runes[len(runes)-1])
	kept := min(len(runes), length)
	padding := length - kept

	words := strings.Repeat(" "+strings.TrimSpace(fillerWords), padding/len(fillerWords)+1)[:padding]
	if strings.HasSuffix(words, " ") {
		words = words[:padding-1] + "s"
	}

	return []string{
		string(runes[:kept]) + words,
		string(runes[:kept]) + strings.Repeat(last, padding),
		strings.Repeat(first, padding) + string(runes[len(runes)-kept:]), // An address must keep its end.
		strings.Repeat("x", length),
	}
}
