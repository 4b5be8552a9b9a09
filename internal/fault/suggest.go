package fault

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate that word is most likely a misspelling of,
// ignoring case, or false when none is near.
func Closest(word string, candidates []string) (string, bool) {
	word = strings.ToLower(word)
	best, bestDistance := "", min(len(word)/4+1, 3)+1
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		if abs(len(lower)-len(word)) >= bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(word, lower)
		if swapsNeighbours(word, lower) {
			distance = 1
		}
		if distance < bestDistance && distance < len(word) {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

// swapsNeighbours spots the commonest typo, which edit distance counts twice.
func swapsNeighbours(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

func abs(n int) int { return max(n, -n) }

// Suggest makes the closest candidate to word the next step, if one is near.
func (e *Error) Suggest(word string, candidates []string) *Error {
	if closest, ok := Closest(word, candidates); ok {
		return e.WithNext("did you mean %s?", closest)
	}
	return e
}
