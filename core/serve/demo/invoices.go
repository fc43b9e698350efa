package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
)

const (
	firstInvoice = 1001
	invoiceCount = 12
)

var (
	invoiceSlots = slots{
		phrases: []phrase{{field: "status", pattern: newPattern(`(?i)\b(paid|open|overdue)\b`)}},
	}
	invoiceNumber = newPattern(`(?i)\b(?:INV|invoice)[- #]*([0-9]{4})\b`)

	customers = []string{"Sample Bakery", "Sample Cycles", "Sample Print Shop", "Sample Studio"}
	// invoiceStatuses differs in length from customers, so that each customer gets a mix.
	invoiceStatuses = []string{"paid", "paid", "open", "paid", "overdue"}
)

type invoice struct {
	ID       string      `json:"invoice"`
	Customer string      `json:"customer"`
	Status   string      `json:"status"`
	Amount   json.Number `json:"amount"`

	dollars float64
}

func invoiceByID(id string) invoice {
	var serial int
	_, _ = fmt.Sscanf(id, "INV-%d", &serial) // The id has passed validation.
	cents := 4000 + seededRand(id).IntN(96000)
	dollars := float64(cents) / 100

	return invoice{
		ID:       id,
		Customer: customers[serial%len(customers)],
		Status:   invoiceStatuses[serial%len(invoiceStatuses)],
		Amount:   money(dollars),
		dollars:  dollars,
	}
}

// findInvoices returns the invoices that match, and their total. An empty status or customer matches all.
func findInvoices(status, customer string) (found []invoice, total float64) {
	found = []invoice{}
	for i := range invoiceCount {
		inv := invoiceByID(fmt.Sprintf("INV-%d", firstInvoice+i))
		if status != "" && inv.Status != status {
			continue
		}
		if customer != "" && inv.Customer != customer {
			continue
		}

		found = append(found, inv)
		total += inv.dollars
	}

	return found, total
}

type invoiceList struct {
	Invoices   []invoice   `json:"invoices"`
	Total      json.Number `json:"total"`
	SignedInAs string      `json:"signedInAs"`
}

func listInvoices(t *task) {
	t.progress("Reading the ledger", 200*time.Millisecond)
	found, total := findInvoices(t.input.Get("status").Str(), t.input.Get("customer").Str())
	caller := host.CallerOf(t.request).Name

	t.streamSummary(fmt.Sprintf("Found %s, for **$%s** in all. You are signed in as `%s`.",
		human.Count(len(found), "invoice"), money(total), caller))
	finish(t, "invoices", invoiceList{Invoices: found, Total: money(total), SignedInAs: caller})
}

func inferInvoice(input *jsondoc.Value, prose string) *jsondoc.Value {
	if match := invoiceNumber().FindStringSubmatch(prose); match != nil {
		return input.With("invoice", jsondoc.NewString("INV-"+match[1]))
	}
	return input
}

type refundResult struct {
	Refund     string         `json:"refund"`
	Invoice    string         `json:"invoice"`
	Amount     json.Number    `json:"amount"`
	Method     string         `json:"method"`
	Reason     *jsondoc.Value `json:"reason,omitempty"`
	ApprovedBy string         `json:"approvedBy"`
}

func refundInvoice(t *task) {
	inv := invoiceByID(t.input.Get("invoice").Str())
	caller := host.CallerOf(t.request).Name
	t.progress("Refunding "+inv.ID, 300*time.Millisecond)

	method := "credit note"
	if inv.Status == "paid" {
		method = "original payment method"
	}

	t.streamSummary(fmt.Sprintf("Refunded **$%s** of %s to %s, by %s.", inv.Amount, inv.ID, inv.Customer, method))
	finish(t, "refund", refundResult{
		Refund:     strings.Replace(inv.ID, "INV", "SAMPLE", 1),
		Invoice:    inv.ID,
		Amount:     inv.Amount,
		Method:     method,
		Reason:     t.input.Get("reason"),
		ApprovedBy: caller,
	})
}

type revenueReport struct {
	Customers []customerRevenue `json:"customers"`
	Total     json.Number       `json:"total"`
}

type customerRevenue struct {
	Customer string      `json:"customer"`
	Invoices int         `json:"invoices"`
	Revenue  json.Number `json:"revenue"`

	dollars float64
}

func reportRevenue(t *task) {
	t.progress("Adding up the invoices", 300*time.Millisecond)

	status := "paid"
	if t.input.Get("includeUnpaid").IsTrue() {
		status = ""
	}

	var rows []customerRevenue
	for _, customer := range customers {
		found, subtotal := findInvoices(status, customer)
		rows = append(rows, customerRevenue{
			Customer: customer,
			Invoices: len(found),
			Revenue:  money(subtotal),
			dollars:  subtotal,
		})
	}
	slices.SortFunc(rows, func(a, b customerRevenue) int { return cmp.Compare(b.dollars, a.dollars) })

	_, total := findInvoices(status, "")
	t.streamSummary(fmt.Sprintf("Revenue is **$%s**. The largest customer is %s.", money(total), rows[0].Customer))
	finish(t, "revenue", revenueReport{Customers: rows, Total: money(total)})
}
