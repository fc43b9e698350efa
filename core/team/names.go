package team

import (
	"fmt"
	"regexp"
	"strings"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// normalize gives the same result for check_in, checkIn and "Check in".
func normalize(name string) string {
	return strings.ToLower(separators.Replace(name))
}

// nameSet holds the names that are in use, normalized, each with the last number that addUnique put after it.
type nameSet map[string]int

func (s nameSet) has(name string) bool { return s[normalize(name)] > 0 }

func (s nameSet) add(name string) {
	key := normalize(name)
	s[key] = max(s[key], 1)
}

// addUnique adds a name to the set and returns it. If it is in use, it first gets a separator and a number.
func (s nameSet) addUnique(name, separator string) string {
	key := normalize(name)

	candidate := name
	for s.has(candidate) {
		s[key]++
		candidate = fmt.Sprint(name, separator, s[key])
	}

	s.add(candidate)
	return candidate
}

// nonIDChars matches what a step's id may not contain, and also hyphens, which it may.
var nonIDChars = regexp.MustCompile(`[^\p{L}\p{N}_.]+`)

func isValidID(id string) bool {
	return !nonIDChars.MatchString(strings.ReplaceAll(id, "-", ""))
}

// AssignStepIDs gives an id to each step that has none.
func AssignStepIDs(steps []Step) {
	ids := nameSet{}
	for _, step := range steps {
		ids.add(step.ID)
	}

	for i := range steps {
		if steps[i].ID == "" {
			steps[i].ID = ids.addUnique(defaultID(steps[i].Agent), "-")
		}
	}
}

// defaultID makes a step's id from the name of its member, which is empty for a question to the user.
func defaultID(member string) string {
	id := nonIDChars.ReplaceAllString(strings.ToLower(member), "-")
	id = strings.Trim(id, "-")
	if id == "" {
		return "person"
	}
	return id
}
