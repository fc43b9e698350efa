package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
)

const (
	completionsPath = "/chat/completions"
	// maxErrorBytes is how much of an error response is read.
	maxErrorBytes = 64 << 10
)

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatRequest struct {
	Model    string        `json:"model"`
	Messages []chatMessage `json:"messages"`
}

type chatResponse struct {
	Choices []struct {
		Message chatMessage `json:"message"`
	} `json:"choices"`
}

// endpoint is the chat completions resource of an OpenAI-compatible API.
type endpoint struct {
	client *client.Client
	url    *url.URL
	model  string
	key    string
	mask   secret.Mask
}

// newEndpoint requires settings that have passed Check. Their URL may already end in /chat/completions,
// and any query in it is kept.
func newEndpoint(c *client.Client, settings Planner) endpoint {
	address, _ := client.ParseURL(settings.URL)
	basePath := strings.TrimSuffix(strings.TrimRight(address.Path, "/"), completionsPath)
	address.Path = basePath + completionsPath

	key := strings.TrimSpace(settings.Key)

	return endpoint{
		client: c,
		url:    address,
		model:  strings.TrimSpace(settings.Model),
		key:    key,
		mask:   secret.Mask(nil).With(key),
	}
}

// ask returns the model's next message. The key is masked wherever the endpoint echoes it.
func (e endpoint) ask(ctx context.Context, messages []chatMessage) (string, error) {
	body, _ := json.Marshal(chatRequest{Model: e.model, Messages: messages}) // Strings always encode.

	var completion chatResponse
	err := e.client.WithRetries(ctx, func() (err error) {
		completion, err = e.post(ctx, body)
		return err
	})

	switch {
	case err == nil && len(completion.Choices) > 0:
		return e.mask.Text(completion.Choices[0].Message.Content), nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		cause := fault.From(err)
		message := e.mask.Text(cause.Message)
		return "", fault.New(cause.Code, "The planner could not be asked: %s", message).WithHint(cause.Hint)
	}

	return "", fault.New(fault.BadReply, "The answer from %s is not a chat completion", e.url.Host).WithHint(urlHint)
}

// post makes one request. If the response is not a chat completion, the result has no choices.
func (e endpoint) post(ctx context.Context, body []byte) (chatResponse, error) {
	ctx = transport.OnRedirect(ctx, e.dropKeyAcrossOrigins)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return chatResponse{}, err
	}

	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}

	response, err := e.client.HTTP.Do(request)
	if err != nil {
		return chatResponse{}, err
	}
	defer response.Body.Close()

	if response.StatusCode >= http.StatusBadRequest {
		return chatResponse{}, e.statusFault(response)
	}

	data, err := limit.Frame.ReadAll(response.Body)
	if _, tooLarge := errors.AsType[*limit.Error](err); tooLarge {
		return chatResponse{}, transport.Explain(e.url, err)
	}

	var completion chatResponse
	if err == nil && isJSON(response) && json.Unmarshal(data, &completion) == nil {
		return completion, nil
	}

	return chatResponse{}, nil
}

// dropKeyAcrossOrigins is stricter than net/http, which forwards the key to a subdomain or to another port.
func (e endpoint) dropKeyAcrossOrigins(next *http.Request) error {
	if origin.Of(next.URL) != origin.Of(e.url) {
		next.Header.Del("Authorization")
	}
	return nil
}

// statusFault describes an error response, whether or not its body has OpenAI's shape.
func (e endpoint) statusFault(response *http.Response) *fault.Fault {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // The status says enough without it.
	doc, _ := jsondoc.ParseFile(body)
	message := cmp.Or(doc.At("/error/message").Str(), doc.Get("error").Str(), string(body))
	message = human.Line(e.mask.Text(message), 300)

	failure := fault.New(fault.BadReply, "%s answered %d: %s", e.url.Host, response.StatusCode, message)
	failure.WireCode = response.StatusCode
	failure.RetryAfter = transport.RetryAfter(response.Header)
	if response.StatusCode == http.StatusUnauthorized {
		failure.Code = fault.SignInNeeded
		failure.Hint = "Give its key in the planner's settings, or in " + KeyEnvVar + "."
	}

	return failure
}

func isJSON(response *http.Response) bool {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return strings.Contains(mediaType, "application/json") || strings.HasSuffix(mediaType, "+json")
}
