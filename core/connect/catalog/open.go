package catalog

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
)

// page is a catalog's bytes, with where they came from.
type page struct {
	provenance
	data []byte
}

func (p page) ref() client.Ref {
	if p.url != nil {
		return client.Ref{URL: p.url.String()}
	}
	return client.Ref{File: p.file}
}

const catalogHint = "Give the URL or the file of an AI Catalog, or a host that has " + WellKnown + "."

func (p page) parse() (*jsondoc.Value, error) {
	doc, err := parse(p.data)
	if err == nil {
		return doc, nil
	}

	why := fault.New(fault.CardInvalid, "%s is not a catalog: %v", p.ref(), err).WithHint(catalogHint)
	if errors.Is(err, errCard) {
		why.Hint = "Add it as an agent."
	} else if _, isSyntax := errors.AsType[*jsondoc.SyntaxError](err); isSyntax {
		why.Hint = "Correct the JSON at that place, then try again."
	}

	return nil, why
}

// get reads exactly what a reference names.
func (b *browser) get(ctx context.Context, ref client.Ref, publicOnly bool) (page, error) {
	if ref.URL == "" {
		return readLocal(ref)
	}

	address, err := client.ParseURL(ref.URL)
	if err != nil {
		return page{}, err
	}

	home := ""
	if origin.Of(address) == b.homeOrigin {
		home = b.home
	}

	got, err := b.client.Download(client.PublicOnly(ctx, publicOnly), "Catalog", home, address)
	return page{provenance{url: got.URL, public: publicOnly || got.Public}, got.Body}, err
}

func readLocal(ref client.Ref) (p page, err error) {
	p.file = ref.File
	if p.file == "" {
		p.data = []byte(ref.Pasted)
		err = limit.Document.Check(len(ref.Pasted))
	} else {
		p.data, err = limit.Document.ReadFile(ref.File)
	}

	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return p, fault.New(fault.CardNotFound, "Cannot read %s: %v", ref, pathError.Err).WithHint(catalogHint)
	} else if err != nil {
		return p, fault.New(fault.CardInvalid, "%s is %v", ref, err)
	}

	return p, nil
}

// open finds the catalog that the user means.
func (b *browser) open(ctx context.Context, ref client.Ref) (page, *jsondoc.Value, error) {
	read := func(ref client.Ref) (p page, doc *jsondoc.Value, err error) {
		p, err = b.get(ctx, ref, false)
		if err == nil {
			doc, err = p.parse()
		}
		return p, doc, err
	}

	if ref.URL == "" {
		return read(ref)
	}

	ctx, cancel := context.WithTimeout(ctx, limit.Connect)
	defer cancel()

	given, err := client.ParseURL(ref.URL)
	if err == nil {
		err = b.client.CarryRef(ctx, ref, false)
	}
	if err != nil {
		return page{}, nil, err
	}

	b.home = ref.Home()
	b.homeOrigin = origin.Of(given)
	var tried []string
	var telling *fault.Fault

	for _, address := range candidates(given) {
		p, doc, err := read(client.Ref{URL: address.String()})
		why := fault.From(err)
		if why == nil || why.Code == fault.Unreachable || ctx.Err() != nil {
			return p, doc, err
		}

		// Many sites answer any path with a page, and guard their front one.
		isPage := transport.IsHTML(p.data) || why.WireCode/100 == 4 && !why.NeedsSignIn()
		tried = append(tried, why.Message)
		if !isPage && (address.Path != "/" || len(tried) == 1) {
			telling = cmp.Or(telling, why)
		}
	}

	return page{}, nil, cmp.Or(telling, fault.New(fault.CardNotFound, "No catalog was found at %s", transport.Shown(given)).WithHint(catalogHint).WithDetails(tried...))
}

// candidates never leaves the path that was given, since a catalog further off would be another's.
func candidates(given *url.URL) []*url.URL {
	under := given.JoinPath(WellKnown)
	under.Path = "/" + strings.TrimPrefix(under.Path, "/")
	switch {
	case strings.Trim(given.Path, "/") == "":
		front := *given
		front.Path = "/"
		return []*url.URL{under, &front}
	case strings.HasSuffix(given.Path, ".json"):
		return []*url.URL{given}
	}

	return []*url.URL{given, under}
}
