package typed_test

import (
	"testing"
	"time"

	"a2adesk/core/base/typed"
)

func TestALengthOfTimeIsReadAsPeopleTypeIt(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"2":           2 * time.Second,
		"1.5 s":       1500 * time.Millisecond,
		"250ms":       250 * time.Millisecond,
		"5 Seconds":   5 * time.Second,
		"1 min 30sec": 90 * time.Second,
		"2 minutes":   2 * time.Minute,
	} {
		if got, err := typed.ParseDuration(text); got != want || err != nil {
			t.Errorf("%q gives %v, %v, want %v", text, got, err, want)
		}
	}

	if got, err := typed.ParseDuration("soon"); err == nil {
		t.Errorf("a word gives %v", got)
	}
}
