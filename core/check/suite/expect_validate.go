package suite

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/protocol"
)

func (e *Expectation) validate() *flaw {
	if e.hasEnd() && e.leavesEndOpen() {
		return flawAt("/anyOf", "it expects a state or an error both beside anyOf and in it")
	}

	for i, alternative := range e.AnyOf {
		pointer := jsondoc.Item("/anyOf", i)
		if reflect.ValueOf(alternative).IsZero() {
			return flawAt(pointer, "an item of anyOf expects nothing")
		}
		if found := alternative.validate(); found != nil {
			return found.under(pointer)
		}
	}

	return e.Outcome.validate()
}

func (o *Outcome) validate() *flaw {
	if o.State != "" && o.Error != "" {
		return flawAt("/error", "it expects both a state and an error")
	}
	if kind := o.Schema.Kind(); kind != jsondoc.Absent && kind != jsondoc.Object && kind != jsondoc.String {
		return flawAt("/schema", "schema is a JSON Schema, or the path of one")
	}

	flaws := []*flaw{
		validateState(o.State).under("/state"),
		o.Tokens.validate().under("/tokens"),
		o.InputTokens.validate().under("/inputTokens"),
		o.OutputTokens.validate().under("/outputTokens"),
	}

	for _, pointer := range o.Values.Keys() {
		flaws = append(flaws, validatePointer(pointer).under(jsondoc.Child("/values", pointer)))
	}
	for _, pointer := range slices.Sorted(maps.Keys(o.Ranges)) {
		found := cmp.Or(validatePointer(pointer), new(o.Ranges[pointer]).validate())
		flaws = append(flaws, found.under(jsondoc.Child("/ranges", pointer)))
	}

	for _, pattern := range o.Matches {
		flaws = append(flaws, validatePattern(pattern).under("/matches"))
	}
	for _, pattern := range o.NotMatches {
		flaws = append(flaws, validatePattern(pattern).under("/notMatches"))
	}
	for i, file := range o.Files {
		flaws = append(flaws, file.Bytes.validate().under(jsondoc.Item("/files", i)+"/bytes"))
	}

	return cmp.Or(flaws...)
}

func validateState(state protocol.State) *flaw {
	if state == "" || state.IsTerminal() || state.IsWaiting() || variable.IsUsedIn(string(state)) {
		return nil
	}

	const endStates = "completed, failed, rejected, canceled, input-required or auth-required"
	return flawAt("", "a task cannot end as %q; it can as %s", string(state), endStates)
}

func validatePointer(pointer string) *flaw {
	if pointer != "" && !strings.HasPrefix(pointer, "/") {
		return flawAt("", "%q is not a JSON pointer, like /hotels/0/name", pointer)
	}

	return nil
}

// validatePattern leaves any variable in it, which a regular expression reads as plain text.
func validatePattern(pattern string) *flaw {
	_, err := regexp.Compile(pattern)
	if mistake, isMistake := errors.AsType[*syntax.Error](err); isMistake {
		const format = "`%s` is not a regular expression in RE2's syntax: %s `%s`"
		return flawAt("", format, pattern, mistake.Code, mistake.Expr)
	}

	return nil
}

// validate allows a nil range, and a bound that is a variable.
func (r *Range) validate() *flaw {
	if r == nil {
		return nil
	}
	if r.Min.Value == nil && r.Max.Value == nil {
		return flawAt("", "a range has a min, a max or both")
	}

	for _, bound := range []*jsondoc.Value{r.Min.Value, r.Max.Value} {
		if bound != nil && bound.Kind() != jsondoc.Number && variable.Alone(bound.Str()) == "" {
			return flawAt("", "the bound %s is not a number", shorten(bound))
		}
	}

	low, hasLow := numberOf(r.Min.Value)
	high, hasHigh := numberOf(r.Max.Value)
	if hasLow && hasHigh && low > high {
		return flawAt("", "its min, %s, is above its max, %s", r.Min.Text(), r.Max.Text())
	}

	return nil
}

func numberOf(value *jsondoc.Value) (number float64, isNumber bool) {
	if value.Kind() != jsondoc.Number {
		return 0, false
	}

	number, _ = strconv.ParseFloat(value.Text(), 64) // One that is too large is infinite.
	return number, true
}

func validateKeep(keep map[string]string) *flaw {
	for _, name := range slices.Sorted(maps.Keys(keep)) {
		source := keep[name]

		var found *flaw
		switch {
		case !variable.IsName(name):
			found = flawAt("", "%q cannot be the name of a variable", name)
		case source == "":
			found = flawAt("", "%s needs a JSON pointer, like /booking/id, or a regular expression", name)
		case !strings.HasPrefix(source, "/"):
			found = validatePattern(source)
		}

		if found != nil {
			return found.under(jsondoc.Child("", name))
		}
	}

	return nil
}

// keysThatNeedValues would pass whatever the agent did if they were empty.
var keysThatNeedValues = []string{
	"text", "notText", "matches", "notMatches", "anyOf", "ranges", "schema", "files", "notTools",
	"tokens", "inputTokens", "outputTokens",
}

// findEmptyKey takes an expectation as it was written, because decoding loses a key that has no value.
func findEmptyKey(expect *jsondoc.Value) *flaw {
	for key, value := range expect.EachMember {
		isCollection := value.Kind() == jsondoc.Array || value.Kind() == jsondoc.Object
		isEmpty := value.Kind() == jsondoc.Null || (isCollection && value.Len() == 0)

		if isEmpty && slices.Contains(keysThatNeedValues, key) {
			return emptyKey(key)
		}
		if key == "tools" && value.Kind() == jsondoc.Null {
			return flawAt("/tools", "expect.tools is empty; write [] if no tool may be called")
		}
	}

	for i, alternative := range expect.Get("anyOf").EachItem {
		if found := findEmptyKey(alternative); found != nil {
			return found.under(jsondoc.Item("/anyOf", i))
		}
	}

	return nil
}

func emptyKey(key string) *flaw {
	return flawAt("/"+key, "expect.%s is empty, so it would test nothing", key)
}
