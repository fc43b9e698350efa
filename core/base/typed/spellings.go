package typed

import (
	"slices"
	"time"
)

// clockLayouts are the precisions that a receiver may insist on.
var clockLayouts = []string{"15:04:05.999999999", "15:04:05.000", "15:04:05.000000", "15:04:05.000000000", "15:04"}

// SpellDateTime returns the ways to write a date and time without changing its meaning, for a receiver that accepts
// only some. The first is that of NormalizeDateTime.
func SpellDateTime(text string, zone *time.Location) ([]string, error) {
	normalized, err := NormalizeDateTime(text, zone)
	if err != nil {
		return nil, err
	}

	timeText := trailingTime.FindStringSubmatch(normalize(text))[1]
	return spell(normalized, time.DateOnly+"T", namesZone(timeText)), nil
}

// SpellTime is SpellDateTime for a time of day. The first spelling is that of NormalizeTime.
func SpellTime(text string, day time.Time) ([]string, error) {
	normalized, err := NormalizeTime(text, day)
	if err != nil {
		return nil, err
	}
	return spell(normalized, "", namesZone(text)), nil
}

func namesZone(timeText string) bool {
	match := timePattern.FindStringSubmatch(normalize(timeText))
	return match[utcGroup] != "" || match[offsetHourGroup] != ""
}

// spell writes a time with its own offset, then with none unless it was typed with one, and then in UTC.
func spell(normalized, dateLayout string, hasTypedZone bool) []string {
	spellings := []string{normalized}
	instant, err := time.Parse(dateLayout+"15:04:05Z07:00", normalized)
	if err != nil {
		return spellings
	}

	add := func(t time.Time, zoneLayout string) {
		for _, clockLayout := range clockLayouts {
			spelling := t.Format(dateLayout + clockLayout + zoneLayout)
			if isPreciseEnough(clockLayout, t) && !slices.Contains(spellings, spelling) {
				spellings = append(spellings, spelling)
			}
		}
	}

	add(instant, "Z07:00")
	if !hasTypedZone {
		add(instant, "")
	}
	add(instant.UTC(), "Z07:00")
	add(instant.UTC(), "-07:00")

	return spellings
}

func isPreciseEnough(clockLayout string, t time.Time) bool {
	kept, err := time.Parse(clockLayout, t.Format(clockLayout))
	return err == nil && kept.Second() == t.Second() && kept.Nanosecond() == t.Nanosecond()
}
