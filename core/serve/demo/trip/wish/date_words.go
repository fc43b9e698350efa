package wish

const (
	longMonths = `january|february|march|april|may|june|july|august|september|october|november|december|` +
		`janeiro|fevereiro|marco|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro`
	englishMonths = longMonths + `|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec`
	monthExpr     = `(` + englishMonths + `|fev|abr|mai|ago|set|out|dez)\b\.?`
	weekdayWords  = `(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:segunda|terca|quarta|quinta|sexta)(?:[- ]feira)?|` +
		`sabado|domingo`
	shortWeekdays = `mon|tues?|wed|thu(?:rs?)?|fri|sat|sun|seg|qua|qui|sex|sab|dom`
	// weekdayPrefix is the weekday that some write before a date.
	weekdayPrefix = `(?:(?:` + weekdayWords + `|` + shortWeekdays + `),? )?`
	dayExpr       = `(?:the |(?:o )?dia |(?:os )?dias )?(\d{1,2}|first|second|third|primeiro)(?:st|nd|rd|th|o)?\b`
	rangeWord     = `(?: ?- ?| (?:to|until|till|through|thru|and|a|ao|ate|e) )`
	yearExpr      = `(?:,? (?:de |of )?((?:19|20)\d\d|next year|(?:do )?ano que vem)\b)?`
	weekendWords  = `weekend|(?:fim|final)[- ]de[- ]semana|fds`
)

var (
	isoDate     = phrase(`(\d{4})[-/](\d\d?)[-/](\d\d?)`)
	numericDate = phrase(`(?:(\d\d?)` + rangeWord + `)?(\d\d?)(?:/(\d\d?)(?:/(\d{4}|\d\d))?|[.-](\d\d?)[.-](\d{4}))`)
	monthFirst  = newPattern(`\b` + weekdayPrefix + `(` + englishMonths + `)\.? ` + dayExpr +
		`(?:` + rangeWord + dayExpr + `)?` + yearExpr)
	dayFirst = newPattern(`\b` + weekdayPrefix + dayExpr + `(?:` + rangeWord + weekdayPrefix + dayExpr + `)?` +
		` ?(?:of |de )?` + monthExpr + yearExpr)
	daysOnly = newPattern(`\b` + dayExpr + rangeWord + dayExpr)
	dayOnly  = phrase(weekdayPrefix + `(?:(?:the|dia) (\d\d?)(?:st|nd|rd|th|o)?|(\d\d?)(?:st|nd|rd|th))`)

	partOfMonth = newPattern(`\b(?:(first|1st|second|2nd|third|3rd|last|early|beginning|start|mid|middle|late|end|` +
		`primeir[oa]|segund[oa]|terceir[oa]|ultim[oa]|inicio|comeco|meio|meados|fim|final)` +
		`(?: (week|half|semana|quinzena|` + weekendWords + `))?(?: of| in| de| do)?[ -])?` +
		`(?:(` + longMonths + `|jan|feb|apr|aug|sept|oct|nov|dec)|(next month|(?:o )?proximo mes|mes que vem)|` +
		`(this month|the month|[nd]?es[st]e mes))\b` + yearExpr)
	beforeMay = ending(`in|for|of|to|about|during|this|next|it|until|,`)

	distantDay = phrase(`(?:in|daqui a|daqui|dentro de|em) ` + countExpr + ` ` + unitExpr + `(?:'? time)?|` +
		countExpr + ` ` + unitExpr + ` from (?:now|today)`)
	weekday = phrase(`(?:(next|this|coming|proxim[oa]|n?es[st][ea]) )?(` + weekdayWords + `|` + shortWeekdays + `)` +
		`( que vem)?`)
	// beforeShortWeekday tells "on Sun" from "some sun".
	beforeShortWeekday = newPattern(`(?:-|\b(?:on|to|until|till|back|from|next|this|a|de|ate) )$`)
	season             = phrase(`spring|summer|autumn|(?:the|this|next) fall|winter|primavera|verao|outono|inverno`)
	bygone             = phrase(`yesterday|last (?:week|month|year|weekend|` + weekdayWords + `)|\w+ \w+ ago|` +
		`(?:ante)?ontem|` +
		`(?:semana|mes|ano) passad[oa]`)
)

var (
	monthNames = []string{
		"", "jan", "feb fev", "mar", "apr abr", "may mai", "jun", "jul", "aug ago", "sep set", "oct out", "nov", "dec dez",
	}
	weekdayNames = []string{"sun dom", "mon seg", "tue ter", "wed qua", "thu qui", "fri sex", "sat sab"}
	// seasonNames has each season at the index of its middle month in the north.
	seasonNames = []string{
		1: "winter inverno", 4: "spring primavera", 7: "summer verao", 10: "autumn fall outono",
	}
	// weekNames has the words for each week of a month, at its own index.
	weekNames = []string{
		1: "first 1st early beginning start primeiro primeira inicio comeco",
		2: "second 2nd mid middle segundo segunda meio meados",
		3: "third 3rd terceiro terceira",
		4: "last late end ultimo ultima fim final",
	}
)
