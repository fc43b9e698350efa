package trip

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"a2adesk/core/base/human"
)

// Language is what a request is written in, and so what it is answered in.
type Language int

// The languages that the specialists speak.
const (
	English Language = iota
	Portuguese
)

var (
	portugueseMonths = []string{
		"janeiro", "fevereiro", "março", "abril", "maio", "junho",
		"julho", "agosto", "setembro", "outubro", "novembro", "dezembro",
	}
	portugueseWeekdays = []string{
		"domingo", "segunda-feira", "terça-feira", "quarta-feira", "quinta-feira", "sexta-feira", "sábado",
	}
)

// Say returns the text that is in this language.
func (l Language) Say(english, portuguese string) string {
	if l == Portuguese {
		return portuguese
	}
	return english
}

// Sayf formats the text that is in this language.
func (l Language) Sayf(english, portuguese string, args ...any) string {
	return fmt.Sprintf(l.Say(english, portuguese), args...)
}

// Count writes a number with a noun whose plural adds an s, in both languages.
func (l Language) Count(n int, english, portuguese string) string {
	if n == 1 {
		return "1 " + l.Say(english, portuguese)
	}
	return l.Number(n) + " " + l.Say(english, portuguese) + "s"
}

// Number writes a number with its thousands separated.
func (l Language) Number(n int) string {
	return strings.ReplaceAll(human.Number(n), ",", l.Say(",", "."))
}

// Decimal writes a number with one decimal place.
func (l Language) Decimal(n float64) string {
	return strings.Replace(strconv.FormatFloat(n, 'f', 1, 64), ".", l.Say(".", ","), 1)
}

// Dollars writes an amount of US dollars, without the cents.
func (l Language) Dollars(amount float64) string {
	return l.Say("$", "US$ ") + l.Number(int(math.Round(amount)))
}

// And joins the items of a list.
func (l Language) And(items []string) string {
	return join(items, l.Say(" and ", " e "))
}

// Or joins alternatives.
func (l Language) Or(items []string) string {
	return join(items, l.Say(" or ", " ou "))
}

func join(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}

	last := len(items) - 1
	return strings.Join(items[:last], ", ") + conjunction + items[last]
}

// Month returns a month's name.
func (l Language) Month(month time.Month) string {
	return l.Say(month.String(), portugueseMonths[month-1])
}

// Weekday returns the name of a date's day of the week.
func (l Language) Weekday(d Date) string {
	weekday := d.Time().Weekday()
	return l.Say(weekday.String(), portugueseWeekdays[weekday])
}

// Day writes a date such as "10 March".
func (l Language) Day(d Date) string {
	return l.Sayf("%d %s", "%d de %s", d.Time().Day(), l.Month(d.Time().Month()))
}

// LongDay writes a date such as "Wednesday 10 March".
func (l Language) LongDay(d Date) string {
	return l.Weekday(d) + l.Say(" ", ", ") + l.Day(d)
}

// Period writes dates such as "10 to 13 March", with the year unless it is today's. The end may be zero.
func (l Language) Period(start, end, today Date) string {
	end = max(start, end)
	first := l.Day(start)

	last := l.Day(end)
	if end.Time().Year() != today.Time().Year() {
		last += l.Sayf(" %d", " de %d", end.Time().Year())
	}

	if start == end {
		return last
	}
	if end-start < 31 && start.Time().Month() == end.Time().Month() {
		first = strconv.Itoa(start.Time().Day())
	}

	return first + l.Say(" to ", " a ") + last
}

// Capitalize makes a text's first letter a capital.
func Capitalize(text string) string {
	if text == "" {
		return ""
	}

	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`, "|", `\|`, "~", `\~`,
	"\n", " ", "\r", " ",
)

// Escape keeps a text on one line, and from being read as Markdown.
func Escape(text string) string {
	return markdownEscaper.Replace(text)
}
