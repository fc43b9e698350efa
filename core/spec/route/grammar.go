package route

// The words here give a request its structure. They have no accents, and belong to no domain.

import "regexp"

var (
	// conjunctions start a new clause.
	conjunctions = wordSet(`and then plus also with including but or after before without except excluding skip no
		y e et und oder puis luego ohne sans sem senza com mas tambem depois antes exceto incluindo`)
	// additions start a clause that adds to the one before.
	additions = wordSet("and then plus also with including y e et und com tambem incluindo")
	// exclusions start a clause that names something unwanted.
	exclusions = wordSet("without except excluding skip ohne sans sem senza exceto")
	// qualifiers narrow the clause before them, as in "no flights before nine".
	qualifiers = wordSet("before after with without antes depois com sem")
	// dismissals are verbs that do away with their object.
	dismissals = wordSet(`drop remove forget cancel scrap ditch delete lose
		tire tira tirar remova remover retire retirar esqueca esquece cancele cancela cancelar dispense dispenso`)

	// prohibition matches a negative instruction, and captures its verb. It does not match a statement about
	// something else, such as "these shoes don't fit".
	prohibition = regexp.MustCompile(`(?i)^(?:(?:but|and|just|please|actually|mas|e) )*` +
		`(?:don['’]?t|do not|never|no need (?:to|for)|` +
		`(?:i|we) (?:don['’]?t|do not|won['’]?t|no longer) (?:need|want)|` +
		`(?:eu |nos )?nao (?:quero|queremos|preciso|precisa|precisamos|` +
		`(?:vou|vamos) (?:precisar|querer)|reserve|inclua))` +
		` (\w+)`)
	denial = regexp.MustCompile(`(?i)(?:n['’]?t|not|never|nao) $`)
	// idiomVerbs make a figure of speech rather than a prohibition, as in "don't forget".
	idiomVerbs = wordSet("forget know understand have think remember hesitate see seem got received")
	// lightVerbs are nouns too. As verbs they say little: "book a flight" is not about books.
	lightVerbs = wordSet("book order buy reserve schedule arrange organise organize place open file update turn")
	// gettingVerbs ask for their object.
	gettingVerbs = wordSet(`add include get find need want book order buy reserve rent hire arrange
		adicione adicionar acrescente inclua incluir quero preciso alugue alugar compre`)

	articles           = wordSet("a an the me my us our some this that two three four um uma uns umas")
	indefiniteArticles = wordSet("a an some um uma uns umas")

	// fillers soften a request, and change nothing in it.
	fillers = wordSet(`actually anymore instead longer anyway maybe perhaps needed necessary required bit little lot
		earlier later sooner shorter bigger smaller larger closer nearer quieter better faster less fewer
		cedo menos maior menor
		afinal verdade enfim melhor talvez pouco pensando bem`)
	// circumstances say who, when and how much, rather than what is wanted.
	circumstances = wordSet(`wife husband partner friend friends colleague colleagues family kid kids child children
		baby son daughter parents mother father people person adult adults couple group
		morning afternoon evening night nights hour hours fortnight back return budget limit maximum total
		esposa marido amigo amiga amigos colega familia filho filha filhos crianca criancas bebe pessoa pessoas
		adulto adultos casal grupo tarde noite noites hora horas volta orcamento limite`)
	// valueWords are the stop words that state a value.
	valueWords = wordSet(numberAndDateWords)
)
