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
	{"Pride and Prejudice", "Jane Austen", 1813, "romance", "9.50", 24},
	{"Emma", "Jane Austen", 1815, "romance", "12.00", 8},
	{"Frankenstein", "Mary Shelley", 1818, "gothic", "10.00", 30},
	{"Jane Eyre", "Charlotte Brontë", 1847, "gothic", "11.25", 12},
	{"Moby-Dick", "Herman Melville", 1851, "adventure", "15.00", 5},
	{"Great Expectations", "Charles Dickens", 1861, "coming of age", "13.50", 9},
	{"Middlemarch", "George Eliot", 1872, "realism", "17.00", 0},
	{"Treasure Island", "Robert Louis Stevenson", 1883, "adventure", "7.75", 16},
	{"The Time Machine", "H. G. Wells", 1895, "science fiction", "6.50", 20},
	{"Dracula", "Bram Stoker", 1897, "gothic", "10.50", 14},
	{"The War of the Worlds", "H. G. Wells", 1898, "science fiction", "8.25", 11},
	{"The Hound of the Baskervilles", "Arthur Conan Doyle", 1902, "mystery", "8.00", 18},
}

func (b book) dollars() float64 {
	price, _ := b.Price.Float64() // The prices are part of the program.
	return price
}

var shopTalk = []string{"a", "all", "book", "books", "by", "find", "list", "me", "novel", "novels", "of", "search", "show", "some", "something"}

func keywords(text string) []string {
	return slices.DeleteFunc(wordPattern().FindAllString(fold(text), -1), func(word string) bool {
		return isFiller(word) || slices.Contains(shopTalk, word)
	})
}

// findBooks returns the books that share the most words with a query. One with no telling word finds them all.
func findBooks(query string) []book {
	wanted := keywords(query)
	found := []book{}
	best := min(len(wanted), 1)
	for _, b := range books {
		shared := 0
		for _, word := range keywords(b.Title + " " + b.Author + " " + b.Genre) {
			if slices.Contains(wanted, word) {
				shared++
			}
		}

		if shared > best {
			found = found[:0]
			best = shared
		}

		if shared == best {
			found = append(found, b)
		}
	}

	return found
}

// findBook returns the one book that is meant, or else a sentence that says why there is none.
func findBook(title string) (meant book, problem string) {
	switch found := findBooks(title); len(found) {
	case 0:
		return meant, fmt.Sprintf("The shop has no book called %q.", human.Line(title, 80))
	case 1:
		return found[0], ""
	default:
		return meant, fmt.Sprintf("That could be any of %s, such as %s. Give a title.", human.Count(len(found), "book"), found[0].Title)
	}
}

func searchBooks(input *jsondoc.Value, maxPrice float64) outcome {
	found := slices.DeleteFunc(findBooks(input.Get("query").Str()), func(b book) bool { return b.dollars() > maxPrice })
	return outcome{result: sampled(struct {
		Books []book `json:"books"`
	}{found[:min(len(found), int(number(input.Get("limit"), 10)))]})}
}

func orderBook(input *jsondoc.Value, maxPrice float64) outcome {
	b, problem := findBook(input.Get("title").Str())
	if problem != "" {
		return outcome{problem: problem}
	}

	quantity := int(number(input.Get("quantity"), 1))
	total := b.dollars() * float64(quantity)
	switch {
	case quantity > b.Stock:
		return outcome{problem: fmt.Sprintf("The shop has %d of %s in stock.", b.Stock, b.Title)}
	case total > maxPrice:
		return outcome{problem: fmt.Sprintf("The order comes to $%s, which is above the max_price of $%s.", money(total), money(maxPrice))}
	}

	return outcome{result: sampled(struct {
		OrderID  string      `json:"order_id"`
		Title    string      `json:"title"`
		Quantity int         `json:"quantity"`
		Total    json.Number `json:"total"`
	}{fmt.Sprintf("SAMPLE-%04d", diceFor(b.Title, strconv.Itoa(quantity)).IntN(10000)), b.Title, quantity, money(total)})}
}
