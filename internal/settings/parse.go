package settings

import (
	"errors"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/units"
)

func parseText(text string) (string, error) { return text, nil }

func parseName(text string) (string, error) {
	if text == "" {
		return "", errors.New("expected a name")
	}
	return text, nil
}

func parseBool(text string) (bool, error) {
	choice, err := oneOf("true", "false")(text)
	return choice == "true", err
}

func parseOptionalSize(text string) (int64, error) {
	if text == "" {
		return 0, nil
	}
	return units.ParseBytes(text)
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		choice := strings.ToLower(strings.TrimSpace(text))
		if !slices.Contains(choices, choice) {
			return "", notOneOf(choices)
		}
		return choice, nil
	}
}

type notOneOf []string

func (choices notOneOf) Error() string {
	return "expected one of: " + strings.TrimPrefix(strings.Join(choices, ", "), ", ")
}

// Choices lists what a setting may be, if that is one of a few words.
func Choices(key string) []string {
	definition, ok := find(key)
	if !ok {
		return nil
	}
	choices, _ := errors.AsType[notOneOf](definition.check("?"))
	return slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == "" })
}
