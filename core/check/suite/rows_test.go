package suite

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/limit"
)

var nameAndPrice = uses{all: []string{"name", "price"}, typed: []string{"price"}}

// describeRows gives each row's name as text, and its price as JSON.
func describeRows(source string, used uses) string {
	rows, err := parseRows([]byte(source), used)
	if err != nil {
		return err.Error()
	}

	var described []string
	for _, r := range rows {
		for _, v := range r.variables {
			switch {
			case v.Name == "price" && v.Value != nil:
				described = append(described, "="+v.Value.String())
			case slices.Contains(used.all, v.Name):
				described = append(described, v.Text)
			}
		}
	}

	return strings.Join(described, "|")
}

func TestRowsAreReadAsSpreadsheetsSaveThem(t *testing.T) {
	const want = "Zoë, A|=1234.5|Bo|=2"

	utf16 := "\xff\xfe"
	for _, r := range "name\tprice\r\nZoë, A\t1234.5\r\nBo\t2\r\n" {
		utf16 += string([]byte{byte(r), 0})
	}

	for _, source := range []string{
		"name,price\n\"Zoë, A\",1234.5\nBo,2",
		"\ufeffname,price\r\n\"Zoë, A\",\"1,234.5\"\r\nBo,2\r\n",
		"name;price\rZoë, A;1.234,5\rBo;2\r",
		"sep=;\nname;price\nZoë, A;1\u00a0234,5\nBo;2\n",
		"name|price\nZoë, A|1234.5\nBo|2\n",
		" Name , PRICE ,,\n \"Zoë, A\", 1234.5,,\n,,,\n\nBo , 2,,\n,,,\n",
		"Prices, by name;;\n;;\n;name;price\n;Zoë, A;1234,5\n;name;price\n;Bo;2\n",
		"#,name,price,Notes (any)\n1,\"Zoë, A\",1234.5,\"a \"\"b\"\"\nc\"\n2,Bo,2\n",
		"name;price\nZoë, A;1.234,5\nBo;2\n;\nTotal;1.236,5\n",
		utf16,
	} {
		if got := describeRows(source, nameAndPrice); got != want {
			t.Errorf("%q gave %s", source, got)
		}
	}
}

func TestAColumnHasOneType(t *testing.T) {
	for source, want := range map[string]string{
		"name,price\na,10115\nb,01234":       "a|10115|b|01234",
		"name,price\na,+4712\nb,2":           "a|+4712|b|2",
		"name,price\na,3\nb,many":            "a|=3|b|many",
		"name,price\na,1984\nb,Emma\nc,Dune": "a|1984|b|Emma|c|Dune",
		"name,price\na,TRUE\nb,false":        "a|=true|b|=false",
		"name,price\na,\nb,1.50":             "a||b|=1.50",
		"name,price\na,1.234":                "a|=1.234",
		"name;price\na;0.125":                "a|=0.125",
		"name,price\na,9007199254740993":     "a|=9007199254740993",
		"name,price\na,\"[1, 2]\"":           "a|=[1,2]",
		"name,price\na,192.168.100.200":      "a|192.168.100.200",
		"name,price\na,555 123 456":          "a|555 123 456",
		"name,Price (text)\na,10115":         "a|10115",
		"name,price\n\"1,234\",1":            "1,234|=1",
		"name\nSmith, John\nBo":              "Smith, John|Bo",
		"name\n\"Smith, John\"\na;b":         "Smith, John|a;b",
	} {
		if got := describeRows(source, nameAndPrice); got != want {
			t.Errorf("%q gave %s, not %s", source, got, want)
		}
	}
}

func TestRowsThatCouldBeMisreadAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		"name,price\na,1\nSmith, John,2": "line 3 has 3 values, and the header has 2",
		"name,price\na,1\nTotal":         "line 3 has 1 value, and the header has 2",
		"name,price\n\"a,1\nb,2":         "line 2 has a stray or an unclosed quote",
		"name\n\"a\nb":                   "line 2 has a stray or an unclosed quote",
		"name,price\na,\"1,234\"":        "line 2, column price: 1,234 could mean 1234 or 1.234",
		"name;price\na;1.234":            "line 2, column price: 1.234 could mean 1234 or 1.234",
		"name,price,name\na,1,b":         "two columns are named name",
		"name,price\n":                   "no rows",
		"Ada,1\nBo,2":                    "no header",
		"":                               "no header",
		"name\nZo\xeb":                   "save it as UTF-8",
		"name\n" + strings.Repeat("a\n", limit.Rows+1): "limit of 10,000 rows",
	} {
		if got := describeRows(source, nameAndPrice); !strings.Contains(got, want) {
			t.Errorf("%.50q gave %.200s, not %s", source, got, want)
		}
	}
}

func TestAnyTextSurvivesAnyDelimiter(t *testing.T) {
	cell := rapid.StringMatching(`[a-cé"][a-c ,;|\t"\n]{0,6}[a-c"]`)

	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 4).Draw(t, "cells")

		var source strings.Builder
		writer := csv.NewWriter(&source)
		writer.Comma = rapid.SampledFrom(delimiters).Draw(t, "delimiter")
		writer.UseCRLF = rapid.Bool().Draw(t, "crlf")

		if err := writer.WriteAll(append([][]string{{"name", "other"}}, cells...)); err != nil {
			t.Fatal(err)
		}

		got := describeRows(source.String(), uses{all: []string{"name", "other"}})
		if want := strings.Join(slices.Concat(cells...), "|"); got != want {
			t.Fatalf("%q gave %q", source.String(), got)
		}
	})
}

func TestARowThatIsOnlyNamedTotalIsKept(t *testing.T) {
	if got := describeRows("name,price\nShell,2\nTotal,3\n", nameAndPrice); got != "Shell|=2|Total|=3" {
		t.Errorf("got %s", got)
	}
}
