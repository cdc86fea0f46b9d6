// Package quota does the arithmetic of ResourceQuotas as Kubernetes does it:
// quantities, what a pod, a claim or any other object is charged, and which
// container that charge comes from. It reads JSON and imports nothing of
// k8s.io, so that the page can afford it.
package quota

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"berth/internal/i18n"
	"berth/internal/plaintext"
)

// Amount is a quantity in thousandths, the precision that the API server keeps
// for resources. Arithmetic stops at Most, a little over 8 Pi.
type Amount int64

const (
	// One is one core, byte or object.
	One Amount = 1000
	// Most is the largest Amount.
	Most Amount = math.MaxInt64
)

// maxQuantityLength bounds the work that one quantity can cause.
const maxQuantityLength = 64

var (
	decimalSuffixes = map[string]int{"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
	binarySuffixes  = map[string]uint{"Ki": 10, "Mi": 20, "Gi": 30, "Ti": 40, "Pi": 50, "Ei": 60}
)

// Parse reads a Kubernetes quantity such as "250m", "1.5Gi" or "1e3". A
// remainder below one thousandth is rounded away from zero.
func Parse(text string) (Amount, error) {
	s := strings.TrimSpace(text)
	negative := strings.HasPrefix(s, "-")
	if negative || strings.HasPrefix(s, "+") {
		s = s[1:]
	}
	suffix := strings.TrimLeft(s, "0123456789.")
	whole, fraction, _ := strings.Cut(s[:len(s)-len(suffix)], ".")
	exponent, shift, known := readSuffix(suffix)
	if !known || len(s) > maxQuantityLength || whole+fraction == "" || strings.Contains(fraction, ".") {
		return 0, notAQuantity(text)
	}
	// The arithmetic is done on decimal digits, which is exact and spares the page math/big.
	digits := "0" + whole + fraction
	for range shift / 10 {
		digits = times1024(digits)
	}
	exponent += 3 - len(fraction)
	digits += strings.Repeat("0", max(exponent, 0))
	cut := max(len(digits)+min(exponent, 0), 0)
	n, _ := strconv.ParseInt("0"+digits[:cut], 10, 64) // Out of range, it gives the largest.
	amount := Amount(n)
	if strings.Trim(digits[cut:], "0") != "" {
		amount = amount.Plus(1)
	}
	if negative {
		amount = -amount
	}
	return amount, nil
}

// notAQuantity suggests the unit for a size that is written as elsewhere, such as 8GB or 512 MiB.
func notAQuantity(text string) error {
	typed := i18n.Quoted(plaintext.Clip(text, maxQuantityLength))
	text = strings.TrimSpace(text)
	unit := strings.TrimLeft(text, "0123456789.")
	number := strings.TrimSuffix(text, unit)
	unit = strings.ToUpper(strings.TrimSpace(unit))
	if _, err := strconv.ParseFloat(number, 64); err == nil && len(text) <= maxQuantityLength {
		for suffix := range binarySuffixes {
			// A lone m may mean thousandths.
			if letter := suffix[:1]; unit != "M" && slices.Contains([]string{letter, letter + "B", letter + "I", letter + "IB"}, unit) {
				return i18n.Error("{text} is not a quantity: write {meant}", "text", typed, "meant", number+suffix)
			}
		}
	}
	return i18n.Error("{text} is not a quantity: write a number with an optional unit, such as 250m, 2 or 512Mi", "text", typed)
}

func times1024(digits string) string {
	product, carry := []byte(digits), 0
	for i := len(product) - 1; i >= 0; i-- {
		carry += 1024 * int(product[i]-'0')
		product[i], carry = '0'+byte(carry%10), carry/10
	}
	return strconv.Itoa(carry) + string(product)
}

// readSuffix gives the powers of ten and of two that a suffix stands for.
func readSuffix(suffix string) (exponent int, shift uint, ok bool) {
	if exponent, ok := decimalSuffixes[suffix]; ok {
		return exponent, 0, true
	}
	if shift, ok := binarySuffixes[suffix]; ok {
		return 0, shift, true
	}
	if suffix[0] != 'e' && suffix[0] != 'E' {
		return 0, 0, false
	}
	exponent, err := strconv.Atoi(suffix[1:])
	// Beyond these bounds every number of the permitted length rounds or saturates alike.
	return min(max(exponent, -2*maxQuantityLength), 2*maxQuantityLength), 0, err == nil
}

// Plus adds b, stopping at Most.
func (a Amount) Plus(b Amount) Amount {
	if b > 0 && a > Most-b {
		return Most
	}
	return a + b
}

// Times multiplies by a count, stopping at Most.
func (a Amount) Times(n int64) Amount {
	if n > 0 && a > Most/Amount(n) {
		return Most
	}
	return a * Amount(n)
}

// Format writes an amount of a resource for people, in the units of a manifest:
// "250m" or "1.5" of CPU, "1.25Gi" of memory, "3" pods. Bytes keep two decimals.
func Format(resource string, a Amount) string {
	switch {
	case a == 0:
		return "0"
	case a < 0:
		return "-" + Format(resource, -max(a, -Most))
	case IsBytes(resource):
		value, unit := float64(a)/float64(One), ""
		for _, next := range []string{"Ki", "Mi", "Gi", "Ti", "Pi"} {
			if value >= 1024 {
				value, unit = value/1024, next
			}
		}
		return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64) + unit
	case a < One:
		return strconv.FormatInt(int64(a), 10) + "m"
	}
	return Plain(resource, a)
}

// Plain is [Format] with CPU in cores, "0.25", for figures that are read side by side.
func Plain(resource string, a Amount) string {
	if IsBytes(resource) {
		return Format(resource, a)
	}
	return strconv.FormatFloat(float64(a)/float64(One), 'f', -1, 64)
}

// IsBytes reports whether a resource, named as in a quota, is measured in bytes.
func IsBytes(resource string) bool {
	return !strings.HasPrefix(resource, "count/") &&
		(strings.HasSuffix(resource, "memory") || strings.HasSuffix(resource, "storage") || strings.Contains(resource, "hugepages-"))
}

// List holds an amount for each resource name.
type List map[string]Amount

// ReadList reads a JSON object of quantities. It leaves out what is no
// quantity, which the API server refuses anyway.
func ReadList(object gjson.Result) List {
	list := List{}
	object.ForEach(func(name, value gjson.Result) bool {
		if amount, err := Parse(value.String()); err == nil {
			list[name.Str] = amount
		}
		return true
	})
	return list
}

// ParseList is [ReadList] for quantities that have been decoded, such as a profile's.
func ParseList(texts map[string]string) List {
	list := List{}
	for name, text := range texts {
		if amount, err := Parse(text); err == nil {
			list[name] = amount
		}
	}
	return list
}

// Add adds n times other to l. A negative n subtracts.
func (l List) Add(other List, n int64) {
	for name, amount := range other {
		l[name] = l[name].Plus(amount.Times(n))
	}
}

// raise makes each amount of l at least that of other.
func (l List) raise(other List) {
	for name, amount := range other {
		l[name] = max(l[name], amount)
	}
}

// fill takes from other the resources that l lacks.
func (l List) fill(other List) {
	for name, amount := range other {
		if _, ok := l[name]; !ok {
			l[name] = amount
		}
	}
}
