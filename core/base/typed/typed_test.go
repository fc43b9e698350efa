package typed

import (
	"strings"
	"testing"
	"time"
)

// check takes a wanted value that starts with ! to be part of an error.
func check(t *testing.T, read func(string) (string, error), cases map[string]string) {
	t.Helper()
	for typed, want := range cases {
		got, err := read(typed)
		ok := err == nil && got == want
		if message, wantsError := strings.CutPrefix(want, "!"); wantsError {
			ok = err != nil && strings.Contains(err.Error(), message)
		}
		if !ok {
			t.Errorf("%q: got %q, %v; want %s", typed, got, err, want)
		}
	}
}

func TestNumber(t *testing.T) {
	check(t, func(text string) (string, error) { return NormalizeNumber(text, false) }, map[string]string{
		" -74.01 ": "-74.01", "1,5": "1.5", "0,125": "0.125", "1.500": "1.500", "+5": "5", ".5": "0.5", "5.": "5", "007": "7", "−3": "-3",
		"１２": "12", "1 234,5": "1234.5", "1\u00a0234": "1234", "1,234.50": "1234.50", "1.234,5": "1234.5", "1,234,567": "1234567",
		"1.234.567": "1234567", "1'000": "1000", "12,34,567": "1234567", "9007199254740993": "9007199254740993", "1e-3": "1e-3",
		"1,500": "!could mean 1500 or 1.5", "-": "!Must be a number", "1,2,3": "!Must be", "12 kg": "!Must be", "10²": "!Must be", "1 2": "!Must be",
	})

	check(t, func(text string) (string, error) { return NormalizeNumber(text, true) }, map[string]string{
		"1,500": "1500", "3.0": "3", "2,5": "2.5", "1.000": "!could mean 1000 or 1;",
	})
}

func TestDate(t *testing.T) {
	check(t, NormalizeDate, map[string]string{
		" 2027-01-12 ": "2027-01-12", "12 Jan 2027": "2027-01-12", "january 12th, 2027": "2027-01-12", "Tue, 12 JAN 2027": "2027-01-12",
		"2027/1/2": "2027-01-02", "20270112": "2027-01-12", "25/04/2027": "2027-04-25", "04/25/2027": "2027-04-25", "4.4.2027": "2027-04-04",
		"1 Sept 2027": "2027-09-01", "2027年1月12日": "2027-01-12", "12-Jan-2027": "2027-01-12",
		"03/04/2027": "!could mean 3 Apr 2027 or 4 Mar 2027", "2027-02-30": "!Must be a date", "12/1/27": "!Must be a date",
	})
}

func TestTimes(t *testing.T) {
	zone := time.FixedZone("", 3600)
	check(t, func(text string) (string, error) { return NormalizeDateTime(text, zone) }, map[string]string{
		"2027-01-12T09:30:00.250Z": "2027-01-12T09:30:00.250Z", "2027-01-12 9:30": "2027-01-12T09:30:00+01:00",
		"12 Jan 2027 at 2pm": "2027-01-12T14:00:00+01:00", "Jan 12, 2027 12:05 AM -0800": "2027-01-12T00:05:00-08:00",
		"2027-01-12": "!a date and a time", "03/04/2027 10:00": "!could mean", "2027-01-12 25:00": "!Must be a time",
	})

	check(t, func(text string) (string, error) { return NormalizeTime(text, time.Date(2027, 1, 1, 0, 0, 0, 0, zone)) }, map[string]string{
		"9:30": "09:30:00+01:00", "2:15 p.m. UTC": "14:15:00Z", "09:30:00+05:30": "09:30:00+05:30", "9": "!Must be a time",
	})
}
