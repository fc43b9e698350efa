package auth

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/loginpath"
)

const (
	commandTimeout = time.Minute
	// defaultTokenLifetime is how long a command's token is used if nothing says when it expires.
	defaultTokenLifetime = 6 * time.Minute
)

// runCommand gets a token from the user's command: its whole output, or the token in the JSON that it prints.
func (c Credential) runCommand(ctx context.Context) (*oauth2.Token, error) {
	var stderr bytes.Buffer
	output, err := commandOutput(ctx, c.Command, &stderr)
	if err != nil {
		failure := fault.New(fault.SignInFailed, "The token's command failed: %v", err)
		if c.AWS != nil {
			failure = fault.New(fault.SignInFailed, "The command for the AWS keys failed: %v", err)
		}
		if message := strings.TrimSpace(stderr.String()); message != "" {
			failure.Details = []string{human.Line(message, 1000)}
		}
		return nil, failure
	}

	if c.AWS != nil {
		return parseAWSKeys(output)
	}

	return c.parseToken(output)
}

// commandOutput runs a line in the shell, within the limits of time and size, and returns what it prints.
func commandOutput(ctx context.Context, line string, stderr io.Writer) ([]byte, error) {
	loginpath.Apply()

	ctx, cancel := context.WithTimeoutCause(ctx, commandTimeout, fault.New(fault.Timeout, "it took more than a minute"))
	defer cancel()

	command := shellCommand(ctx, line)
	command.Stderr = stderr
	command.WaitDelay = time.Second

	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}

	stop := context.AfterFunc(ctx, func() { _ = stdout.Close() }) // A child of the shell may hold it open.
	defer stop()

	output, readErr := limit.Token.ReadAll(stdout)
	if readErr != nil {
		_ = command.Process.Kill() // It may have ended already.
	}

	waitErr := command.Wait()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case readErr != nil:
		return nil, readErr
	default:
		return output, waitErr
	}
}

func (c Credential) parseToken(output []byte) (*oauth2.Token, error) {
	text, _ := jsondoc.DecodeText(output)
	token := &oauth2.Token{AccessToken: text}

	if doc, _ := jsondoc.Parse(text); doc.Kind() == jsondoc.Object {
		member := cmp.Or(doc.Get("accessToken"), doc.Get("access_token"), doc.Get("token"))
		token.AccessToken = member.Str()
		token.Expiry = unixTime(doc.Get("expires_on"))
	}

	token.AccessToken = c.cleanValue(token.AccessToken)
	if token.AccessToken == "" || strings.ContainsAny(token.AccessToken, "\r\n") {
		return nil, fault.New(fault.SignInFailed, "The token's command printed no token").
			WithHint("It must print one line, or JSON with accessToken, access_token or token.")
	}

	token.Expiry = cmp.Or(token.Expiry, jwtExpiry(token.AccessToken), time.Now().Add(defaultTokenLifetime))
	return token, nil
}

// jwtExpiry returns when a JWT expires. It is zero for any other token.
func jwtExpiry(token string) time.Time {
	_, rest, _ := strings.Cut(token, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	payload, _ := base64.RawURLEncoding.DecodeString(encoded)
	claims, _ := jsondoc.Parse(string(payload))

	return unixTime(claims.Get("exp"))
}

func unixTime(value *jsondoc.Value) time.Time {
	seconds, err := strconv.ParseInt(value.Text(), 10, 64)
	if err != nil {
		return time.Time{}
	}

	return time.Unix(seconds, 0)
}
