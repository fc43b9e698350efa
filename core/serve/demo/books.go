package demo

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

type book struct {
	Title  string      `json:"title"`
	Author string      `json:"author"`
	Year   int         `json:"year"`
	Genre  string      `json:"genre"`
	Price  json.Number `json:"price"`
	Stock  int         `json:"stock"`
}

var books = []book{
	{
		Title:  "Pride and Prejudice",
		Author: "Jane Austen",
		Year:   1813,
		Genre:  "romance",
		Price:  "9.50",
		Stock:  24,
	},
	{
		Title:  "Emma",
		Author: "Jane Austen",
		Year:   1815,
		Genre:  "romance",
		Price:  "12.00",
		Stock:  8,
	},
	{
		Title:  "Frankenstein",
		Author: "Mary Shelley",
		Year:   1818,
		Genre:  "gothic",
		Price:  "10.00",
		Stock:  30,
	},
	{
		Title:  "Jane Eyre",
		Author: "Charlotte Brontë",
		Year:   1847,
		Genre:  "gothic",
		Price:  "11.25",
		Stock:  12,
	},
	{
		Title:  "Moby-Dick",
		Author: "Herman Melville",
		Year:   1851,
		Genre:  "adventure",
		Price:  "15.00",
		Stock:  5,
	},
	{
		Title:  "Great Expectations",
		Author: "Charles Dickens",
		Year:   1861,
		Genre:  "coming of age",
		Price:  "13.50",
		Stock:  9,
	},
	{
		Title:  "Middlemarch",
		Author: "George Eliot",
		Year:   1872,
		Genre:  "realism",
		Price:  "17.00",
		Stock:  0,
	},
	{
		Title:  "Treasure Island",
		Author: "Robert Louis Stevenson",
		Year:   1883,
		Genre:  "adventure",
		Price:  "7.75",
		Stock:  16,
	},
	{
		Title:  "The Time Machine",
		Author: "H. G. Wells",
		Year:   1895,
		Genre:  "science fiction",
		Price:  "6.50",
		Stock:  20,
	},
	{
		Title:  "Dracula",
		Author: "Bram Stoker",
		Year:   1897,
		Genre:  "gothic",
		Price:  "10.50",
		Stock:  14,
	},
	{
		Title:  "The War of the Worlds",
		Author: "H. G. Wells",
		Year:   1898,
		Genre:  "science fiction",
		Price:  "8.25",
		Stock:  11,
	},
	{
		Title:  "The Hound of the Baskervilles",
		Author: "Arthur Conan Doyle",
		Year:   1902,
		Genre:  "mystery",
		Price:  "8.00",
		Stock:  18,
	},
}

func (b book) dollars() float64 {
	price, _ := b.Price.Float64() // The prices are part of the program.
	return price
}

var searchStopWords = []string{
	"a", "all", "book", "books", "by", "find", "list", "me",
	"novel", "novels", "of", "search", "show", "some", "something",
}

func searchTerms(text string) []string {
	return slices.DeleteFunc(splitWords(normalize(text)), func(word string) bool {
		return isFiller(word) || slices.Contains(searchStopWords, word)
	})
}

// findBooks returns the books that share the most words with a query. A query of only stop words finds them all.
func findBooks(query string) []book {
	terms := searchTerms(query)
	if len(terms) == 0 {
		return slices.Clone(books)
	}

	found := []book{}
	bestScore := 1
	for _, b := range books {
		score := 0
		for _, word := range searchTerms(b.Title + " " + b.Author + " " + b.Genre) {
			if slices.Contains(terms, word) {
				score++
			}
		}

		if score > bestScore {
			found = found[:0]
			bestScore = score
		}
		if score == bestScore {
			found = append(found, b)
		}
	}

	return found
}

// findBook returns the one book that matches a title, or else a sentence that says why there is none.
func findBook(title string) (match book, problem string) {
	found := findBooks(title)

	switch len(found) {
	case 0:
		return book{}, fmt.Sprintf("The shop has no book called %q.", human.Line(title, 80))
	case 1:
		return found[0], ""
	default:
		count := human.Count(len(found), "book")
		return book{}, fmt.Sprintf("That could be any of %s, such as %s. Give a title.", count, found[0].Title)
	}
}

type bookList struct {
	Books []book `json:"books"`
}

func searchBooks(input *jsondoc.Value, maxPrice float64) outcome {
	found := findBooks(input.Get("query").Str())
	found = slices.DeleteFunc(found, func(b book) bool { return b.dollars() > maxPrice })

	limit := int(numberOr(input.Get("limit"), 10))
	if len(found) > limit {
		found = found[:limit]
	}

	return outcome{result: encodeSample(bookList{Books: found})}
}

type bookOrder struct {
	OrderID  string      `json:"order_id"`
	Title    string      `json:"title"`
	Quantity int         `json:"quantity"`
	Total    json.Number `json:"total"`
}

func orderBook(input *jsondoc.Value, maxPrice float64) outcome {
	b, problem := findBook(input.Get("title").Str())
	if problem != "" {
		return outcome{problem: problem}
	}

	quantity := int(numberOr(input.Get("quantity"), 1))
	if quantity > b.Stock {
		return outcome{problem: fmt.Sprintf("The shop has %d of %s in stock.", b.Stock, b.Title)}
	}

	total := b.dollars() * float64(quantity)
	if total > maxPrice {
		const format = "The order comes to $%s, which is above the max_price of $%s."
		return outcome{problem: fmt.Sprintf(format, money(total), money(maxPrice))}
	}

	order := bookOrder{
		OrderID:  sampleID(b.Title, strconv.Itoa(quantity)),
		Title:    b.Title,
		Quantity: quantity,
		Total:    money(total),
	}

	return outcome{result: encodeSample(order)}
}
