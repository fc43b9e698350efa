package loads

import (
	"cmp"
	"strconv"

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
	users, usersErr := kit.ReadPositive(f.users, "Users", typed.ParseCount)
	rate, rateErr := kit.ReadPositive(f.rate, "Tasks a second", parseRate)
	duration, durationErr := kit.ReadPositive(f.duration, "Duration", typed.ParseDuration)
	count, countErr := kit.ReadPositive(f.count, "Tasks in all", typed.ParseCount)
	timeout, timeoutErr := kit.ReadPositive(f.timeout, "Timeout of a task", typed.ParseDuration)

	if err := cmp.Or(usersErr, rateErr, durationErr, countErr, timeoutErr); err != nil {
		return load.Plan{}, err
	}

	return load.Plan{Users: users, Rate: rate, Duration: duration, Count: count, TaskTimeout: timeout}.Complete()
}

func parseRate(text string) (float64, error) {
	digits, err := typed.NormalizeNumber(text, false)
	if err != nil {
		return 0, err
	}

	return strconv.ParseFloat(digits, 64)
}
