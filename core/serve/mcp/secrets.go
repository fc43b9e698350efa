package mcp

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/protocol"
)

var (
	userInfoPattern = regexp.MustCompile(`://([^/\s]*)@`)
	// namedValuePattern matches a name and the separator before its value: --name value, NAME=value, Name: value
	// or "name": value.
	namedValuePattern = regexp.MustCompile(`([\w./?&@-]+)"?([=:\s])`)
	queryValuePattern = regexp.MustCompile(`[?&]([\w.-]+)=([^&#\s"']+)`)
	// firstValuePattern matches the value that starts a text, in quotes or not, and after any scheme such as Bearer.
	firstValuePattern = regexp.MustCompile(`^\s*(?:"([^"]*)"|'([^']*)'|(?i:(?:bearer|basic|token)\s+)?([^\s"']+))`)
)

// Masked returns the source with every value masked, in its command or URL, that is named like a credential.
func (s Source) Masked() Source {
	command := slices.Clone(s.Command)
	for i, word := range s.Command {
		if s.followsCredentialFlag(i) && !strings.HasPrefix(word, "-") {
			command[i] = secret.Masked
		} else {
			command[i] = maskWord(word)
		}
	}

	return Source{Command: command, URL: maskWord(s.URL)}
}

func (s Source) followsCredentialFlag(index int) bool {
	return index > 0 && isCredentialFlag(s.Command[index-1])
}

// isCredentialFlag reports whether a word is a flag, such as --token, that is followed by a credential.
func isCredentialFlag(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "=: ") && secret.IsCredential(word)
}

// maskWord masks the credentials in a URL, or in one word of a command. It masks everything after the first name
// of a credential, because the word may be a whole script or header, in which a value's end cannot be known.
func maskWord(word string) string {
	if starts := credentialStarts(word); starts != nil {
		word = word[:starts[0]] + secret.Masked
	}

	word = userInfoPattern.ReplaceAllLiteralString(word, "://"+secret.Masked+"@")
	return secret.Mask(nil).URL(word)
}

// credentialStarts returns the offset of each value in a word that follows the name of a credential.
func credentialStarts(word string) []int {
	var starts []int
	for _, match := range namedValuePattern.FindAllStringSubmatchIndex(word, -1) {
		name := word[match[2]:match[3]]
		separator := word[match[4]:match[5]]

		if strings.ContainsAny(name, "/?&@") {
			continue // It is part of a path or a URL.
		}

		isAssignment := separator == "=" || separator == ":"
		if isCredentialFlag(name) || (isAssignment && secret.IsCredential(name)) {
			starts = append(starts, match[1])
		}
	}

	return starts
}

// signInMask hides the credentials that the bridge has signed in with.
func (b *Bridge) signInMask() secret.Mask {
	if b.source.URL == "" {
		return nil
	}
	return b.client.Traffic.Secrets.GivenMask(b.source.AccountID())
}

// mask applies to all that the server says of a failure.
func (b *Bridge) mask() secret.Mask {
	return b.signInMask().With(b.secrets...)
}

// secrets returns the credentials that the server is given, which it may print when it fails: those in its URL, or
// in its command and its environment.
func (s Source) secrets() []string {
	secrets := secretsInWord(s.URL)
	for i, word := range s.Command {
		if s.followsCredentialFlag(i) && !strings.HasPrefix(word, "--") {
			secrets = append(secrets, formsOf(word)...)
		}
		secrets = append(secrets, secretsInWord(word)...)
	}

	if len(s.Command) > 0 {
		for _, variable := range childEnvironment() {
			secrets = append(secrets, secretsInVariable(variable)...)
		}
	}

	// A setting such as USE_TOKEN=true is only named like a credential.
	return slices.DeleteFunc(secrets, func(s string) bool {
		return strings.EqualFold(s, "true") || strings.EqualFold(s, "false")
	})
}

func secretsInVariable(variable string) []string {
	name, value, _ := strings.Cut(variable, "=")

	secrets := secretsInWord(value)
	if secret.IsCredential(name) && name != "PWD" { // That one is the working directory.
		secrets = append(secrets, formsOf(value)...)
	}

	return secrets
}

// secretsInWord returns the credentials inside a URL, a header, a script or some JSON.
func secretsInWord(word string) []string {
	var secrets []string
	for _, start := range credentialStarts(word) {
		secrets = append(secrets, formsOf(word[start:])...)
	}

	for _, match := range userInfoPattern.FindAllStringSubmatch(word, -1) {
		user, password, hasPassword := strings.Cut(match[1], ":")
		if !hasPassword {
			password = user
		}

		decoded, _ := url.PathUnescape(password)
		secrets = append(secrets, password, decoded)
	}

	for _, match := range queryValuePattern.FindAllStringSubmatch(word, -1) {
		if secret.IsCredential(match[1]) {
			decoded, _ := url.QueryUnescape(match[2])
			secrets = append(secrets, match[2], decoded)
		}
	}

	return secrets
}

// formsOf returns what a server may print of a text that starts with a credential: any of its lines, or only
// the value that it starts with.
func formsOf(text string) []string {
	var forms []string
	for line := range strings.Lines(text) {
		forms = append(forms, strings.TrimSpace(line))
	}

	match := firstValuePattern.FindStringSubmatch(text)
	if match == nil {
		return forms
	}

	if quoted := match[1] + match[2]; quoted != "" {
		return append(forms, formsOf(quoted)...)
	}

	bare := match[3]
	if end := strings.IndexAny(bare, ";,&"); end >= 0 {
		forms = append(forms, bare[:end])
	}
	return append(forms, bare)
}

// maskParts masks the parts of a tool's result. A file's bytes stay as they are.
func maskParts(mask secret.Mask, parts []protocol.Part) []protocol.Part {
	for i := range parts {
		part := &parts[i]

		switch part.Kind {
		case protocol.TextPart, protocol.LinkPart:
			part.Content = mask.Text(part.Content)
		case protocol.DataPart:
			data, _ := jsondoc.Parse(part.Content) // It was made from JSON.
			part.Content = maskStrings(mask, data).String()
		}
	}

	return parts
}

func maskStrings(mask secret.Mask, value *jsondoc.Value) *jsondoc.Value {
	if value.Kind() == jsondoc.String {
		return jsondoc.NewString(mask.Text(value.Str()))
	}

	return value.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value { return maskStrings(mask, child) })
}
