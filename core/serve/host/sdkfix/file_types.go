package sdkfix

// The SDK's check of input modes supports no wildcards such as image/*. It also refuses text and data parts,
// which an agent can read whatever their media type.
//
// We give the SDK no input modes, and check only files, with wildcards.

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// CheckFileTypes returns an interceptor that refuses a file whose media type matches none of the input modes.
// With no modes, it accepts every file.
func CheckFileTypes(inputModes []string) a2asrv.CallInterceptor {
	return fileTypeInterceptor{inputModes: inputModes}
}

type fileTypeInterceptor struct {
	a2asrv.PassthroughCallInterceptor
	inputModes []string
}

func (i fileTypeInterceptor) Before(
	ctx context.Context,
	_ *a2asrv.CallContext,
	request *a2asrv.Request,
) (context.Context, any, error) {
	send, _ := request.Payload.(*a2a.SendMessageRequest)
	if send == nil || send.Message == nil {
		return ctx, nil, nil
	}

	for _, part := range send.Message.Parts {
		if isFile(part) && !i.accepts(part.MediaType) {
			return ctx, nil, fmt.Errorf("%w: this agent takes no %s", a2a.ErrUnsupportedContentType, part.MediaType)
		}
	}

	return ctx, nil, nil
}

func (i fileTypeInterceptor) accepts(mediaType string) bool {
	if mediaType == "" || len(i.inputModes) == 0 {
		return true
	}

	return slices.ContainsFunc(i.inputModes, func(mode string) bool {
		matches, _ := path.Match(baseMediaType(mode), baseMediaType(mediaType)) // A malformed pattern matches nothing.
		return matches
	})
}

func isFile(part *a2a.Part) bool {
	return part != nil && (part.Raw() != nil || part.URL() != "")
}

// baseMediaType returns a media type in lower case, without its parameters.
func baseMediaType(mediaType string) string {
	name, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}
