package llm

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
)

// ask returns the model's next message. The key is hidden wherever the endpoint echoes it.
func (p Planner) ask(ctx context.Context, c *client.Client, messages []openai.ChatCompletionMessageParamUnion) (string, error) {
	address, _ := client.ParseURL(p.URL)
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions")
	key := strings.TrimSpace(p.Key)
	hide := secret.Mask(nil).With(key)
	options := []option.RequestOption{
		option.WithBaseURL(address.String()), option.WithHTTPClient(c.HTTP), option.WithMaxRetries(0), option.WithMiddleware(refusals(hide)),
	}
	if key != "" {
		options = append(options, option.WithAPIKey(key))
	}

	service := openai.NewChatCompletionService(options...) // The library's client would add keys from the environment.
	completion, err := service.New(ctx, openai.ChatCompletionNewParams{Model: strings.TrimSpace(p.Model), Messages: messages})
	if why, known := errors.AsType[*fault.Fault](err); known {
		return "", fault.New(why.Code, "The planner could not be asked: %s", hide.Text(why.Message)).WithHint(why.Hint)
	} else if ctx.Err() != nil {
		return "", context.Cause(ctx)
	} else if err != nil || completion == nil || len(completion.Choices) == 0 {
		return "", fault.New(fault.BadReply, "The answer from %s is not a chat completion", address.Host).WithHint(urlHint)
	}

	return hide.Text(completion.Choices[0].Message.Content), nil
}

// refusals makes a fault of an error page. The library reads only those in OpenAI's own shape.
func refusals(hide secret.Mask) option.Middleware {
	return func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		response, err := next(request)
		if err != nil || response.StatusCode < http.StatusBadRequest {
			return response, err
		}
		defer response.Body.Close()

		body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // The status says enough without it.
		page, _ := jsondoc.ParseFile(body)
		words := cmp.Or(page.At("/error/message").Str(), page.Get("error").Str(), string(body))
		why := fault.New(fault.BadReply, "%s answered %d: %s", request.URL.Host, response.StatusCode, human.Line(hide.Text(words), 300))
		if response.StatusCode == http.StatusUnauthorized {
			why.Code = fault.SignInNeeded
			why.Hint = "Give its key in the planner's settings, or in " + KeyVariable + "."
		}

		return nil, why
	}
}
