package cli

import (
	"errors"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
)

// withMismatchHint names the flags that settle which agent is meant, for a command that has --endpoint.
func withMismatchHint(err error) error {
	mismatch, isMismatch := errors.AsType[*client.Mismatch](err)
	if !isMismatch {
		return err
	}

	quote := func(address string) string { return human.ShellQuote(secret.Mask(nil).URL(address)) }
	return mismatch.Fault().WithHint(
		"Nothing was sent. To call the address that you gave, add --endpoint " + quote(mismatch.Address) +
			" or, to call the card's agent, use -a " + quote(mismatch.CardURL))
}

// withVersionHint names the flag that tries another version, if a wrong one in the card would explain an error.
func withVersionHint(err error, target client.Target) error {
	failure := fault.From(err)
	if failure == nil || target.OtherVersion(failure) == "" {
		return err
	}

	hint := "The agent may not speak A2A " + target.Version + ". To try another version, add --a2a-version " +
		target.OtherVersion(failure)
	if failure.Code == fault.BadReply { // The endpoint may just as well be wrong.
		hint = failure.Hint + " " + hint
	}

	return new(*failure).WithHint(hint)
}

// finishRun prints how a run ended. An agent that has shown its task speaks the run's version.
func finishRun(printer *output.RunPrinter, r *run.Run) error {
	err := printer.Finish(r)
	if r.Snapshot().Status.State != "" {
		return err
	}

	return withVersionHint(err, r.Target())
}

// extensionsHint names the required extensions that a message does not ask for, or is empty if there are none.
func extensionsHint(agent workbench.Agent, asked []string) string {
	missing := agent.Card.MissingExtensions(asked)
	if len(missing) == 0 {
		return ""
	}

	var flags []string
	for _, uri := range missing {
		flags = append(flags, "--extension "+human.ShellQuote(uri))
	}

	return "The card requires " + human.Count(len(missing), "extension") + " that the message does not ask for. Add " +
		strings.Join(flags, " ")
}

// withMessageHint names the flag that would get a message past the error that ended its run.
func withMessageHint(err error, extensionsHint string) error {
	failure := fault.From(err)

	switch {
	case failure == nil:
		return nil
	case failure.Code == protocol.ExtensionRequired && extensionsHint != "":
		return new(*failure).WithHint(extensionsHint)
	case failure.Code == protocol.FileBytesUnknown:
		return new(*failure).WithHint("Nothing was sent. Add --file-bytes base64 or raw, or use another interface.")
	default:
		return err
	}
}
