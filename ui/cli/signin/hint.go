package signin

import (
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/transport"
)

// Hint names the sign-in flags that would resolve a fault. It is "" if there are none.
func Hint(f *fault.Fault) string {
	switch {
	case f.Code == fault.OriginNotAllowed:
		return "To agree, add --allow-origin " + human.ShellQuote(f.Origin)
	case f.Origin != "": // The origin's certificate is not trusted.
		return "Add --ca-cert FILE, or --insecure to skip the check."
	case transport.MayWantCertificate(f):
		return "Give one with --cert FILE and --key FILE."
	case errors.Is(f, auth.ErrNeedsAWSKeys):
		return "--aws takes the keys from the environment, and --aws-command from a command."
	case f.Code == fault.SignInNeeded:
		return "Add --bearer or --api-key, or see `a2adesk auth login --help`."
	default:
		return ""
	}
}
