package host

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/spec/card"
)

// admitting passes on only the calls that are within what an agent's card declares, which the SDK leaves to its user.
func admitting(declared *card.Card, handler a2asrv.RequestHandler, own []a2asrv.CallInterceptor) (a2asrv.RequestHandler, error) {
	capabilities := a2a.AgentCapabilities{Streaming: declared.Streaming, PushNotifications: declared.Push, ExtendedAgentCard: declared.Extended}
	for _, extension := range declared.Extensions {
		capabilities.Extensions = append(capabilities.Extensions, a2a.AgentExtension{URI: extension.URI, Required: extension.Required})
	}

	enforcer, err := a2asrv.NewAgentCardEnforcer(&a2a.AgentCard{Capabilities: capabilities})
	files := fileCheck{modes: slices.Clone(declared.InputModes)}
	for _, skill := range declared.Skills {
		files.modes = append(files.modes, skill.InputModes...)
	}

	return &a2asrv.InterceptedHandler{Handler: handler, Interceptors: append([]a2asrv.CallInterceptor{enforcer, files}, own...), Logger: quiet}, err
}

// fileCheck refuses files of a type that is not among the input modes. The SDK's own check knows no
// wildcards, and would refuse text and data, which can be read however they are labelled.
type fileCheck struct {
	a2asrv.PassthroughCallInterceptor
	modes []string
}

func (c fileCheck) Before(ctx context.Context, _ *a2asrv.CallContext, request *a2asrv.Request) (context.Context, any, error) {
	send, isSend := request.Payload.(*a2a.SendMessageRequest)
	if !isSend || send == nil || send.Message == nil {
		return ctx, nil, nil
	}

	for _, part := range send.Message.Parts {
		if part != nil && (part.Raw() != nil || part.URL() != "") && !c.takes(part.MediaType) {
			return ctx, nil, fmt.Errorf("%w: this agent takes no %s", a2a.ErrUnsupportedContentType, part.MediaType)
		}
	}

	return ctx, nil, nil
}

func (c fileCheck) takes(mediaType string) bool {
	return mediaType == "" || len(c.modes) == 0 || slices.ContainsFunc(c.modes, func(mode string) bool {
		matches, _ := path.Match(essence(mode), essence(mediaType)) // A mode that is no pattern matches nothing.
		return matches
	})
}

// essence is a media type without its parameters.
func essence(mediaType string) string {
	name, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}
