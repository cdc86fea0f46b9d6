package yamltext

import "strings"

// Closest returns the candidate that word is most likely a misspelling of, or "".
// It forgives case, and one slip for every four letters, up to two.
func Closest(word string, candidates []string) string {
	best, least := "", min(len(word)/4, 2)+1
	for _, c := range candidates {
		if c == word || max(len(c)-len(word), len(word)-len(c)) > 2 || len(c) > 100 {
			continue
		}
		if d := distance(strings.ToLower(word), strings.ToLower(c)); d < least || d == least && c < best {
			best, least = c, d
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b string) int {
	var older, last []int
	for i := range len(a) + 1 {
		row := make([]int, len(b)+1)
		for j := range row {
			if i == 0 || j == 0 {
				row[j] = i + j
				continue
			}
			row[j] = min(last[j], row[j-1], last[j-1]) + 1
			if a[i-1] == b[j-1] {
				row[j] = min(row[j], last[j-1])
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, last = last, row
	}
	return last[len(b)]
}
