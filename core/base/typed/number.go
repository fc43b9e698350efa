// Package typed reads numbers, dates and times as people type them. Where a spelling could mean
// two things it gives an error that names both. Errors are sentences to show under a field.
package typed

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	numberParts = regexp.MustCompile(`^([+-]?) ?([\d.,' _]*\d[\d.,' _]*)([eE][+-]?\d+)?$`)
	// Groups of three, or the Indian groups of two before the last three.
	grouped      = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d{2})+,\d{3})$`)
	plainDigits  = regexp.MustCompile(`^\d*$`)
	lookAlikes   = strings.NewReplacer("−", "-", "–", "-", "’", "'")
	groupMarks   = strings.NewReplacer(".", ",", "'", ",", " ", ",", "_", ",")
	errNotNumber = errors.New("Must be a number")
)

// fold maps full-width digits, hard spaces and typographic signs to plain ones.
func fold(text string) string { return strings.TrimSpace(lookAlikes.Replace(norm.NFKC.String(text))) }

// Number returns the JSON spelling of a number, with every digit kept. Whole says that only a whole
// number makes sense, which settles what "1,500" means.
func Number(text string, whole bool) (string, error) {
	match := numberParts.FindStringSubmatch(fold(text))
	if match == nil || strings.ContainsAny(text, "⁰¹²³⁴⁵⁶⁷⁸⁹") { // Folding would read 10² as 102.
		return "", errNotNumber
	}

	sign := strings.TrimPrefix(match[1], "+")
	body := match[2]
	exponent := match[3]
	integer := body
	fraction := ""
	if at := strings.LastIndexAny(body, ".,"); at >= 0 && strings.Count(body, body[at:at+1]) == 1 {
		integer = body[:at]
		fraction = body[at+1:]
		// One mark before three digits may as well be a thousands mark.
		if plainDigits.MatchString(integer) && grouped.MatchString(integer+","+fraction) {
			switch isComma := body[at] == ','; {
			case isComma && whole:
				integer = integer + fraction
				fraction = ""
			case isComma, whole:
				return "", fmt.Errorf("%s could mean %s%s or %s; type the one you mean",
					body, integer, fraction, strings.TrimSuffix(integer+"."+strings.TrimRight(fraction, "0"), "."))
			}
		}
	}

	if !plainDigits.MatchString(integer) {
		integer = groupMarks.Replace(integer)
		if !grouped.MatchString(integer) {
			return "", errNotNumber
		}
		integer = strings.ReplaceAll(integer, ",", "")
	}

	if !plainDigits.MatchString(fraction) {
		return "", errNotNumber
	}

	integer = strings.TrimLeft(integer, "0")
	if integer == "" {
		integer = "0"
	}
	if fraction != "" && (!whole || strings.Trim(fraction, "0") != "") {
		integer += "." + fraction
	}

	return sign + integer + exponent, nil
}
