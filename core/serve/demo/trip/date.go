// Package trip holds what the packages of the trip's specialists share: dates, the two languages that they speak,
// and the services that a trip is made of.
package trip

import "time"

// Date is a day of the calendar, counted from the start of the era. Adding 1 gives the next day. Zero is no date.
type Date int

const (
	secondsPerDay = 24 * 60 * 60
	// unixEpoch is 1 January 1970.
	unixEpoch Date = 719163
)

// DateOf returns the day that a moment has in its own time zone.
func DateOf(moment time.Time) Date {
	return NewDate(moment.Date())
}

// NewDate carries a day or a month that is out of range over, as time.Date does.
func NewDate(year int, month time.Month, day int) Date {
	return unixEpoch + Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix()/secondsPerDay)
}

// ParseDate reads a date such as 2027-03-10. It returns zero for anything else.
func ParseDate(text string) Date {
	parsed, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0
	}
	return DateOf(parsed)
}

// Time returns the start of the day in UTC.
func (d Date) Time() time.Time {
	return time.Unix(int64(d-unixEpoch)*secondsPerDay, 0).UTC()
}

// At returns a time of this day in a zone.
func (d Date) At(sinceMidnight time.Duration, zone *time.Location) time.Time {
	year, month, day := d.Time().Date()
	return time.Date(year, month, day, 0, 0, 0, 0, zone).Add(sinceMidnight)
}

// Next returns the first such weekday on or after this day.
func (d Date) Next(weekday time.Weekday) Date {
	return d + Date(weekday-d.Time().Weekday()+7)%7
}

func (d Date) String() string {
	return d.Time().Format(time.DateOnly)
}

// MarshalText implements encoding.TextMarshaler.
func (d Date) MarshalText() ([]byte, error) {
	return []byte(d.String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Date) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.DateOnly, string(text))
	*d = DateOf(parsed)
	return err
}
