package suite

import (
	"slices"
	"sync"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// Schema describes the keys of a suite's YAML, for the window's editor to suggest.
var Schema = sync.OnceValue(func() *schema.Schema {
	loaded, _ := schema.Load(describeKeys()) // A generated schema always loads.
	return loaded
})

// PublishedSchema returns the JSON Schema with which any editor can validate a suite.
func PublishedSchema() *jsondoc.Value { return yamldoc.Publish("An A2A Desk suite", describeKeys()) }

func describeKeys() *jsondoc.Value {
	endStates := slices.DeleteFunc(slices.Clone(protocol.States), func(state protocol.State) bool {
		return !state.IsTerminal() && !state.IsWaiting()
	})

	return meanings.Describe(yamldoc.SchemaOf[Suite](yamldoc.Choices{
		"state":    yamldoc.Texts(endStates),
		"delivery": yamldoc.Texts(allowedDeliveries),
	}))
}

var meanings = yamldoc.Meanings{
	"/name":       "The suite's name.",
	"description": "What it is for.",
	"agent":       "Where the cases go: @NAME, a host, a URL, demo:NAME, or the path of a card file.",
	"cases":       "The saved requests and tests, which run in order.",

	"name":     "The case's name, by which --case picks it.",
	"each":     "The path of a CSV file. The case runs for each row, with the columns as variables.",
	"repeat":   "How many times the case, or each row, runs.",
	"passRate": "The share of the repeats that must pass or, without repeat, of the rows, such as 0.9 or 90%.",
	"turns":    "The messages of one conversation, each with its own expectations.",

	"newContext":    "Starts another conversation with this turn.",
	"skill":         "The id or the name of the skill to ask for.",
	"outputModes":   "The media types that the answer may have.",
	"historyLength": "How many of the task's messages the agent is to return.",
	"constraints":   "The constraints of a request to a site agent.",
	"delivery":      "How the answer arrives.",
	"answers":       "The replies to the task's questions, in order.",
	"expect":        "How the turn must end. Without a state or an error, it must complete.",
	"keep":          "Variables for later turns, each from a JSON pointer or a regular expression.",

	"text":            "The text to send.",
	"data":            "The data to send. It is not validated, so it can be invalid on purpose.",
	"mediaType":       "The media type of the data or the part.",
	"urls":            "Links to send.",
	"files":           "The paths of files to send, from this file's folder.",
	"parts":           "Further parts, each with one of text, data, url and file.",
	"url":             "A link to send.",
	"file":            "The path of a file to send, from this file's folder.",
	"approve":         "Approves or rejects the tool calls that the task asks about.",
	"metadata":        "The metadata of the message or the part.",
	"requestMetadata": "The request's metadata. An answer that has none carries that of the message before it.",
	"partMetadata":    "The metadata of the text, the data and each of the urls.",
	"extensions":      "The URIs of the extensions to activate.",
	"references":      "The ids of related tasks.",

	"partMetadata/text": "The text's metadata.",
	"partMetadata/data": "The data's metadata.",
	"partMetadata/urls": "The metadata of each of the urls, in order.",

	"state":        "The state that the task must end in.",
	"error":        "The name or the number of the protocol error that the message must be refused with.",
	"values":       "The values that the result's data must have, by JSON pointer.",
	"ranges":       "The bounds of numbers in the result's data, by JSON pointer.",
	"expect/text":  textMeaning,
	"anyOf/text":   textMeaning,
	"notText":      "Texts that the answer must not contain, ignoring case and spacing.",
	"matches":      "Regular expressions that the answer must match.",
	"notMatches":   "Regular expressions that the answer must not match.",
	"schema":       "A JSON Schema that the result's last data must match, or the path of one.",
	"outputSchema": "The result must match the skill's output schema.",
	"expect/files": filesMeaning,
	"anyOf/files":  filesMeaning,
	"tools":        "The tools that must be called in this turn. With [], none may be.",
	"notTools":     "The tools that must not be called in this turn.",
	"tokens":       "The bounds of the tokens that this turn uses.",
	"inputTokens":  "The bounds of the tokens that the model reads in this turn.",
	"outputTokens": "The bounds of the tokens that the model writes in this turn.",
	"anyOf":        "Alternatives, of which at least one must hold. Each is a text, or has the keys of expect.",
	"within":       "The longest that the turn may take, such as 5s.",

	"min":             "The lowest number that is allowed.",
	"max":             "The highest number that is allowed.",
	"files/name":      "The file's name, in which * stands for any text.",
	"files/mediaType": "The file's media type, in which * stands for any text.",
	"bytes":           "The bounds of the file's size.",
	"sameAs":          "The path of a file with the same content.",
	"tools/name":      "The tool's name.",
	"arguments":       "Arguments that the call must have, among any others.",

	"composer":        "What the window's composer held beside the message. None of it is sent.",
	"mode":            "The editor that was in use.",
	"composer/text":   "The text of the editor that was not in use.",
	"composer/data":   "The JSON of the editor that was not in use.",
	"fields":          "What was typed in a form's fields, by their pointers.",
	"unfinished":      "What was typed and could not be understood. A case that has it is not sent.",
	"unfinished/data": "The data as it was typed.",
	"kind":            "text, data, url or file.",
	"value":           "The part as it was typed.",
}

const (
	textMeaning  = "Texts that the answer must contain, ignoring case and spacing."
	filesMeaning = "Files, or links to them, that the result must have."
)
