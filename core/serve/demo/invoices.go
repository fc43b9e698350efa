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

var (
	invoiceSlots  = slots{phrases: []phrase{{"status", lazily(`(?i)\b(paid|open|overdue)\b`)}}}
	invoiceNumber = lazily(`(?i)\b(?:INV|invoice)[- #]*([0-9]{4})\b`)

	customers = []string{"Sample Bakery", "Sample Cycles", "Sample Print Shop", "Sample Studio"}
	// invoiceStates repeats at another period than customers, so that each customer has a mix.
	invoiceStates = []string{"paid", "paid", "open", "paid", "overdue"}
)

const firstInvoice, invoiceCount = 1001, 12

type invoice struct {
	Invoice  string      `json:"invoice"`
	Customer string      `json:"customer"`
	Status   string      `json:"status"`
	Amount   json.Number `json:"amount"`
	dollars  float64
}

func invoiceCalled(id string) invoice {
	var serial int
	_, _ = fmt.Sscanf(id, "INV-%d", &serial) // The schema has passed it.
	dollars := float64(4000+diceFor(id).IntN(96000)) / 100
	return invoice{id, customers[serial%len(customers)], invoiceStates[serial%len(invoiceStates)], money(dollars), dollars}
}

// invoicesFor returns the invoices that match, and their total. An empty status or customer matches all.
func invoicesFor(status, customer string) (found []invoice, total float64) {
	found = []invoice{}
	for i := range invoiceCount {
		if v := invoiceCalled(fmt.Sprintf("INV-%d", firstInvoice+i)); cmp.Or(status, v.Status) == v.Status && cmp.Or(customer, v.Customer) == v.Customer {
			found = append(found, v)
			total = total + v.dollars
		}
	}
	return found, total
}

func listInvoices(t *task) {
	t.progress("Reading the ledger", 200*time.Millisecond)
	found, total := invoicesFor(t.input.Get("status").Str(), t.input.Get("customer").Str())
	caller := host.CallerOf(t.request).Name
	t.narrate(fmt.Sprintf("Found %s, for **$%s** in all. You are signed in as `%s`.", human.Count(len(found), "invoice"), money(total), caller))

	finish(t, "invoices", struct {
		Invoices   []invoice   `json:"invoices"`
		Total      json.Number `json:"total"`
		SignedInAs string      `json:"signedInAs"`
	}{found, money(total), caller})
}

func findInvoice(input *jsondoc.Value, prose string) *jsondoc.Value {
	if match := invoiceNumber().FindStringSubmatch(prose); match != nil {
		return input.With("invoice", jsondoc.NewString("INV-"+match[1]))
	}
	return input
}

func refundInvoice(t *task) {
	v := invoiceCalled(t.input.Get("invoice").Str())
	caller := host.CallerOf(t.request).Name
	t.progress("Refunding "+v.Invoice, 300*time.Millisecond)
	method := "credit note"
	if v.Status == "paid" {
		method = "original payment method"
	}

	t.narrate(fmt.Sprintf("Refunded **$%s** of %s to %s, by %s.", v.Amount, v.Invoice, v.Customer, method))
	finish(t, "refund", struct {
		Refund     string         `json:"refund"`
		Invoice    string         `json:"invoice"`
		Amount     json.Number    `json:"amount"`
		Method     string         `json:"method"`
		Reason     *jsondoc.Value `json:"reason,omitempty"`
		ApprovedBy string         `json:"approvedBy"`
	}{strings.Replace(v.Invoice, "INV", "SAMPLE", 1), v.Invoice, v.Amount, method, t.input.Get("reason"), caller})
}

func reportRevenue(t *task) {
	type row struct {
		Customer string      `json:"customer"`
		Invoices int         `json:"invoices"`
		Revenue  json.Number `json:"revenue"`
		dollars  float64
	}

	t.progress("Adding up the invoices", 300*time.Millisecond)
	status := "paid"
	if t.input.Get("includeUnpaid").IsTrue() {
		status = ""
	}

	var rows []row
	for _, customer := range customers {
		found, total := invoicesFor(status, customer)
		rows = append(rows, row{customer, len(found), money(total), total})
	}

	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(b.dollars, a.dollars) })
	_, total := invoicesFor(status, "")
	t.narrate(fmt.Sprintf("Revenue is **$%s**. The largest customer is %s.", money(total), rows[0].Customer))

	finish(t, "revenue", struct {
		Customers []row       `json:"customers"`
		Total     json.Number `json:"total"`
	}{rows, money(total)})
}
