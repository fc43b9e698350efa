package mcp

import (
	"errors"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/workspace"
)

// explain returns a masked copy of a fault, which may be nil, with what an assistant can do about it.
func explain(original *fault.Fault) *fault.Fault {
	if original == nil {
		return nil
	}

	failure := *fault.From(secret.Mask(nil).Error(original))
	ownHint := strings.Replace(failure.Hint, "Add --env ", `Set "environment" to `, 1)
	failure.Hint = strings.TrimSpace(ownHint + " " + hintFor(original))

	return &failure
}

func hintFor(failure *fault.Fault) string {
	if missing, isMissing := errors.AsType[*workspace.MissingSecret](failure); isMissing {
		return "Ask the user to run `" + missing.Command() + "`."
	}
	if refused, isRefused := errors.AsType[*workspace.NotApproved](failure); isRefused {
		return "Only the user may agree to that. If they want to, they can run `" + refused.Command(failure.Origin) + "`."
	}

	switch {
	case failure.Code == fault.OriginNotAllowed:
		return "Only the user may agree to that, in the window or with `a2adesk auth login --allow-origin`."
	case failure.Origin != "": // The origin's certificate is not trusted.
		return "The user can trust it in the window, or with `a2adesk auth login --ca-cert`."
	case failure.NeedsSignIn():
		return "Ask the user to sign in to this agent, in the window or with `a2adesk auth login`."
	case failure.Code == protocol.TaskNotFound:
		return "If the agent has been restarted, it may have lost its tasks. Start again with send."
	case failure.Code == protocol.ExtensionRequired:
		return `Give its URI in "extensions".`
	case failure.Code == client.OtherAgent:
		return "If the card is the right one, correct the URL of its interface."
	default:
		return ""
	}
}

// withRequestHint names the argument that would get a refused request sent.
func withRequestHint(err error) error {
	refusal := fault.From(err)

	if invalid, isInvalid := errors.AsType[*request.InvalidData](err); isInvalid && !invalid.HasMask {
		return refusal.WithHint(`Nothing was sent. Correct "data", or set "skipValidation" to send it anyway.`)
	}

	switch masked, isMasked := errors.AsType[*request.MaskedMetadata](err); {
	case isMasked && masked.OfMessage:
		return refusal.WithHint(`Nothing was sent. Give "metadata" again.`).WithDetails(masked.Metadata)
	case isMasked:
		return refusal.WithHint(`Nothing was sent. Give "requestMetadata" again.`).WithDetails(masked.Metadata)
	default:
		return err
	}
}
