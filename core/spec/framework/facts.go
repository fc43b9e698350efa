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

// Read adds the facts in a metadata object, which may be empty. It takes one pass, since every token may have one.
func (f *Facts) Read(metadata string) {
	if metadata == "" {
		return
	}

	var code, message string
	for key, value := range gjson.Parse(metadata).ForEach {
		for i := range conventions {
			switch c := &conventions[i]; key.Str {
			case "":
			case c.author:
				f.Author = cmp.Or(value.Str, f.Author)
			case c.partial:
				f.IsPartial = value.Bool()
			case c.errorCode:
				code = value.String()
			case c.errorMessage:
				message = value.String()
			case c.usage.object:
				f.Usage = cmp.Or(c.usage.read(value), f.Usage)
			}
		}
	}

	f.Error = cmp.Or(describeError(code, message), f.Error)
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
