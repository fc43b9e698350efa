package wish

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/serve/demo/trip"
)

// currency has a made-up rate, which an answer always states. The rate is 0 for one that is asked about.
type currency struct {
	names   string
	code    string
	dollars float64
}

var currencies = []currency{
	{names: "$ us$ u$ usd dollar dollars dolar dolares bucks", code: "USD", dollars: 1},
	{names: "€ eur euro euros", code: "EUR", dollars: 1.1},
	{names: "£ gbp pound pounds quid libra libras", code: "GBP", dollars: 1.3},
	{names: "r$ brl real reais", code: "BRL", dollars: 0.2},
}

const (
	signExpr     = `(\b(?:us|u|r|[ac])\$|[$€£¥₹]|\b(?:usd|eur|gbp|brl|jpy|cad|aud|chf))`
	currencyExpr = `([$€£]|(?:usd|eur|gbp|brl|jpy|cad|aud|chf|(?:canadian|australian) dollars|dollars?|dolar(?:es)?|` +
		`bucks|euros?|pounds?|quid|libras?|reais|real|yen|ienes|pesos|francs|francos|rupees|zloty|kron\w+|yuan)\b)`
	amountExpr = `(\d+(?:[.,]\d+| 000)*|(?:` + numberWords + `|a)\b|mil\b)` +
		`( ?(?:k|mil|thousand|grand|hundred|million|milhao)\b)?`
	perPersonWords = `(?:per|a|/|por) ?(?:person|head|pessoa|cabeca)|each|pp|(?:para )?cada(?: um)?`
	perDayWords    = `(?:per|a|/|por) ?(?:night|day|noite|dia|diaria)|nightly|daily`
)

var (
	amount = newPattern(`(?:` + signExpr + ` ?|\b)` + amountExpr + `(?: ?` + currencyExpr + `)?` +
		`((?: ?(?:` + perPersonWords + `|` + perDayWords + `)\b)*)`)
	currencyWord = newPattern(currencyExpr + `|r\$`)
	perPerson    = newPattern(perPersonWords)
	perDay       = newPattern(perDayWords)
	perNight     = phrase(`night|nightly|noite|diarias?`)

	beforeAmount = ending(`(?:budget|under|below|max|maximum|up to|less than|more than|spend|within|limit|cap|` +
		`orcamento|ate|maximo|gastar|menos de|limite|teto|abaixo de|have|temos|tenho)` +
		`(?: (?:is|of|to|at|about|around|now|only|it|e|de|para|uns|so))*`)
	afterAmount = opening(`budget|max|tops|total|in total|no maximo|de orcamento`)
	wholeBudget = phrase(`total|in all|everything|all in|altogether|tudo|ao todo`)
	budgetWord  = phrase(`budget|orcamento`)
	noBudget    = phrase(`no (?:budget|limit)|money is no object|(?:forget|drop|remove|ignore) the budget|` +
		`sem (?:limite|orcamento)`)

	// These show that an amount is for one service, as in "a hotel under $500" and "$500 for the hotel".
	serviceBeforeAmount = newPattern(`\b(with an? |com (?:um )?)?(` + pricedWords + `)(?: \w+){0,3} ?$`)
	serviceAfterAmount  = opening(`(?:max )?(?:for|on|para|no|nos|de|com|em) (?:the |a |o |os )?(` + pricedWords + `)`)
)

// readMoney reads a budget, and limits on one service's price.
func (r *Reading) readMoney(t *text) {
	if t.takes(noBudget) {
		r.say(Budget, "")
		r.Budget = Amount{}
	}

	for _, m := range t.find(amount) {
		value := parseAmount(m.groups[2], strings.TrimSpace(m.groups[3]))
		unit := m.groups[1] + m.groups[4]
		if m.groups[1] != "" && m.groups[4] != "" {
			unit = m.groups[4]
		}

		// A smaller number is more likely a day or a party.
		const leastBareAmount = 50
		isAnnounced := t.follows(m.span, beforeAmount) || t.precedes(m.span, afterAmount) || r.isAnswering(Budget)
		isBare := value >= leastBareAmount && (isAnnounced || m.groups[3]+m.groups[5] != "") && !t.precedes(m.span, dateTail)
		if (unit == "" && !isBare) || (m.groups[2] == "a" && m.groups[3] == "") {
			continue
		}

		// "$500 more" is no budget of $500.
		if t.follows(m.span, beforeDifference) || t.precedes(m.span, afterDifference) {
			if t.has(budgetWord) {
				t.take(m.span)
				r.doubt(Question{Topic: Budget, Text: r.Language.Say("What is the new budget, in all?",
					"Qual é o novo orçamento, ao todo?")})
			}
			continue
		}

		t.take(m.span)
		r.setAmount(t, m, unit, Amount{
			Dollars:     value,
			IsPerPerson: perPerson().MatchString(m.groups[5]),
			IsPerDay:    perDay().MatchString(m.groups[5]) || t.follows(m.span, beforeNightlyAmount),
		})
	}

	if r.isAnswering(Budget) && r.doubts[Budget] != nil && r.open.amount.Dollars > 0 {
		for _, m := range t.takeAll(currencyWord) {
			r.setAmount(t, m, m.groups[0], r.open.amount)
		}
	}
}

var (
	beforeDifference    = ending(`by|another|extra|add|save|mais|economizar|aument\w+ [a-z ]*em`)
	afterDifference     = opening(`more|less|extra|cheaper|off|a mais|a menos|mais barato`)
	dateTail            = opening(`[-/]\d+|days|nights|people|km|dias|noites|pessoas`)
	beforeNightlyAmount = ending(`diarias?(?: \w+){0,3}`)
)

// parseAmount takes a separator before three digits for one of thousands, and any other for a decimal point.
func parseAmount(digits, multiplier string) float64 {
	value := float64(numberOf(digits))
	if digits == "mil" {
		value = 1000
	}

	if digits[0] >= '0' && digits[0] <= '9' {
		var plain string
		for i, part := range strings.FieldsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
			if i > 0 && len(part) != 3 {
				plain += "."
			}
			plain += part
		}
		value, _ = strconv.ParseFloat(plain, 64)
	}

	switch multiplier {
	case "":
		return value
	case "hundred":
		return value * 100
	case "million", "milhao":
		return value * 1e6
	default:
		return value * 1000
	}
}

// setAmount takes an amount that is still in its own currency.
func (r *Reading) setAmount(t *text, m match, unit string, a Amount) {
	l := r.Language
	isNamed := func(c currency) bool { return slices.Contains(strings.Fields(c.names), unit) }

	var note string
	switch index := slices.IndexFunc(currencies, isNamed); {
	case a.Dollars < 1 || a.Dollars > maxDollars, unit != "" && index < 0:
		r.doubt(Question{Topic: Budget, Text: l.Sayf(
			"I cannot use %s. What is the budget in US dollars, euros, pounds or reais?",
			"Não consigo usar %s. Qual é o orçamento em dólares, euros, libras ou reais?", t.quote(m.span))})
		return
	case unit == "" && l == trip.Portuguese:
		question := t.quote(m.span) + " em qual moeda: reais, dólares ou euros?"
		r.doubt(Question{Topic: Budget, Text: question, amount: a})
		return
	case unit == "":
		note = t.quote(m.span) + " is taken as US dollars."
	case index > 0:
		c := currencies[index]
		original := l.Number(int(a.Dollars)) + " " + c.code
		a.Dollars = max(math.Round(a.Dollars*c.dollars), 1)
		note = l.Sayf("%s is taken as %s, at a sample rate.", "Converti %s em %s, a uma taxa de exemplo.",
			original, l.Dollars(a.Dollars))
	}

	r.say(Budget, note)
	if service, isLimit := r.serviceOfAmount(t, m); isLimit {
		r.Said[Budget] = false
		r.Wants[service].Limit = a
	} else {
		r.Budget = a
	}
}

// serviceOfAmount returns the service that an amount is a limit for, unless it is for the whole trip.
func (r *Reading) serviceOfAmount(t *text, m match) (trip.Service, bool) {
	if found := serviceAfterAmount().FindStringSubmatch(t.folded[m.end:]); found != nil && !r.namesSeveral() {
		return serviceOf(found[1]), true
	}
	if t.clauseHas(m.span, perNight) && (perDay().MatchString(m.groups[0]) || t.follows(m.span, beforeNightlyAmount)) {
		return trip.Hotel, true
	}
	if t.clauseHas(m.span, wholeBudget) {
		return 0, false
	}

	if found := serviceBeforeAmount().FindStringSubmatch(t.before(m.span)); found != nil {
		isShared := r.namesSeveral() && !r.isFollowUp
		return serviceOf(found[2]), found[1] == "" && !isShared
	}

	isWhole := r.isWholeTrip || r.isFollowUp || t.has(budgetWord) || r.namesSeveral() || r.Named[trip.Car]
	if service := slices.Index(r.Named[:trip.Weather], true); service >= 0 && !isWhole {
		return trip.Service(service), true
	}

	return 0, false
}
