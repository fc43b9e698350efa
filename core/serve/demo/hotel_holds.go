package demo

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip/offer"
)

type roomHold struct {
	Reference string      `json:"reference"`
	Hotel     string      `json:"hotel"`
	Nights    int         `json:"nights"`
	Total     json.Number `json:"total"`
}

func (h *hotelier) hold(t *tripTask) {
	l := t.Language

	t.progress(l.Say("Checking which rooms are free", "Verificando os quartos livres"), 250*time.Millisecond)
	found := listHotels(h.hotelsIn(t.Destination, t.Start), t.Trip)
	if len(found) == 0 {
		t.reject(l.Say(
			"No room can be held: no hotel meets all of that. Try a higher price or fewer amenities.",
			"Nenhum hotel atende a tudo isso. Tente um preço maior ou menos comodidades."))
		return
	}

	index := slices.IndexFunc(found, func(h hotel) bool { return strings.EqualFold(h.Name, t.Hotel) })
	if index < 0 {
		askWhichHotel(t, found)
		return
	}

	chosen := found[index]
	t.progress(l.Sayf("Holding a room at %s", "Reservando um quarto: %s", chosen.Name), 300*time.Millisecond)
	deliver(t, "hold", roomHold{
		Reference: sampleID(chosen.Name, t.Destination.Name, t.Start.String()),
		Hotel:     chosen.Name,
		Nights:    t.Nights(),
		Total:     money(chosen.price * float64(t.Nights())),
	})
}

func askWhichHotel(t *tripTask, hotels []hotel) {
	names := make([]string, len(hotels))
	for i, h := range hotels {
		names[i] = h.Name
	}

	field := jsondoc.MustParse(`{"title":"Hotel","type":"string"}`).With("enum", jsondoc.NewStrings(names...))
	question := t.Language.Say("Which hotel should I hold?", "Qual hotel devo reservar?")
	t.ask(question, jsondoc.NewObject(jsondoc.Pair("hotel", field)), nil)
}

// describeHotel describes the hotels that the text mentions, or else Seattle's.
func describeHotel(text string) string {
	hotels := slices.DeleteFunc(offer.AllHotels(), func(h offer.Hotel) bool {
		return !strings.Contains(normalize(text), normalize(h.Name))
	})
	if len(hotels) == 0 {
		hotels = offer.StandardHotels
	}

	var lines []string
	for _, h := range hotels {
		amenities := strings.Join(h.Amenities, ", ")
		lines = append(lines, fmt.Sprintf("- **%s** has %d stars, with %s.", h.Name, h.Stars, amenities))
	}

	return strings.Join(lines, "\n") + "\n\n*" + sampleNote + ".*"
}
