package auth

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/card"
)

// AWSSignature is the kind of a scheme that takes AWS Signature V4, for which A2A has no type.
const AWSSignature card.SchemeKind = "awsSignature"

const (
	awsTitle           = "AWS Signature V4"
	sessionTokenHeader = "X-Amz-Security-Token"
)

// awsSlot is where the signature goes.
var awsSlot = card.Slot{In: card.InHeader, Name: "Authorization", Prefix: "AWS4-HMAC-SHA256"}

// AWS is the settings for signing requests with AWS Signature V4. Those that are empty are inferred.
type AWS struct {
	Region  string `json:"region,omitempty"`
	Service string `json:"service,omitempty"`
}

// NewAWSCredential returns a credential whose keys come from a command or, if that is empty, from the environment.
func NewAWSCredential(settings AWS, command string) Credential {
	return Credential{Slot: awsSlot, AWS: &settings, Command: command}
}

const regionSyntax = `[a-z]{2,4}(?:-[a-z]+)+-\d+`

var (
	// awsHostPattern captures a host's service, if it is one that can front an agent, and its region.
	awsHostPattern = regexp.MustCompile(`(?:^|\.)(?:(bedrock-agentcore|execute-api|lambda)(?:-url|-fips)?\.)?` +
		`(` + regionSyntax + `)\.(?:[a-z]+\.)?(?:amazonaws\.com(?:\.cn)?|api\.aws|on\.aws)\.?$`)
	arnRegionPattern = regexp.MustCompile(`/arn:aws[a-z-]*:[a-z0-9-]+:(` + regionSyntax + `):`)
	scopeWordPattern = regexp.MustCompile(`^[a-z0-9-]*$`)
	// awsSchemePattern matches the names that cards give to an HTTP scheme for the signature.
	awsSchemePattern = regexp.MustCompile(`(?i)^aws4-hmac|sig(nature)?[-_ ]?v4`)
)

// InferAWS returns the settings that a request's address implies, or else the address of its account.
// The region is empty if the environment has none either.
func InferAWS(address, accountID string) AWS {
	own := impliedBy(address)
	account := impliedBy(accountID)

	return AWS{
		Region:  cmp.Or(own.Region, account.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		Service: cmp.Or(own.Service, account.Service, agentCoreService),
	}
}

// impliedBy returns what an address's host says or, for a host that is not AWS's, an ARN in its path.
func impliedBy(text string) AWS {
	address, err := url.Parse(text)
	if err != nil {
		return AWS{}
	}

	if match := awsHostPattern.FindStringSubmatch(strings.ToLower(address.Hostname())); match != nil {
		return AWS{Service: match[1], Region: match[2]}
	}
	if match := arnRegionPattern.FindStringSubmatch(address.Path); match != nil {
		return AWS{Region: match[1]}
	}

	return AWS{}
}

// scopeFor completes the settings for an account's request to an address.
func (a AWS) scopeFor(address *url.URL, accountID string) (AWS, error) {
	inferred := InferAWS(address.String(), accountID)
	scope := AWS{Region: cmp.Or(a.Region, inferred.Region), Service: cmp.Or(a.Service, inferred.Service)}

	if scope.Region == "" {
		return scope, fault.New(fault.SignInFailed, "The AWS region of %s is not known", address.Hostname()).
			WithHint("Give the region when you sign in, or set AWS_REGION.")
	}

	return scope, scope.validate()
}

func (a AWS) title() string {
	title := awsTitle
	if a.Service != "" {
		title += " for " + a.Service
	}
	if a.Region != "" {
		title += " in " + a.Region
	}

	return title
}

func (a AWS) validate() error {
	switch {
	case !scopeWordPattern.MatchString(a.Region):
		return fault.New(fault.Usage, "%q is not an AWS region, such as us-east-1", a.Region)
	case !scopeWordPattern.MatchString(a.Service):
		return fault.New(fault.Usage, "%q is not an AWS service, such as %s", a.Service, agentCoreService)
	default:
		return nil
	}
}

// sign adds the signature of a request as it now stands. The settings must be complete.
func (a AWS) sign(request *http.Request, keys awsKeys) error {
	if _, err := url.ParseQuery(request.URL.RawQuery); err != nil { // The library would drop that parameter.
		return fault.New(fault.Usage, "The address's query cannot be signed: %v", err)
	}

	bodyHash, err := hashBody(request)
	if err != nil {
		return err
	}

	// The library signs all that it is given, and a proxy on the way may rewrite any other header.
	signed := request.Clone(request.Context())
	signed.ContentLength = 0
	maps.DeleteFunc(signed.Header, func(name string, _ []string) bool {
		return name != "Content-Type" && !strings.HasPrefix(name, "X-Amz")
	})

	credentials := aws.Credentials{AccessKeyID: keys.id, SecretAccessKey: keys.secret, SessionToken: keys.sessionToken}
	signer := v4.NewSigner()

	err = signer.SignHTTP(request.Context(), credentials, signed, bodyHash, a.Service, a.Region, time.Now())
	if err != nil {
		return err
	}

	// The host and the query are sent as they were signed: with no default port, and with no + for a space.
	request.Host = signed.Host
	request.URL.RawQuery = signed.URL.RawQuery
	maps.Copy(request.Header, signed.Header)

	return nil
}

func hashBody(request *http.Request) (string, error) {
	hash := sha256.New()
	if request.GetBody != nil {
		body, err := request.GetBody()
		if err != nil {
			return "", err
		}
		defer body.Close()

		if _, err := io.Copy(hash, body); err != nil {
			return "", err
		}
	}

	return hex.EncodeToString(hash.Sum(nil)), nil
}

// awsCredential returns the settings and the keys that the signer signs with. The settings are nil if it does not.
func (s *Signer) awsCredential() (*AWS, awsKeys) {
	for i, value := range s.values {
		if settings := s.profile.Credentials[i].AWS; settings != nil {
			return settings, decodeAWSKeys(value)
		}
	}

	return nil, awsKeys{}
}

// Seal adds the AWS signature, if the account has one, to a request that Sign has prepared. The signature covers the
// time, the address and the body, so this is the last step before each request is sent.
func (s *Signer) Seal(request *http.Request) error {
	settings, keys := s.awsCredential()
	if settings == nil {
		return nil
	}

	scope, err := settings.scopeFor(request.URL, s.profile.AccountID)
	if err != nil {
		return err
	}

	return scope.sign(request, keys)
}
