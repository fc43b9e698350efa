package trace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
)

const (
	tracesPath = "/v1/traces"
	// spansPerRequest keeps a request well under the 4 MiB that many collectors take.
	spansPerRequest   = 1000
	maxCollectorReply = 64 << 10
	maxReasonLength   = 300

	collectorHint = "Give the address of an OTLP/HTTP receiver, such as http://localhost:4318. Port 4317 is for gRPC."
)

// Collector is an OTLP/HTTP receiver that the user has named.
type Collector struct {
	// URL is as it was typed. It gets /v1/traces unless it ends in that.
	URL string
	// Header has the collector's key, if it needs one. No agent's credentials are ever added.
	Header http.Header
}

// Receipt says what a collector took.
type Receipt struct {
	// URL is masked.
	URL   string
	Spans int
	// Warning is what the collector had to say, although it took them all.
	Warning string
}

// Send sends a trace to a collector. It fails unless the collector takes every span.
func Send(ctx context.Context, c *client.Client, t *Trace, to Collector) (Receipt, error) {
	address, err := client.ParseURL(strings.TrimSpace(to.URL))
	if err != nil {
		return Receipt{}, fault.From(err).WithHint(collectorHint)
	}
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), tracesPath) + tracesPath

	delivery := delivery{http: c.HTTP, address: address, header: to.Header}
	receipt := Receipt{URL: transport.MaskedURL(address)}

	for calls := range slices.Chunk(t.Calls, spansPerRequest) {
		var reply collectorReply
		err := c.WithRetries(ctx, func() (err error) {
			reply, err = delivery.post(ctx, encodeOTLP(t, calls))
			return err
		})

		if err == nil {
			receipt.Spans += len(calls) - min(reply.rejected, len(calls))
			receipt.Warning = cmp.Or(reply.message, receipt.Warning)
			err = reply.rejection()
		}
		if err != nil {
			return receipt, delivery.explain(err, receipt.Spans, len(t.Calls))
		}
	}

	receipt.Warning = delivery.mask().Text(receipt.Warning)
	return receipt, nil
}

type delivery struct {
	http    *transport.Client
	address *url.URL
	header  http.Header
}

// collectorReply is OTLP's partial success.
type collectorReply struct {
	rejected int
	message  string
}

func (r collectorReply) rejection() error {
	if r.rejected <= 0 {
		return nil
	}

	reason := cmp.Or(r.message, "it gave no reason")
	return fault.New(fault.BadReply, "It rejected %s: %s", human.Count(r.rejected, "span"), reason)
}

func (d delivery) post(ctx context.Context, body string) (collectorReply, error) {
	ctx = transport.OnRedirect(ctx, d.stayOnOrigin)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.address.String(), strings.NewReader(body))
	if err != nil {
		return collectorReply{}, err
	}

	if d.header != nil {
		request.Header = d.header.Clone()
	}
	request.Header.Set("Content-Type", "application/json")

	response, err := d.http.Do(request)
	if err != nil {
		return collectorReply{}, err
	}
	defer response.Body.Close()

	data, err := io.ReadAll(io.LimitReader(response.Body, maxCollectorReply))
	if err != nil {
		return collectorReply{}, transport.Explain(d.address, err)
	}

	return readCollectorReply(response, []byte(d.mask().Text(string(data))))
}

func readCollectorReply(response *http.Response, data []byte) (collectorReply, error) {
	if response.StatusCode/100 != 2 || transport.IsHTML(data) {
		return collectorReply{}, transport.ExplainResponse(response, data)
	}

	// That is how a JSON-RPC server, such as an agent, answers what it does not understand.
	if gjson.GetBytes(data, "error").IsObject() {
		reason := human.Line(string(data), maxReasonLength)
		return collectorReply{}, fault.New(fault.BadReply, "Its answer is not a collector's: %s", reason)
	}

	partial := gjson.GetBytes(data, "partialSuccess")
	return collectorReply{
		rejected: int(partial.Get("rejectedSpans").Int()),
		message:  human.Line(partial.Get("errorMessage").Str, maxReasonLength),
	}, nil
}

func (d delivery) stayOnOrigin(next *http.Request) error {
	if origin.Of(next.URL) != origin.Of(d.address) {
		return errors.New("it redirects to " + origin.Of(next.URL) + ", which you did not name")
	}

	return nil
}

// mask hides the headers' values, with and without a scheme such as Bearer.
func (d delivery) mask() secret.Mask {
	var mask secret.Mask
	for _, values := range d.header {
		for _, value := range values {
			_, key, _ := strings.Cut(value, " ")
			mask = mask.With(value, key)
		}
	}

	return mask
}

func (d delivery) explain(err error, taken, total int) error {
	cause := fault.From(d.mask().Error(err))

	failure := fault.New(cause.Code, "The collector took %d of %s. %s", taken, human.Count(total, "span"), cause.Message).
		WithDetails(cause.Details...)

	switch {
	case cause.Code == fault.SignInNeeded:
		return failure.WithHint("Give its key as a header, such as Authorization: Bearer KEY.")
	case cause.Transient() && cause.WireCode != 0, taken > 0:
		return failure.WithHint("Look in the collector's own log.")
	default:
		return failure.WithHint(collectorHint)
	}
}
