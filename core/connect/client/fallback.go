package client

import (
	"context"
	"fmt"
	"slices"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/protocol"
)

var ruleDeadInterface = finding.Rule{
	ID:       "interface-unreachable",
	Severity: finding.Warning,
	Fix:      "List only interfaces that are served, the preferred one first.",
}

// Detoured is published when a call outside any run has not gone where the card says. A run has findings instead.
type Detoured struct {
	event.Base
	Reason string
}

// fallbacksOf returns the other targets that may stand in for one. Whoever can block a connection must not gain
// an unencrypted one by it.
func fallbacksOf(first Target, all []Target) []Target {
	return slices.DeleteFunc(all, func(other Target) bool {
		losesTLS := auth.IsSecure(parseOrEmpty(first.URL)) && !auth.IsSecure(parseOrEmpty(other.URL))
		return other.Interface == first.Interface || losesTLS
	})
}

// WithFallback has attempt make a call on a target and then, for as long as nothing has been sent, on each of its
// fallbacks. It returns the last target that was tried, or the first with its fault if none could be reached.
func WithFallback(ctx context.Context, first Target, call protocol.Call, attempt func(Target) error) (Target, error) {
	err := attempt(first)
	firstFailure := fault.From(err)
	if !mayFallBack(firstFailure) {
		return first, err
	}

	combined := *firstFailure
	combined.Details = slices.Clone(combined.Details)
	dead := deadOrigins{}
	dead.note(first, firstFailure)

	for _, next := range first.Fallbacks {
		if _, err := next.Encode(call); err != nil || dead.has(next) || ctx.Err() != nil {
			continue
		}

		const format = "The card's first interface, %s, could not be used: %s. %s at %s is used instead"
		message := fmt.Sprintf(format, first.Title(), firstFailure.Message, next.Title(), maskURL(next.URL))
		next.Findings = slices.Concat(next.Findings, []finding.Finding{ruleDeadInterface.At("", message)})

		err = attempt(next)
		failure := fault.From(err)
		if !mayFallBack(failure) {
			return next, err
		}

		dead.note(next, failure)
		combined.Details = append(combined.Details, next.Title()+" was tried too: "+failure.Message)
	}

	return first, &combined
}

// mayFallBack is false for a refusal that the user can settle, such as of a credential or a certificate.
func mayFallBack(failure *fault.Fault) bool {
	return failure != nil && failure.Unsent && !failure.NeedsSignIn()
}

// deadOrigins holds the origins that took no connection, and so are not tried again for another binding.
type deadOrigins map[string]bool

func (d deadOrigins) note(target Target, failure *fault.Fault) {
	d[origin.Of(parseOrEmpty(target.URL))] = failure.Code == fault.Unreachable
}

func (d deadOrigins) has(target Target) bool { return d[origin.Of(parseOrEmpty(target.URL))] }
