package itinerary

import (
	"maps"
	"math"
	"slices"
	"strings"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
)

// Markdown returns the plan as blocks, of which the first is a heading that sums it up.
func (p Plan) Markdown() []string {
	l := p.request.Language

	blocks := []string{"## " + trip.Escape(p.Headline())}
	blocks = appendList(blocks, l.Say("The results disagree", "Os resultados divergem"), p.Disagreements)
	for _, remark := range p.request.Remarks {
		blocks = append(blocks, "> "+trip.Escape(remark))
	}

	blocks = append(blocks, p.dayTables()...)
	if totals := p.totals(); totals != "" {
		blocks = append(blocks, totals)
	}

	blocks = appendList(blocks, l.Say("What changed", "O que mudou"), p.Changes)
	return appendList(blocks, l.Say("Good to know", "Bom saber"), p.remarks())
}

func appendList(blocks []string, title string, items []string) []string {
	if len(items) == 0 {
		return blocks
	}

	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + trip.Escape(item)
	}

	return append(blocks, "**"+title+"**", strings.Join(lines, "\n"))
}

// Headline sums the plan up, as in "Lisbon, 10 to 13 March, for 2 · $2,585 · $486 less".
func (p Plan) Headline() string {
	l := p.request.Language

	headline := p.title()
	if p.Total == 0 {
		return headline
	}

	headline += " · " + l.Dollars(p.Total)
	if lacking := p.lackingFromTotal(); len(lacking) > 0 {
		return headline + l.Say(" without ", " sem ") + l.Or(lacking)
	}

	before, _ := p.request.Before.total()
	difference := l.Dollars(math.Abs(p.Total - before))
	switch {
	case before == 0 || before == p.Total:
		return headline
	case p.Total < before:
		return headline + " · " + difference + l.Say(" less", " a menos")
	default:
		return headline + " · " + difference + l.Say(" more", " a mais")
	}
}

func (p Plan) title() string {
	l := p.request.Language

	title := p.placeName(p.Destination)
	if p.Start != 0 {
		title += ", " + l.Period(p.Start, p.End, p.request.Today)
	}
	if p.Travellers > 0 {
		title += l.Sayf(", for %d", ", para %d", p.Travellers)
	}

	return title
}

// lackingFromTotal names the services that every trip pays for, and this plan has no price for.
func (p Plan) lackingFromTotal() (names []string) {
	parts := p.request.Parts
	if parts.Journey == nil {
		names = append(names, trip.Flights.Name(p.request.Language))
	}
	if !parts.hasHotel() {
		names = append(names, p.request.Language.Say("a hotel", "hotel"))
	}
	return names
}

// dayTables returns a table for each day on which something happens, and one for each run of free days.
func (p Plan) dayTables() []string {
	eventsByDay := map[trip.Date][]Event{}
	for _, event := range p.Schedule {
		eventsByDay[event.Date] = append(eventsByDay[event.Date], event)
	}

	if len(eventsByDay) == 0 {
		return p.weatherTable()
	}

	var tables []string
	days := slices.Sorted(maps.Keys(eventsByDay))
	for i, day := range days {
		if i > 0 && day-days[i-1] > 1 {
			tables = append(tables, p.freeDaysTable(days[i-1]+1, day-1))
		}

		rows := [][2]string{{trip.Capitalize(p.request.Language.LongDay(day)), p.describeWeather(day)}}
		for _, event := range eventsByDay[day] {
			rows = append(rows, [2]string{"`" + event.Time + "` " + trip.Escape(event.What), p.priceCell(event)})
		}
		tables = append(tables, table(rows))
	}

	return tables
}

func (p Plan) freeDaysTable(first, last trip.Date) string {
	l := p.request.Language

	switch {
	case last < p.Start || (p.End != 0 && first > p.End):
		return table([][2]string{{l.Period(first, last, first), ""}, {l.Say("On the way", "Em viagem"), ""}})
	case first == last:
		title := trip.Capitalize(l.LongDay(first))
		return table([][2]string{{title, p.describeWeather(first)}, {l.Say("Free day", "Dia livre"), ""}})
	}

	rows := [][2]string{{l.Period(first, last, first), l.Sayf("%d free days", "%d dias livres", last-first+1)}}
	return table(append(rows, p.weatherRows(first, last)...))
}

// weatherTable is all that a plan with nothing but weather has to show.
func (p Plan) weatherTable() []string {
	rows := p.weatherRows(0, math.MaxInt32)
	if len(rows) == 0 {
		return nil
	}

	l := p.request.Language
	return []string{table(slices.Insert(rows, 0, [2]string{l.Say("Day", "Dia"), l.Say("Weather", "Tempo")}))}
}

func (p Plan) weatherRows(first, last trip.Date) (rows [][2]string) {
	for _, day := range p.forecast() {
		if day.Date >= first && day.Date <= last {
			rows = append(rows, [2]string{trip.Capitalize(p.request.Language.LongDay(day.Date)), p.describeDay(day)})
		}
	}
	return rows
}

func (p Plan) forecast() []offer.Day {
	if p.request.Parts.Outlook == nil {
		return nil
	}
	return p.request.Parts.Outlook.Days
}

func (p Plan) describeWeather(date trip.Date) string {
	for _, day := range p.forecast() {
		if day.Date == date {
			return p.describeDay(day)
		}
	}
	return ""
}

func (p Plan) describeDay(day offer.Day) string {
	l := p.request.Language
	unit := p.request.Parts.Outlook.Unit

	return trip.Escape(l.Sayf("%s, %d to %d %s", "%s, %d a %d %s", day.Sky(l), day.Low, day.High, unit))
}

// priceCell strikes out the price that the plan before had.
func (p Plan) priceCell(event Event) string {
	if event.Price == 0 {
		return ""
	}

	l := p.request.Language
	before := p.request.Before.priceOf(event.service)
	if before == 0 || before == event.Price {
		return l.Dollars(event.Price)
	}

	return "~~" + l.Dollars(before) + "~~ " + l.Dollars(event.Price)
}

// table takes the header as its first row.
func table(rows [][2]string) string {
	var lines []string
	for _, row := range rows {
		lines = append(lines, "| "+row[0]+" | "+row[1]+" |")
	}

	return strings.Join(slices.Insert(lines, 1, "| :-- | --: |"), "\n")
}

// remarks returns what is missing, and then the specialists' own remarks, each once.
func (p Plan) remarks() (remarks []string) {
	l := p.request.Language
	if len(p.Missing) > 0 && p.Total > 0 {
		remarks = append(remarks, l.Sayf("Not in this plan: %s.", "Não está neste plano: %s.", l.And(p.Missing)))
	}

	for _, choice := range p.request.Parts.choices() {
		if choice == nil {
			continue
		}

		for _, remark := range choice.Remarks {
			if !slices.Contains(remarks, remark) {
				remarks = append(remarks, remark)
			}
		}
	}

	return remarks
}
