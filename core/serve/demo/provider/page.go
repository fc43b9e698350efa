package provider

import (
	_ "embed" // For the page.
	"html/template"
	"net/http"
	"sync"
)

// page is all that the provider shows. With Scopes it asks for consent, and with AsksCode for a device's code.
type page struct {
	Title, Text string
	Scopes      []Scope
	AsksCode    bool
	Code        string
}

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageSource)) })

func show(w http.ResponseWriter, status int, shown page) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	// Under no-referrer a browser posts the form with the origin "null", which the server refuses.
	w.Header().Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
	_ = pageTemplate().Execute(w, shown) // The client has gone.
}
