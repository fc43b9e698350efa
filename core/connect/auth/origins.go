package auth

import (
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/origin"
)

// Allow approves an origin, so that the credentials may go to it.
func (p *Profile) Allow(origin string) {
	p.justApproved = append(p.justApproved, origin)
	if !slices.Contains(p.Origins, origin) {
		p.Origins = append(p.Origins, origin)
	}
}

// AllowUserEndpoint approves an endpoint that the user has typed, or that is in a card file of theirs.
// It leaves out one that is reached unencrypted over the network, which needs the user's explicit approval.
func (p *Profile) AllowUserEndpoint(endpoint string) {
	address, err := url.Parse(endpoint)
	if err != nil || address.Host == "" {
		return
	}

	if IsSecure(address) && p.CheckDestination(address) != nil {
		p.Origins = append(p.Origins, origin.Of(address))
	}
}

// AccountOrigin is the origin of the address that the user gave. It is empty for a card from a file or pasted text.
func (p *Profile) AccountOrigin() string {
	address, err := url.Parse(p.AccountID)
	if err != nil || !strings.HasPrefix(p.AccountID, "http") {
		return ""
	}

	return origin.Of(address)
}

// Destinations lists the origins that the credentials may go to.
func (p *Profile) Destinations() []string {
	origins := append([]string{}, p.Origins...)

	own, _ := url.Parse(p.AccountOrigin())
	if own.Host != "" && IsSecure(own) && !slices.Contains(origins, own.String()) {
		origins = slices.Insert(origins, 0, own.String())
	}

	source := p.sourceOrigin()
	if source != "" && !slices.Contains(origins, source) {
		origins = append(origins, source)
	}

	return origins
}

// sourceOrigin returns the origin of the address that all the credentials were extracted from, or "" if they were not.
func (p *Profile) sourceOrigin() string {
	if len(p.Credentials) == 0 || p.TLS.Certificate != "" {
		return ""
	}

	source := p.Credentials[0].Origin
	for _, c := range p.Credentials {
		if c.Origin != source {
			return ""
		}
	}

	return source
}

// CheckDestination returns a fault if the credentials may not go to an address.
func (p *Profile) CheckDestination(address *url.URL) *fault.Fault {
	destination := origin.Of(address)

	switch {
	case slices.Contains(p.Origins, destination):
		return nil
	case destination == p.AccountOrigin() && IsSecure(address):
		return nil
	case destination == p.sourceOrigin():
		return nil
	case !IsSecure(address):
		return originNotAllowed(destination, "Your credentials would cross the network unencrypted to "+destination)
	default:
		message := "Your credentials would go to " + destination + ", which you have not agreed to"
		return originNotAllowed(destination, message)
	}
}

// CheckEndpoint returns an error if there are credentials and they may not go to an endpoint.
// An empty endpoint means the account's own origin.
func (p *Profile) CheckEndpoint(endpoint string) error {
	if endpoint == "" {
		endpoint = p.AccountOrigin()
	}

	if address, err := url.Parse(endpoint); err == nil && address.Host != "" && p.SignedIn() {
		if refusal := p.CheckDestination(address); refusal != nil {
			return refusal
		}
	}

	return nil
}

func originNotAllowed(origin, message string) *fault.Fault {
	return &fault.Fault{
		Code:    fault.OriginNotAllowed,
		Message: message,
		Hint:    "They were not sent.",
		Origin:  origin,
	}
}
