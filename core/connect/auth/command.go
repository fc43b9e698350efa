package auth

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

const (
	commandPatience = time.Minute
	// unstatedLife is how long a command's token is used if nothing says when it ends.
	unstatedLife = 6 * time.Minute
)

// run gets a token from the user's command: all that it prints, or the token in its JSON.
func (c Credential) run(ctx context.Context) (*oauth2.Token, error) {
	ctx, stop := context.WithTimeoutCause(ctx, commandPatience, fault.New(fault.Timeout, "it took more than a minute"))
	defer stop()

	var complaints bytes.Buffer
	command := shell(ctx, c.Command)
	command.Stderr = &complaints
	command.WaitDelay = time.Second
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}

	var printed []byte
	if err == nil {
		defer context.AfterFunc(ctx, func() { _ = pipe.Close() })() // A child of the shell may hold it open.

		printed, err = limit.Token.ReadAll(pipe)
		if err != nil {
			_ = command.Process.Kill() // It may have ended already.
		}

		waited := command.Wait()
		err = cmp.Or(context.Cause(ctx), err, waited)
	}

	if err != nil {
		why := fault.New(fault.SignInFailed, "The token's command failed: %v", err)
		if said := strings.TrimSpace(complaints.String()); said != "" {
			why.Details = []string{human.Line(said, 1000)}
		}
		return nil, why
	}

	text, _ := jsondoc.FileText(printed)
	token := &oauth2.Token{AccessToken: text}
	if doc, _ := jsondoc.Parse(text); doc.Kind() == jsondoc.Object {
		token.AccessToken = cmp.Or(doc.Get("accessToken"), doc.Get("access_token"), doc.Get("token")).Str()
		token.Expiry = unixTime(doc.Get("expires_on"))
	}

	token.AccessToken = c.tidy(token.AccessToken)
	if token.AccessToken == "" || strings.ContainsAny(token.AccessToken, "\r\n") {
		return nil, fault.New(fault.SignInFailed, "The token's command printed no token").WithHint("It must print one line, or JSON with accessToken, access_token or token.")
	}

	token.Expiry = cmp.Or(token.Expiry, expiryOf(token.AccessToken), time.Now().Add(unstatedLife))
	return token, nil
}

// expiryOf reads a JWT's end, which is zero for any other token.
func expiryOf(token string) time.Time {
	_, rest, _ := strings.Cut(token, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	payload, _ := base64.RawURLEncoding.DecodeString(encoded)
	claims, _ := jsondoc.Parse(string(payload))
	return unixTime(claims.Get("exp"))
}

func unixTime(value *jsondoc.Value) time.Time {
	if seconds, err := strconv.ParseInt(value.Text(), 10, 64); err == nil {
		return time.Unix(seconds, 0)
	}
	return time.Time{}
}
