package loads

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/typed"
	"a2adesk/core/check/load"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const fieldWidth = 124

// planForm edits a load's plan. An empty field has its default.
type planForm struct {
	*kit.Box

	users    *kit.Input
	rate     *kit.Input
	duration *kit.Input
	count    *kit.Input
	timeout  *kit.Input
}

func newPlanForm(submit func()) *planForm {
	f := &planForm{Box: kit.Flow(theme.Spacing)}

	add := func(label, placeholder string) *kit.Input {
		input := kit.NewInput(placeholder)
		input.OnSubmitted = submit
		input.OnChanged = func(string) { f.showDefaults() }
		f.Add(kit.FixedWidth(fieldWidth, kit.Labelled(label, input)))

		return input
	}

	f.users = add("Users", "")
	f.rate = add("Tasks a second", "No limit")
	f.duration = add("Duration", "")
	f.count = add("Tasks in all", "No limit")
	f.timeout = add("Timeout of a task", "1m")
	f.showDefaults()

	return f
}

// showDefaults sets the placeholders that depend on other fields.
func (f *planForm) showDefaults() {
	users := strconv.Itoa(load.DefaultUsers)
	if f.rate.Text() != "" {
		users = "As needed"
	}

	duration := load.DefaultDuration.String()
	if f.count.Text() != "" {
		duration = "No limit"
	}

	f.users.SetPlaceholder(users)
	f.duration.SetPlaceholder(duration)
}

// read returns a complete plan, or marks the fields that are wrong.
func (f *planForm) read() (load.Plan, error) {
	users, usersErr := readField(f.users, "Users", parseCount)
	rate, rateErr := readField(f.rate, "Tasks a second", parseRate)
	duration, durationErr := readField(f.duration, "Duration", parseDuration)
	count, countErr := readField(f.count, "Tasks in all", parseCount)
	timeout, timeoutErr := readField(f.timeout, "Timeout of a task", parseDuration)

	if err := cmp.Or(usersErr, rateErr, durationErr, countErr, timeoutErr); err != nil {
		return load.Plan{}, err
	}

	return load.Plan{Users: users, Rate: rate, Duration: duration, Count: count, TaskTimeout: timeout}.Complete()
}

// readField returns zero for an empty field, and refuses any other that is not above zero.
func readField[T int | float64 | time.Duration](
	input *kit.Input, label string, parse func(string) (T, error),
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

func parseCount(text string) (int, error) {
	digits, err := typed.NormalizeNumber(text, true)
	if err != nil {
		return 0, err
	}

	count, err := strconv.Atoi(digits)
	if err != nil {
		return 0, fault.New(fault.Usage, "give a whole number")
	}

	return count, nil
}

func parseRate(text string) (float64, error) {
	digits, err := typed.NormalizeNumber(text, false)
	if err != nil {
		return 0, err
	}

	return strconv.ParseFloat(digits, 64)
}

// parseDuration takes a bare number as seconds.
func parseDuration(text string) (time.Duration, error) {
	if seconds, err := typed.NormalizeNumber(text, false); err == nil {
		text = seconds + "s"
	}

	duration, err := time.ParseDuration(strings.NewReplacer(" ", "", "min", "m").Replace(strings.ToLower(text)))
	if err != nil {
		return 0, fault.New(fault.Usage, "give a time such as 30s or 5m")
	}

	return duration, nil
}
