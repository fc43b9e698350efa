package yamldoc

import "fmt"

// Error says where YAML goes wrong.
type Error struct {
	// Line and Column count from 1. Column is 0 if only the line is known.
	Line   int
	Column int
	Reason string

	// location is how the message names the place.
	location string
}

func (e *Error) Error() string { return e.location + e.Reason }

// ErrorAt returns an *Error about the value at a pointer.
func ErrorAt(source, pointer, reason string) error {
	return errorOn(max(LineOf(source, pointer), 1), reason)
}

// errorOn returns an error whose reason follows the line's number and a colon.
func errorOn(line int, reason string) error {
	return &Error{Line: line, Reason: reason, location: fmt.Sprintf("line %d: ", line)}
}

// errorAbout returns an error whose reason is a sentence with the line as its subject.
func errorAbout(line int, format string, args ...any) error {
	return &Error{Line: line, Reason: fmt.Sprintf(format, args...), location: fmt.Sprintf("line %d ", line)}
}

func errorAt(line, column int, reason string) error {
	location := fmt.Sprintf("line %d, column %d: ", line, column)
	return &Error{Line: line, Column: column, Reason: reason, location: location}
}
