package catalog

import (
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

const catalogHint = "Give the URL or the file of an AI Catalog, or a host that has " + WellKnown + "."

// document is a catalog's bytes, with where they came from.
type document struct {
	source
	data []byte
}

func (d document) parse() (*jsondoc.Value, error) {
	doc, err := parseCatalog(d.data)
	if err == nil {
		return doc, nil
	}

	hint := catalogHint
	_, isSyntaxError := errors.AsType[*jsondoc.SyntaxError](err)
	switch {
	case errors.Is(err, errIsCard):
		hint = "Add it as an agent."
	case isSyntaxError:
		hint = "Correct the JSON at that place, then try again."
	}

	return nil, fault.New(fault.CardInvalid, "%s is not a catalog: %v", d.ref(), err).WithHint(hint)
}

// get reads exactly what a reference names.
func (b *browser) get(ctx context.Context, ref client.Ref, publicOnly bool) (document, error) {
	if ref.URL == "" {
		return readLocal(ref)
	}

	address, err := client.ParseURL(ref.URL)
	if err != nil {
		return document{}, err
	}

	accountID := ""
	if origin.Of(address) == b.accountOrigin {
		accountID = b.accountID
	}

	fetched, err := b.client.Download(client.WithPublicOnly(ctx, publicOnly), "Catalog", accountID, address)
	if err != nil {
		return document{}, err
	}

	from := source{url: fetched.URL, public: publicOnly || fetched.Public}
	return document{source: from, data: fetched.Body}, nil
}

// readLocal reads a file or pasted text.
func readLocal(ref client.Ref) (d document, err error) {
	d.file = ref.File
	if ref.File == "" {
		d.data = []byte(ref.Pasted)
		err = limit.Document.Check(len(ref.Pasted))
	} else {
		d.data, err = limit.Document.ReadFile(ref.File)
	}

	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return d, fault.New(fault.CardNotFound, "Cannot read %s: %v", ref, pathErr.Err).WithHint(catalogHint)
	}
	if err != nil {
		return d, fault.New(fault.CardInvalid, "%s is %v", ref, err)
	}

	return d, nil
}

// load reads and parses exactly what a reference names. If that is not a catalog, it still returns the document.
func (b *browser) load(ctx context.Context, ref client.Ref) (document, *jsondoc.Value, error) {
	d, err := b.get(ctx, ref, false)
	if err != nil {
		return d, nil, err
	}

	doc, err := d.parse()
	return d, doc, err
}

// open finds the catalog that the user means.
func (b *browser) open(ctx context.Context, ref client.Ref) (document, *jsondoc.Value, error) {
	if ref.URL == "" {
		return b.load(ctx, ref)
	}

	ctx, cancel := context.WithTimeout(ctx, limit.ConnectTimeout)
	defer cancel()

	given, err := client.ParseURL(ref.URL)
	if err != nil {
		return document{}, nil, err
	}
	if err := b.client.UseRefCredentials(ctx, ref, false); err != nil {
		return document{}, nil, err
	}

	b.accountID = ref.AccountID()
	b.accountOrigin = origin.Of(given)
	return b.discover(ctx, given)
}

// discover tries each address where the catalog may be.
func (b *browser) discover(ctx context.Context, given *url.URL) (document, *jsondoc.Value, error) {
	var attempts []string
	var problem *fault.Fault

	for i, address := range candidates(given) {
		d, doc, err := b.load(ctx, client.Ref{URL: address.String()})
		failure := fault.From(err)
		if failure == nil || failure.Code == fault.Unreachable || ctx.Err() != nil {
			return d, doc, err
		}

		attempts = append(attempts, failure.Message)

		// Many sites answer any path with a page, and guard their front page. Neither says anything of a catalog.
		isAbsent := transport.IsHTML(d.data) || (failure.WireCode/100 == 4 && !failure.NeedsSignIn())
		isFrontPage := address.Path == "/" && i > 0
		if problem == nil && !isAbsent && !isFrontPage {
			problem = failure
		}
	}

	if problem != nil {
		return document{}, nil, problem
	}

	return document{}, nil, fault.New(fault.CardNotFound, "No catalog was found at %s", transport.MaskedURL(given)).
		WithHint(catalogHint).
		WithDetails(attempts...)
}

// candidates lists the addresses to try. None is outside the given path, where a catalog would be someone else's.
func candidates(given *url.URL) []*url.URL {
	wellKnown := given.JoinPath(WellKnown)
	if !strings.HasPrefix(wellKnown.Path, "/") {
		wellKnown.Path = "/" + wellKnown.Path
	}

	switch {
	case strings.Trim(given.Path, "/") == "":
		frontPage := *given
		frontPage.Path = "/"
		return []*url.URL{wellKnown, &frontPage}
	case strings.HasSuffix(given.Path, ".json"):
		return []*url.URL{given}
	default:
		return []*url.URL{given, wellKnown}
	}
}
