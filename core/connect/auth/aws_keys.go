package auth

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"
	"unicode"

	"golang.org/x/oauth2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// ErrNeedsAWSKeys is the cause of a fault that AWS keys would resolve.
var ErrNeedsAWSKeys = errors.New("AWS keys are needed")

const (
	keyIDVariable        = "AWS_ACCESS_KEY_ID"
	secretKeyVariable    = "AWS_SECRET_ACCESS_KEY"
	sessionTokenVariable = "AWS_SESSION_TOKEN"
)

// awsKeys are kept in memory only. Encoded as one value, they are cached and renewed as a command's token is.
type awsKeys struct {
	id     string
	secret string
	// sessionToken is empty for long-term keys.
	sessionToken string
}

func (k awsKeys) encode() string {
	return k.id + " " + k.secret + " " + k.sessionToken
}

func decodeAWSKeys(value string) awsKeys {
	id, rest, _ := strings.Cut(value, " ")
	secretKey, sessionToken, _ := strings.Cut(rest, " ")

	return awsKeys{id: id, secret: secretKey, sessionToken: sessionToken}
}

// validate never quotes the keys.
func (k awsKeys) validate() error {
	isUnusable := func(char rune) bool { return char <= ' ' || char >= unicode.MaxASCII }
	if strings.ContainsFunc(k.id+k.secret+k.sessionToken, isUnusable) {
		return fault.New(fault.SignInFailed, "The AWS keys have a space or another character that no key has")
	}

	return nil
}

func awsKeysInEnvironment() awsKeys {
	read := func(name string) string { return Credential{}.cleanValue(os.Getenv(name)) }
	return awsKeys{id: read(keyIDVariable), secret: read(secretKeyVariable), sessionToken: read(sessionTokenVariable)}
}

// CheckAWSVariables returns an error if the environment has no usable AWS keys.
func CheckAWSVariables() error {
	keys := awsKeysInEnvironment()

	var problem string
	switch {
	case keys.id == "" && keys.secret == "":
		problem = "variables " + keyIDVariable + " and " + secretKeyVariable + " are not set"
	case keys.id == "":
		problem = "variable " + keyIDVariable + " is not set"
	case keys.secret == "":
		problem = "variable " + secretKeyVariable + " is not set"
	case strings.HasPrefix(keys.id, "ASIA") && keys.sessionToken == "":
		problem = "variable " + sessionTokenVariable + " is not set, and temporary keys need it"
	default:
		return keys.validate()
	}

	return fault.New(fault.SignInNeeded, "The environment %s", problem).
		WithHint("Set the keys before A2A Desk starts, or take them from a command.").
		WithCause(ErrNeedsAWSKeys)
}

// parseAWSKeys reads what a credential_process command prints.
func parseAWSKeys(output []byte) (*oauth2.Token, error) {
	doc, _ := jsondoc.ParseFile(output)
	keys := awsKeys{
		id:           doc.Get("AccessKeyId").Str(),
		secret:       doc.Get("SecretAccessKey").Str(),
		sessionToken: doc.Get("SessionToken").Str(),
	}

	if keys.id == "" || keys.secret == "" {
		const hint = "It must print JSON with AccessKeyId and SecretAccessKey, " +
			"as `aws configure export-credentials` does."
		return nil, fault.New(fault.SignInFailed, "The command printed no AWS keys").WithHint(hint)
	}
	if err := keys.validate(); err != nil {
		return nil, err
	}

	// Keys with no readable expiry are fetched again soon, and whenever AWS refuses them.
	expiry, _ := time.Parse(time.RFC3339, doc.Get("Expiration").Str())
	expiry = cmp.Or(expiry, time.Now().Add(defaultTokenLifetime))

	if time.Now().After(expiry) {
		const format = "The command printed AWS keys that expired at %s"
		return nil, fault.New(fault.SignInFailed, format, expiry.UTC().Format(time.RFC3339)).
			WithHint("Sign in to AWS again, as with `aws sso login`, or check this machine's clock.")
	}

	return &oauth2.Token{AccessToken: keys.encode(), Expiry: expiry}, nil
}

// awsSecrets returns the secret keys and session tokens that an AWS credential has in memory.
func (c Credential) awsSecrets() []string {
	cached, _ := c.cache.get()
	values := cached.values()
	if c.Command == "" {
		values = []string{awsKeysInEnvironment().encode()}
	}

	var secrets []string
	for _, value := range values {
		keys := decodeAWSKeys(value)
		secrets = append(secrets, keys.secret, keys.sessionToken)
	}

	return secrets
}
