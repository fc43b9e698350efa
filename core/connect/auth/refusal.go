package auth

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// maxClockSkew is how far from its own time AWS accepts a signature's.
const maxClockSkew = 5 * time.Minute

// Refusal is an agent's demand to sign in, with the masked response that made it.
type Refusal struct {
	Demand *fault.Fault
	Header http.Header
	Body   string
}

// says reports whether the response has any of some lower-case phrases.
func (r Refusal) says(phrases ...string) bool {
	text := strings.ToLower(r.Header.Get("X-Amzn-Errortype") + r.Body + strings.Join(r.Demand.Details, " "))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (r Refusal) hasExpiredKeys() bool {
	return r.says("expiredtoken", "token included in the request is expired")
}

func (r Refusal) hasUnknownKeys() bool {
	return r.says("unrecognizedclient", "invalidclienttokenid", "token included in the request is invalid")
}

// wantsAWSSignature reports whether AWS itself has refused a request for having no signature.
// If it wants a token instead, it answers 401.
func (r Refusal) wantsAWSSignature() bool {
	isForbidden := r.Demand.WireCode == http.StatusForbidden
	return isForbidden && r.says("missing authentication token", "missingauthenticationtoken")
}

// MayRenew reports whether new credentials could resolve a refusal, which means that the agent has not acted.
func (s *Signer) MayRenew(r Refusal) bool {
	if r.Demand.WireCode == http.StatusUnauthorized || r.Demand.WireCode == protocol.UnauthenticatedCode {
		return true
	}

	settings, _ := s.awsCredential()
	return settings != nil && (r.hasExpiredKeys() || r.hasUnknownKeys()) // AWS says so with a 403.
}

// Explain turns a refusal into a fault that names the real cause.
func (s *Signer) Explain(r Refusal) *fault.Fault {
	explained := *r.Demand
	settings, _ := s.awsCredential()

	switch {
	case s.Withheld != nil:
		explained = *s.Withheld
		explained.Details = slices.Concat(explained.Details, []string{r.Demand.Message})
	case settings != nil:
		explained = r.explainAWS()
	case s.profile.SignedIn():
		explained.Code = fault.SignInFailed
		explained.Hint = "The agent did not accept your credentials, or they do not allow this."
	case r.wantsAWSSignature():
		explained.Hint = "The agent wants you to sign in, probably with " + awsTitle + "."
		explained.Cause = ErrNeedsAWSKeys
	default:
		explained.Hint = "The agent wants you to sign in."
	}

	return &explained
}

// explainAWS explains the refusal of a signed request.
func (r Refusal) explainAWS() fault.Fault {
	explained := *r.Demand
	explained.Code = fault.SignInFailed

	// AWS may go on to quote the whole request, which says nothing to the user.
	doc, _ := jsondoc.Parse(r.Body)
	for _, pointer := range []string{"/message", "/Message", "/error/message"} {
		if reason, _, _ := strings.Cut(doc.At(pointer).Str(), "\n"); reason != "" {
			explained.Details = []string{human.Line(reason, 1000)}
		}
	}

	var cause string
	switch {
	case r.hasExpiredKeys():
		cause = "The AWS keys have expired"
		explained.Hint = "Get new ones, as with `aws sso login`. Keys that come from a command are renewed for you."
	case r.hasUnknownKeys():
		cause = "AWS does not know these keys"
		explained.Hint = "Check the access key's id and the session token, and that the account can use this region."
	case r.says("signature expired", "signature not yet current", "requesttimetooskewed", "requestexpired"):
		cause = "This machine's clock is " + r.describeSkew()
		explained.Hint = "Set the clock. AWS accepts a signature only within 5 minutes of its own time."
	case r.says("should be scoped to"):
		cause = "The request was signed for the wrong AWS region or service"
		explained.Hint = "Give the right one when you sign in."
	case r.says("signature we calculated does not match", "signaturedoesnotmatch"):
		cause = "AWS computed another signature"
		explained.Hint = "Check the secret access key. A proxy that changes the host or the path also causes this."
	default:
		explained.Hint = "Check that IAM lets these keys call the agent, and that it takes IAM rather than a token."
		return explained
	}

	explained.Message = cause
	explained.Details = slices.Concat([]string{r.Demand.Message}, explained.Details)
	return explained
}

func (r Refusal) describeSkew() string {
	serverTime, err := http.ParseTime(r.Header.Get("Date"))
	skew := time.Since(serverTime).Round(time.Minute)

	switch {
	case err != nil || skew.Abs() < maxClockSkew:
		return "too far from AWS's"
	case skew > 0:
		return human.Duration(skew) + " ahead of AWS's"
	default:
		return human.Duration(-skew) + " behind AWS's"
	}
}
