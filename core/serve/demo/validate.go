package demo

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// leniency says what an input may get wrong.
type leniency struct {
	// mayAskAgain is set if a wrong value is asked for again rather than rejected. It is not for data in the first
	// message.
	mayAskAgain bool
	// mayLackFields is set if the skill asks for what is missing by itself.
	mayLackFields bool
}

// requireValidInput reports whether the task's input is valid. If not, it asks for the fields that are missing
// or wrong, or rejects the task.
func requireValidInput(t *task, contract *card.Contract, lenient leniency) bool {
	problems, err := contract.Validate(t.input)
	if err != nil {
		t.reject("The input could not be checked: " + err.Error())
		return false
	}

	isMissingField := func(problem schema.Problem) bool {
		return problem.Message == schema.RequiredMessage && strings.Count(problem.Pointer, "/") <= 1
	}
	if lenient.mayLackFields {
		problems = slices.DeleteFunc(problems, isMissingField)
	}
	if len(problems) == 0 {
		return true
	}

	needed := map[string]bool{}
	var mistakes []string
	for _, problem := range problems {
		if keys := jsondoc.SplitPointer(problem.Pointer); len(keys) > 0 {
			needed[keys[0]] = true
		}

		if !isMissingField(problem) {
			mistakes = append(mistakes, problem.String())
		}
	}

	loaded, _ := contract.Schema() // It has just validated the input.
	fields := loaded.Shape().PropertySchemas(func(name string) bool { return needed[name] })

	canAsk := lenient.mayAskAgain && fields.Len() > 0
	if len(mistakes) > 0 && !canAsk {
		t.reject("The input does not match the skill's schema. " + strings.Join(mistakes, "; "))
		return false
	}

	askForFields(t, contract, fields, mistakes)
	return false
}

func askForFields(t *task, contract *card.Contract, fields *jsondoc.Value, mistakes []string) {
	var titles []string
	for _, field := range fields.Members() {
		title := cmp.Or(field.Value.Get("title").Str(), field.Key)
		titles = append(titles, strings.ToLower(title))
	}

	question := "I still need: " + strings.Join(titles, ", ") + "."
	if len(mistakes) > 0 {
		question = strings.Join(mistakes, ". ") + ". " + question
	}

	var definitions *jsondoc.Value
	if strings.Contains(fields.String(), `"$ref"`) {
		definitions = contract.Doc.Get("$defs")
	}

	t.ask(question, fields, definitions)
}
