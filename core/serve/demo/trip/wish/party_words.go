package wish

const (
	peopleWords = `people|persons?|adults?|travell?ers?|passengers?|guests?|pax|of us|guys|lads|` +
		`ladies|women|men|folks|pessoas?|adult[oa]s?|` +
		`viajantes?|passageir[oa]s?|hospedes?`
	childWords = `kids?|child|children|sons?|daughters?|teens?|teenagers?|toddlers?|bab(?:y|ies)|infants?|boys?|girls?|` +
		`criancas?|filh[oa]s?|bebes?|adolescentes?`
	friendWords = `friends?|colleagues?|co-?workers?|(?:room|flat|team)?mates?|buddy|buddies|` +
		`students?|others|amig[oa]s?|colegas?|alun[oa]s?`
	familyWords = `wife|husband|partner|spouse|girlfriend|boyfriend|fiancee?|mother|father|mum|mom|dad|sisters?|` +
		`brothers?|boss|cousins?|aunt|uncle|niece|nephew|tia|tio|sobrinh[oa]|net[oa]s?|` +
		`grandm\w+|grandfather|grandpa|(?:grand)?parents|in-laws|` +
		`espos[ao]|mulher|marido|namorad[oa]|noiv[oa]|companheir[oa]|mae|pais?|irma[os]*|chefe|sogr[oa]s?|avos?|prim[oa]s?`
	ownerExpr = `(?:(my|our|her|his|the|meus?|minhas?|noss[oa]s?|[oa]s) )?`
)

var (
	ages           = phrase(`(?:aged?|ages) \d+(?:(?:,| and) \d+)*|\d+[ -]years?[ -]old|(?:de )?\d+(?:(?:,| e) \d+)* anos`)
	agesInBrackets = newPattern(`\(\d\d?(?:(?:,|,? and| e| &) ?\d\d?)*\)`)
	// companion is anybody else that the speaker goes with.
	companion = phrase(`(?:with (?:my|our)|com (?:[oa] )?(?:meu|minha)) ([a-z]+)`)
	// group is a number that counts everybody.
	group = phrase(`(?:family|group|party|team|familia|grupo|equipe|time) (?:of|de|com) ` + numberExpr +
		`(?: (?:people|pessoas))?`)
	morePeople = phrase(countExpr + ` (more|extra|fewer|less) (?:` + peopleWords + `|` + friendWords + `|` + childWords +
		`)|(mais|menos) ` + countExpr + ` (?:` + peopleWords + `|` + friendWords + `|` + childWords + `)`)
	someMorePeople = phrase(`(?:more|fewer|less) (?:people|of us|travell?ers)|(?:mais|menos) (?:gente|pessoas)`)
	member         = phrase(ownerExpr + `(?:` + countExpr + ` ?)?` +
		`(?:(?:little|young|small|best|old|of (?:my|our)|d[oa]s (?:meus|minhas|noss[oa]s)) )?` +
		`(?:(` + peopleWords + `)|(` + childWords + `|` + friendWords + `|` + familyWords + `))(?:-in-law)?`)
	couples = phrase(`(?:` + numberExpr + ` )?(?:couples?|casal|casais)|honeymoon|lua de mel|both of us|nos dois`)
	alone   = phrase(`solo|alone|(?:just|only)(?: be| for)? me|by myself|on my own|sozinh[oa]|(?:so|` +
		`apenas) (?:vou )?eu|so (?:para|pra) mim`)
	family = phrase(`family|familia|group|grupo`)

	speaker = phrase(`me and|and me|and i|myself|me,|i and|me plus|eu e|e eu|eu,|mim e|comigo`)
	// afterWith tells "with two friends", which adds the speaker, from "for two friends".
	afterWith = ending(`with|w/|com|com [oa]|com mais|taking|bringing|levando|plus`)
	// beforeHost shows that somebody is not coming along, and beforeOthers that the speaker is not.
	beforeHost   = ending(`visit|visiting|see|meet|meeting|stay with|visitar|ver|encontrar|casa d[aeo]s?`)
	beforeOthers = ending(`for|send|para|pra|pros`)
	we           = phrase(`we|we're|we'd|our|for us|queremos|gostariamos|precisamos|estamos|nossa|nosso|a gente`)
	joining      = phrase(`add|adding|too|also|as well|join\w*|coming|along|bring\w*|another|include|plus|tambem|junto|` +
		`adicion\w+|inclu\w+|acrescent\w+|a mais|lev\w+|vem|outr[oa]`)
	leavingParty = phrase(`can'?t|cannot|won'?t|isn'?t|not coming|dropped|without|remove|less|fewer|cancell?ed|` +
		`nao (?:vai|vem|pode|vao)|desisti\w+|sem|a menos|tir[ae]`)
	afterCouple = opening(`of|days?|nights?|weeks?|more|extra`)

	partyNumber = phrase(`(?:for|para|pra|somos|seremos|vamos em|estamos em|we are|we're|we'll be|we will be|` +
		`there are|make it|make that)(?: now| agora)? ` + numberExpr)
	// countOnly is "two more", where the words around it are about people.
	countOnly = phrase(numberExpr + ` more (?:are|is|will be) (?:coming|joining)|` +
		`(?:(?:vao|vem|vai|eu e?) ?mais|me plus|me and) ` + numberExpr)
	// afterNotParty shows that a number counts something else.
	afterNotParty = opening(`[a-z]{4,}|more|day`)
	afterParty    = opening(`from|next|this|with|instead|please|leaving|flying|going|then|after|under|total|starting|` +
		`saindo|partindo|para|entao|agora|nest[ea]|ness[ea]|amanha|tomorrow|between|entre`)
)
