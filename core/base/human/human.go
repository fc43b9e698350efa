// Package human words sizes, times and untrusted text the same way in the window and the terminal.
package human

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Bytes words a size, such as "9.8 KB".
func Bytes(n int64) string {
	switch {
	case n < 1000:
		return fmt.Sprintf("%d B", n)
	case n < 999_950:
		return fmt.Sprintf("%.1f KB", float64(n)/1e3)
	case n < 999_950_000:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(n)/1e9)
}

// Duration words a length of time in at most seven characters, such as "460 ms" or "1.21 s".
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%dm %02ds", int(d.Minutes()), int(d.Seconds())%60)
	case d < 24*time.Hour:
		return fmt.Sprintf("%dh %02dm", int(d.Hours()), int(d.Minutes())%60)
	}

	return fmt.Sprintf("%dd %02dh", int(d.Hours())/24, int(d.Hours())%24)
}

// Age words how old something is, such as "now" or "2 min".
func Age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%d min", int(d.Minutes()))
	case d < 24*time.Hour:
		return fmt.Sprintf("%d h", int(d.Hours()))
	}
	return fmt.Sprintf("%d d", int(d.Hours())/24)
}

// Count words a number of things whose plural ends in s, such as "1 event" or "100,002 events".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Tally puts a count after a label, unless it is none: "Runs 12", or "Runs".
func Tally(label string, count int) string {
	if count == 0 {
		return label
	}
	return label + " " + Number(count)
}

// Number groups the digits of a count.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Or joins alternatives, such as "a, b or c".
func Or(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// Visible replaces the characters that could steer a terminal or reorder text with ones that show.
// Line feeds and tabs stay.
func Visible(text string) string {
	plain := 0
	for plain < len(text) && (text[plain]-' ' < 0x7f-' ' || text[plain] == '\n') {
		plain++
	}

	if plain == len(text) { // The usual case, which is several times as fast without decoding.
		return text
	}

	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7f, r == '\n', r == '\t':
			return r
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r), r >= 0x202a && r <= 0x202e, r >= 0x2066 && r <= 0x2069:
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Line fits text on one visible line of at most limit characters. Its cost does not grow with the text.
func Line(text string, limit int) string {
	for count := range text {
		if count >= limit*4 { // No character takes more than four bytes.
			text = text[:count] + "…"
			break
		}
	}

	if len(text) > limit {
		if runes := []rune(text); len(runes) > limit {
			text = string(runes[:limit-1]) + "…"
		}
	}

	return Visible(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' || r == '\t' {
			return ' '
		}
		return r
	}, text))
}

// ShortID abbreviates a long id, such as "3f9c…a21e".
func ShortID(id string) string {
	if runes := []rune(id); len(runes) > 14 {
		return string(runes[:4]) + "…" + string(runes[len(runes)-4:])
	}
	return id
}

// Label turns a key such as "checkIn" or "max_price" into "Check in" or "Max price".
func Label(key string) string {
	var label []rune
	runes := []rune(key)
	for i, r := range runes {
		startsWord := i > 0 && unicode.IsUpper(r) && unicode.IsLower(runes[i-1])
		switch {
		case i == 0:
			label = append(label, unicode.ToUpper(r))
		case r == '_' || r == '-':
			label = append(label, ' ')
		case startsWord && i+1 < len(runes) && unicode.IsLower(runes[i+1]):
			label = append(label, ' ', unicode.ToLower(r))
		case startsWord: // An abbreviation keeps its capitals.
			label = append(label, ' ', r)
		default:
			label = append(label, r)
		}
	}

	words := strings.Split(string(label), " ")
	for i, word := range words {
		if upper := strings.ToUpper(word); slices.Contains(abbreviations, upper) {
			words[i] = upper
		}
	}

	return strings.Join(words, " ")
}

var abbreviations = []string{"API", "HTML", "HTTP", "IP", "JSON", "SQL", "URI", "URL", "UUID"}

// ShellWord quotes text, for a command that the user may paste.
func ShellWord(text string) string {
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:", r)
	}) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
