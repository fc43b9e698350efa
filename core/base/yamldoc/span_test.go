package yamldoc_test

import (
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/yamldoc"
)

func TestParseSpan(t *testing.T) {
	tests := []struct {
		text    string
		want    time.Duration
		written string
	}{
		{"", 0, ""},
		{"0s", 0, ""},
		{"250ms", 250 * time.Millisecond, "250ms"},
		{"1.5s", 1500 * time.Millisecond, "1500ms"},
		{"90 seconds", 90 * time.Second, "90s"},
		{" 5 MIN ", 5 * time.Minute, "5m"},
		{"1h 30m", 90 * time.Minute, "90m"},
		{"120m", 2 * time.Hour, "2h"},
		{"48 hrs", 48 * time.Hour, "2d"},
		{"366 days", 366 * 24 * time.Hour, "366d"},
		{"1.6ms", 2 * time.Millisecond, "2ms"},
		{"0.001ms", time.Millisecond, "1ms"},
	}

	for _, test := range tests {
		span, err := yamldoc.ParseSpan(test.text)
		if err != nil || time.Duration(span) != test.want {
			t.Errorf("%q: got %v, %v; want %v", test.text, time.Duration(span), err, test.want)
		}
		if got := span.String(); got != test.written {
			t.Errorf("%q is written as %q, want %q", test.text, got, test.written)
		}
	}
}

func TestParseSpanRefusesBadInput(t *testing.T) {
	const notASpan = "is not a length of time"
	tests := []struct{ text, want string }{
		{"30", notASpan},
		{"s", notASpan},
		{"-5s", notASpan},
		{"2 weeks", notASpan},
		{"1h 30", notASpan},
		{"366d 1ms", "is longer than a year"},
		{strings.Repeat("9", 400) + "d", "is longer than a year"},
	}

	for _, test := range tests {
		_, err := yamldoc.ParseSpan(test.text)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %s", test.text, err, test.want)
		}
	}
}
