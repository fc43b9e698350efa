package human

import (
	"strings"
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Bytes(999), "999 B"},
		{Bytes(9800), "9.8 KB"},
		{Bytes(999_990), "1.0 MB"},
		{Duration(460 * time.Millisecond), "460 ms"},
		{Duration(1210 * time.Millisecond), "1.21 s"},
		{Duration(61 * time.Minute), "1h 01m"},
		{Count(1, "event"), "1 event"},
		{Count(1_000_002, "event"), "1,000,002 events"},
		{Label("checkIn"), "Check in"},
		{Label("max_price"), "Max price"},
		{Label("iconUrl"), "Icon URL"},
		{Label("callbackURL"), "Callback URL"},
		{JoinOr([]string{"a", "b", "c"}), "a, b or c"},
		{Visible("a\x1b[2J\u009b\u202e\r\nb\t"), "a␛[2J��\nb\t"},
		{Line("two\nlines", 20), "two lines"},
		{Line(strings.Repeat("é", 1000), 4), "ééé…"},
		{Line("éééé", 4), "éééé"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
