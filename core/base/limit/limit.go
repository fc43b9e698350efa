// Package limit states how much input A2A Desk accepts.
package limit

import (
	"fmt"
	"io"
	"os"
	"time"

	"a2adesk/core/base/fault"
)

// Size is a named bound on a number of bytes.
type Size struct {
	What  string
	Bytes int
}

// The size limits.
var (
	Document   = Size{"a card, schema or catalog", 8 << 20}
	Frame      = Size{"one frame or reply", 64 << 20}
	Attachment = Size{"an attachment", 32 << 20}
	Token      = Size{"what a token's command prints", 1 << 20}
	YAML       = Size{"a team or a suite", 1 << 20}
	Variables  = Size{"all that variables add to one request", 8 << 20}
	Table      = Size{"the rows of a case", 8 << 20}
)

// The other limits.
const (
	Depth             = 256
	Redirects         = 5
	ValidationTimeout = 2 * time.Second
	ImagePixels       = 50_000_000
	ConnectTimeout    = 30 * time.Second
	// ValuesPerValidation is how many values earn a validation another ValidationTimeout.
	ValuesPerValidation = 250_000
	// Subschemas is limited because the validator's compile time grows with the square of their number.
	Subschemas = 20_000
	Members    = 1000
	Steps      = 1000
	Cases      = 1000
	Rows       = 10_000
	Repeats    = 1000
	// FinishedTasks and FinishedTaskBytes bound what each served agent keeps of the tasks that have ended.
	FinishedTasks     = 10_000
	FinishedTaskBytes = 128 << 20
)

// The sizes, in bytes, from which something large is handled in another way.
const (
	// KeptBuffer is the largest buffer that is kept for the next frame.
	KeptBuffer = 1 << 20
	// FormattedData is the largest data part that a team's answer shows as tables, or that a comparison indents.
	FormattedData = 512 << 10
)

// Error reports input that is past a size limit.
type Error struct{ Size }

func (e *Error) Error() string {
	return fmt.Sprintf("larger than the limit of %d MiB for %s", e.Bytes>>20, e.What)
}

// Check refuses a length that is past the limit.
func (s Size) Check(length int) error {
	if length > s.Bytes {
		return &Error{Size: s}
	}
	return nil
}

// ReadAll reads r to its end, giving up as soon as the limit is passed.
func (s Size) ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(s.Bytes)+1))
	if err != nil {
		return data, err
	}
	return data, s.Check(len(data))
}

// ReadFile reads a file, giving up as soon as the limit is passed.
func (s Size) ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	return s.ReadAll(file)
}

// CheckTeam refuses a team with too many members, or a plan with too many steps.
func CheckTeam(members, steps int) error {
	if members > Members || steps > Steps {
		const format = "A team has at most %d members and a plan %d steps; this has %d and %d"
		return fault.New(fault.Usage, format, Members, Steps, members, steps)
	}
	return nil
}
