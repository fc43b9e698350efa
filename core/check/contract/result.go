package contract

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

const (
	// maxResultProblems is enough to act on. A list with one mistake has it in every item, which counts once.
	maxResultProblems = 5
	// maxJudgedResults bounds the work for a task that streams a great many.
	maxJudgedResults = 1000
	// maxJudgedText is how much of a text is read to tell a result from a refusal.
	maxJudgedText = 4000
)

// result is what a completed task gave.
type result struct {
	text string
	// data is the first data part, or the text if that is JSON.
	data    *jsondoc.Value
	hasFile bool

	// hasSchema is set if the skill has an output schema, and wasChecked if some of the result was held to it.
	hasSchema  bool
	wasChecked bool
	problems   []schema.Problem
	// uncheckedReason is set if the result could not be validated.
	uncheckedReason string
}

func readResult(r *run.Run) result {
	answer := r.Answer()
	text := strings.TrimSpace(answer.Text())
	got := result{text: text[:min(len(text), maxJudgedText)], hasSchema: len(r.Setup.Outputs) > 0}

	for _, part := range answer.Parts() {
		switch {
		case part.Kind == protocol.FilePart || part.Kind == protocol.LinkPart:
			got.hasFile = true
		case got.data == nil:
			if data, _ := jsondoc.Parse(part.Content); part.Kind == protocol.DataPart || data.Kind() >= jsondoc.Array {
				got.data = data
			}
		}
	}

	for _, each := range firstN(answer.Results, maxJudgedResults) {
		verdict := r.CheckResult(each)
		got.wasChecked = got.wasChecked || verdict.Checked
		for _, problem := range verdict.Problems {
			got.addProblem(problem)
		}
	}

	return got
}

func (r *result) addProblem(problem schema.Problem) {
	if strings.Contains(problem.Message, schema.UncheckedProblem(errors.New("")).Message) {
		r.uncheckedReason = problem.Message
		return
	}

	isSame := func(other schema.Problem) bool { return faultOf(other) == faultOf(problem) }
	if len(r.problems) < maxResultProblems && !slices.ContainsFunc(r.problems, isSame) {
		r.problems = append(r.problems, problem)
	}
}

var itemIndex = regexp.MustCompile(`/\d+\b`)

// faultOf identifies a problem, in whichever item of a list it is.
func faultOf(problem schema.Problem) string {
	return itemIndex.ReplaceAllString(problem.Pointer, "/*") + " " + problem.Message
}

func (r result) isOnlyText() bool { return r.data == nil && !r.hasFile && r.text != "" }

// lacksData reports whether the output schema promises data, and there is none.
func (r result) lacksData() bool { return r.hasSchema && !r.wasChecked }

func (r result) asks() bool { return r.isOnlyText() && strings.ContainsAny(r.text, "?？؟") }

// refusalWords match an apology or a complaint, as a language model gives in place of an error.
var refusalWords = regexp.MustCompile(`(?i)\b(?:sorry|unfortunately|apologi[sz]e|please|unable|cannot|I need|` +
	`(?:ca|could|do|does)(?:n['’]t| not)|invalid|not (?:a )?valid|` +
	`not allowed|must|missing|required|error|traceback)\b`)

var failureWords = []string{"error", "failed", "failure", "invalid", "rejected"}

// turnsDown reports whether the result says, in words or in data, that the work was not done.
func (r result) turnsDown() bool {
	if r.data == nil {
		return r.asks() || r.isOnlyText() && refusalWords.MatchString(r.text)
	}

	for key, value := range r.data.EachMember {
		switch strings.ToLower(key) {
		case "error", "errors":
			if value.IsTrue() || value.Str() != "" || value.Len() > 0 {
				return true
			}
		case "ok", "success", "valid":
			if value.IsFalse() {
				return true
			}
		case "status":
			if slices.Contains(failureWords, strings.ToLower(value.Str())) {
				return true
			}
		}
	}

	return false
}

var (
	nonWords   = regexp.MustCompile(`\pL*\d[\pL\d-]*|\PL`)
	memberName = regexp.MustCompile(`"[^"]*":`)
)

// wording returns the words of a text apart from its numbers, its ids and what it quotes of the input.
func (r result) wording(input *jsondoc.Value) string {
	quoted := strings.Fields(nonWords.ReplaceAllString(memberName.ReplaceAllString(input.String(), ""), " "))
	words := strings.Fields(nonWords.ReplaceAllString(r.text, " "))

	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(quoted, word) }), " ")
}

// usualResults describes what valid inputs gave, so that the answer to an invalid one can be compared with it.
type usualResults struct {
	hasData  bool
	keys     map[string]bool
	wordings map[string]bool
}

func newUsualResults() *usualResults {
	return &usualResults{keys: map[string]bool{}, wordings: map[string]bool{}}
}

func (u *usualResults) add(input *jsondoc.Value, got result) {
	if got.isOnlyText() {
		u.wordings[got.wording(input)] = true
		return
	}

	u.hasData = u.hasData || got.data != nil || got.hasFile
	if !got.turnsDown() {
		for key := range got.data.EachMember {
			u.keys[key] = true
		}
	}
}

// reading is what a completed task shows about an invalid input.
type reading int

const (
	unclear reading = iota
	tookIt
	turnedItDown
)

// read tells a result from a polite refusal, since both may come in a completed task.
func (u *usualResults) read(input *jsondoc.Value, got result) reading {
	if !got.isOnlyText() {
		isUsualKey := func(key string) bool { return u.keys[key] }
		isUnlikeUsual := got.data.Len() > 0 && len(u.keys) > 0 && !slices.ContainsFunc(got.data.Keys(), isUsualKey)

		switch {
		case got.turnsDown():
			return turnedItDown
		case isUnlikeUsual && (!got.wasChecked || len(got.problems) > 0):
			return unclear
		default:
			return tookIt
		}
	}

	isUsual := u.wordings[got.wording(input)]
	switch {
	case u.hasData:
		return turnedItDown
	case isUsual && got.turnsDown():
		return unclear
	case isUsual:
		return tookIt
	case got.turnsDown():
		return turnedItDown
	default:
		return unclear
	}
}
