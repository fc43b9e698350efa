package snippet

import (
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/origin"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

var portableName = regexp.MustCompile(`^[A-Za-z_]\w{0,62}[A-Za-z0-9]$`)

// signIn is what goes with a request besides its body.
type signIn struct {
	headers []Header
	// query has the keys that go in the address. Their values are not escaped yet.
	query []Header
	// basic is USER:PASSWORD, or empty.
	basic string
	// aws and tls are for the shell alone.
	aws *auth.AWS
	tls transport.TLSSettings
	// isApproved is set if a send would let the credentials go to the target.
	isApproved bool
}

// set replaces any header of that name.
func (s *signIn) set(name, value string) {
	s.headers = slices.DeleteFunc(s.headers, func(h Header) bool { return strings.EqualFold(h.Name, name) })
	s.headers = append(s.headers, Header{Name: name, Value: value})
}

func (s *signIn) addCookie(cookie string) {
	for _, h := range s.headers {
		if strings.EqualFold(h.Name, "Cookie") {
			cookie = h.Value + "; " + cookie
		}
	}

	s.set("Cookie", cookie)
}

// addSignIn follows the order of a send: the protocol's headers, then the workspace's, then the credentials.
func (p *plan) addSignIn(source Source) {
	p.addExtensions(source)

	for _, h := range source.Headers {
		slot := auth.Credential{Slot: card.Slot{In: card.InHeader, Name: h.Name}}
		isReplaced := slices.ContainsFunc(source.Profile.Credentials, slot.SharesSlot)

		if !isReplaced || strings.EqualFold(h.Name, "Cookie") {
			p.signIn.set(h.Name, p.secrets.hideHeader(h))
		}
	}

	for _, credential := range source.Profile.Credentials {
		p.addCredential(credential)
	}

	address := p.target.URL
	p.target.URL = p.secrets.replaceMasks(address, p.secrets.mask.URL(address), place{title: "the address"})
	p.addTLS(source.Profile.TLS)
}

func (p *plan) addExtensions(source Source) {
	own := source.Outgoing.Message.Extensions
	all := slices.Compact(slices.Sorted(slices.Values(source.Outgoing.ExtensionsFor(p.target))))

	isOthers := func(uri string) bool { return !slices.Contains(own, uri) }
	if len(all) == 0 || (p.language == Shell && !slices.ContainsFunc(all, isOthers)) { // --extension sets it.
		return
	}

	name := "X-A2A-Extensions"
	if p.target.Dialect() == protocol.V10 {
		name = "A2A-Extensions"
	}

	p.signIn.set(name, strings.Join(p.secrets.hideTexts(all, place{title: "the extensions"}), ","))
}

func (p *plan) addCredential(c auth.Credential) {
	s := &p.signIn
	if c.AWS != nil && p.language == Shell {
		s.aws = c.AWS
		p.note("The request is signed with the keys in AWS_ACCESS_KEY_ID and the like.")

		return
	}
	if c.AWS != nil {
		c = auth.Credential{Slot: card.BearerSlot}
		p.note("%s cannot sign with AWS Signature V4, so this sends a bearer token instead. "+
			"If the agent takes none, sign in the HTTP client.", p.sender())
	}

	value := p.valueOf(c)

	switch {
	case c.KeyAsUser:
		s.basic = value + ":"
	case c.Slot == card.BasicSlot:
		s.basic = p.secrets.hideText(c.User, place{title: "the user name"}) + ":" + value
	case c.Slot.In == card.InQuery && p.target.Binding != card.GRPC:
		s.query = append(s.query, Header{Name: c.Slot.Name, Value: value})
	case c.Slot.In == card.InCookie:
		s.addCookie(c.Slot.Name + "=" + value)
	case strings.EqualFold(c.Slot.Name, "Cookie"):
		s.addCookie(value)
	default:
		s.set(c.Slot.Name, strings.TrimPrefix(c.Slot.Prefix+" "+value, " "))
	}
}

// valueOf returns the marker of a credential's value, or the value of a header that is no secret.
func (p *plan) valueOf(c auth.Credential) string {
	s := p.secrets
	if value, isPlain := c.PlainHeader(); isPlain {
		return s.hideText(value, place{key: c.Slot.Name, title: "the headers"})
	}

	switch {
	case c.OAuth != nil:
		p.note("The sign-in is by OAuth, and this code runs no flow. Give it a current access token.")
	case c.Command != "":
		p.note("The sign-in runs a command, which this code does not. Give it what that command prints.")
	}

	switch {
	case portableName.MatchString(c.Variable):
		if !s.has(c.Variable) {
			s.variables = append(s.variables, Variable{Name: c.Variable, Purpose: "the credential of the sign-in"})
		}
		return marker(textRead, c.Variable)
	case c.KeyAsUser:
		return s.ask("API_KEY", "the key, which Basic sends as the user name")
	case c.Slot == card.BasicSlot:
		return s.ask("PASSWORD", "the password of the sign-in")
	case c.Slot.Prefix != "":
		return s.ask("ACCESS_TOKEN", "the token of the sign-in, without the word "+c.Slot.Prefix)
	default:
		label := strings.TrimPrefix(strings.TrimPrefix(c.Slot.Name, "X-"), "x-")
		return s.ask(label, "the value of "+c.Slot.Name+" in the "+string(c.Slot.In))
	}
}

func (p *plan) addTLS(settings transport.TLSSettings) {
	if p.language == Shell {
		p.signIn.tls = settings
		return
	}

	if settings.Certificate != "" {
		p.note("The sign-in presents the client certificate %s. Add that to the connection.", settings.Certificate)
	}
	if settings.CA != "" {
		p.note("The sign-in trusts the authority in %s. Add that to the connection.", settings.CA)
	}
	if settings.Insecure {
		p.note("The sign-in does not check the certificate of the agent. This program does.")
	}
}

// noteApproval warns of an origin that a card or a workspace has named, and to which a send would let no secret go.
func (p *plan) noteApproval(source Source) {
	destination := origin.Of(p.address)
	allowsSignIn := !source.Profile.SignedIn() || source.Profile.CheckDestination(p.address) == nil
	allowsSecrets := !p.secrets.hasStandIns || source.MaySendSecrets(destination)

	p.signIn.isApproved = allowsSignIn && allowsSecrets
	if !p.signIn.isApproved {
		p.note("You have not agreed that your secrets may go to %s. Check that before you run this.", destination)
	}
}
