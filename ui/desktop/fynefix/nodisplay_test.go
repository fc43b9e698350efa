package fynefix_test

import (
	"errors"
	"testing"

	"a2adesk/ui/desktop/fynefix"
)

func TestOnlyThePanicForAMissingDisplayIsRecovered(t *testing.T) {
	tests := []struct {
		name          string
		cause         any
		wantNoDisplay bool
		wantPanic     any
	}{
		{name: "no panic"},
		{
			name:          "no display",
			cause:         errors.New("NotInitialized: The GLFW library is not initialized"),
			wantNoDisplay: true,
		},
		{name: "another panic", cause: "a bug", wantPanic: "a bug"},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			noDisplay := false
			defer func() {
				if got := recover(); got != test.wantPanic {
					t.Errorf("panicked with %v, want %v", got, test.wantPanic)
				}
				if noDisplay != test.wantNoDisplay {
					t.Errorf("reported a missing display: %t, want %t", noDisplay, test.wantNoDisplay)
				}
			}()
			defer fynefix.RecoverNoDisplay(func() { noDisplay = true })

			if test.cause != nil {
				panic(test.cause)
			}
		})
	}
}
