package kit

import (
	"strings"
	"time"

	"a2adesk/core/base/fault"
)

// ReadPositive returns zero for an empty input, and refuses any other that is not above zero. It marks an input that
// it refuses, and names it in the error.
func ReadPositive[T int | float64 | time.Duration](
	input *Input, label string, parse func(string) (T, error),
) (value T, err error) {
	if text := strings.TrimSpace(input.Text()); text != "" {
		value, err = parse(text)

		switch {
		case err != nil:
			err = fault.New(fault.Usage, "%s: %v", label, err)
		case value <= 0:
			err = fault.New(fault.Usage, "%s: give a value above 0, or leave it empty", label)
		}
	}

	input.SetInvalid(err != nil)
	return value, err
}
