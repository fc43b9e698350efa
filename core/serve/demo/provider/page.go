package provider

import (
	_ "embed" // For the page.
	"html/template"
	"net/http"
	"sync"
)

// page is the content of the provider's one HTML page.
type page struct {
	Title string
	Text  string
	// Scopes, if there are any, make the page ask for consent to them.
	Scopes []Scope
	// AsksCode makes the page ask for a device's user code, in a field that starts with Code.
	AsksCode bool
	Code     string
}

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Parse(pageSource))
})

func writePage(w http.ResponseWriter, status int, content page) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	// Under no-referrer a browser posts the form with the origin "null", which the server refuses.
	w.Header().Set("Referrer-Policy", "same-origin")

	w.WriteHeader(status)
	_ = pageTemplate().Execute(w, content) // It fails only if the client has gone.
}
