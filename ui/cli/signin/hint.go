package signin

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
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
	case f.Code == fault.SignInNeeded:
		return "Add --bearer or --api-key, or see `a2adesk auth login --help`."
	default:
		return ""
	}
}
