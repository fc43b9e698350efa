package framework

import (
	"cmp"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/jsondoc"
)

// Facts are what a framework says about an event.
type Facts struct {
	// Author names the agent that wrote it, which may be one of several behind the card.
	Author string
	// Error is the code and the message of an error, or whichever of them was given.
	Error string
	// IsPartial is set for a piece of a text that will be sent again, whole.
	IsPartial bool
	// Usage is that of the model call that the event came from.
	Usage Usage
}

// Usage counts a model's tokens.
type Usage struct {
	Input    int
	Output   int
	Thoughts int
	Total    int
}

// Plus returns the sum of two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		Input:    u.Input + other.Input,
		Output:   u.Output + other.Output,
		Thoughts: u.Thoughts + other.Thoughts,
		Total:    u.Total + other.Total,
	}
}

// Read adds the facts in a metadata object, which may be empty.
func (f *Facts) Read(metadata string) {
	if metadata == "" {
		return
	}

	for i := range conventions {
		c := &conventions[i]

		f.Author = cmp.Or(member(metadata, c.author).Str, f.Author)
		f.IsPartial = f.IsPartial || member(metadata, c.partial).Bool()

		code := member(metadata, c.errorCode).String()
		message := member(metadata, c.errorMessage).String()
		f.Error = cmp.Or(describeError(code, message), f.Error)

		if counts := member(metadata, c.usage.object); counts.IsObject() {
			f.Usage = c.usage.read(counts)
		}
	}
}

func describeError(code, message string) string {
	if code == "" || message == "" {
		return code + message
	}

	return message + " (" + code + ")"
}

func (k usageKeys) read(counts gjson.Result) Usage {
	var usage Usage
	for key, value := range counts.ForEach {
		count := value.Float() // Protobuf turns every count into a float.
		if !(count > 0 && count < maxCount) {
			continue
		}

		switch jsondoc.CamelCase(key.Str) {
		case k.input:
			usage.Input = int(count)
		case k.output:
			usage.Output = int(count)
		case k.thoughts:
			usage.Thoughts = int(count)
		case k.total:
			usage.Total = int(count)
		}
	}

	usage.Total = cmp.Or(usage.Total, usage.Input+usage.Output+usage.Thoughts)
	return usage
}

// maxCount keeps the sums of absurd counts from overflowing.
const maxCount = 1 << 31
