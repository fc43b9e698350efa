package demo

import (
	"encoding/json"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/google/uuid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host"
)

// The words of Google's Agent Development Kit (ADK).
const (
	adkType             = "adk_type"
	adkLongRunning      = "adk_is_long_running"
	adkFunctionCall     = "function_call"
	adkFunctionResponse = "function_response"
	adkConfirmationTool = "adk_request_confirmation"
)

// functionCall is a model's request to run a tool.
type functionCall struct {
	ID   string          `json:"id"`
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
}

type functionResponse struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Response json.RawMessage `json:"response"`
}

// confirmationArgs are the arguments of a call to adkConfirmationTool.
type confirmationArgs struct {
	Original     functionCall     `json:"originalFunctionCall"`
	Confirmation toolConfirmation `json:"toolConfirmation"`
}

type toolConfirmation struct {
	Hint      string `json:"hint,omitempty"`
	Confirmed bool   `json:"confirmed"`
}

// toolError is the response of a tool that did not do its work.
type toolError struct {
	Error string `json:"error"`
}

func toJSON[T any](value T) json.RawMessage {
	encoded, _ := kv.Marshal(value) // The values are plain structs, or were decoded from JSON.
	return encoded
}

func newFunctionCall[T any](name string, args T) functionCall {
	return functionCall{ID: "adk-" + uuid.NewString(), Name: name, Args: toJSON(args)}
}

func newFunctionPart[T functionCall | functionResponse](kind string, function T) *a2a.Part {
	part := host.NewDataPart(jsondoc.MustParse(string(toJSON(function))))
	part.Metadata = map[string]any{adkType: kind}
	return part
}

func (c functionCall) part() *a2a.Part {
	return newFunctionPart(adkFunctionCall, c)
}

// longRunningPart marks the call as one that the user answers.
func (c functionCall) longRunningPart() *a2a.Part {
	part := c.part()
	part.Metadata[adkLongRunning] = true
	return part
}

// readFunctions returns a message's function calls or function responses.
func readFunctions[T functionCall | functionResponse](message *a2a.Message, kind string) []T {
	var functions []T
	for _, part := range message.Parts {
		if part.Metadata[adkType] != kind {
			continue
		}

		var function T
		if err := json.Unmarshal(toJSON(part.Data()), &function); err == nil {
			functions = append(functions, function)
		}
	}

	return functions
}

// responseIn returns a message's response to the call, or nil.
func (c functionCall) responseIn(message *a2a.Message) *jsondoc.Value {
	for _, function := range readFunctions[functionResponse](message, adkFunctionResponse) {
		if function.ID == c.ID && function.Name == c.Name {
			response, _ := jsondoc.Parse(string(function.Response)) // It is nil if there is none.
			return response
		}
	}

	return nil
}
