package driver

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/units"
)

// options set a Config from text. Their errors say what was expected.
var options = map[string]func(*executor.Config, string) error{
	"warehouse": func(c *executor.Config, text string) error {
		if c.Warehouse != "" {
			return errors.New("the warehouse stands before the ? already")
		}
		c.Warehouse = text
		return nil
	},
	"read_only":               func(c *executor.Config, text string) error { return parseSwitch(&c.ReadOnly, text) },
	"dry_run":                 func(c *executor.Config, text string) error { return parseSwitch(&c.DryRun, text) },
	"strict":                  func(c *executor.Config, text string) error { return parseSwitch(&c.Strict, text) },
	"acknowledge_destructive": func(c *executor.Config, text string) error { return parseSwitch(&c.AcknowledgeDestructive, text) },
	"memory_limit": func(c *executor.Config, text string) (err error) {
		c.MemoryLimit, err = units.ParseBytes(text)
		return err
	},
	"threads": func(c *executor.Config, text string) (err error) {
		if c.Threads, err = strconv.Atoi(text); err != nil || c.Threads < 1 {
			return errors.New("expected a positive whole number")
		}
		return nil
	},
}

func parseSwitch(on *bool, text string) (err error) {
	if *on, err = strconv.ParseBool(text); err != nil {
		return errors.New("expected true or false")
	}
	return nil
}

var settingKey = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`)

// parseDSN never repeats a value or an unknown name in an error: either may be part of a secret.
func parseDSN(dsn string) (executor.Config, error) {
	warehouse, query, hasQuery := strings.Cut(dsn, "?")
	config := executor.Config{Warehouse: warehouse, Settings: map[string]string{}}
	given, err := url.ParseQuery(query)
	if err != nil || hasQuery && len(given) == 0 {
		return config, badDSN("has no valid options after its ?", "encode them as url.Values does; a path with a ? goes in the option warehouse")
	}
	names := slices.Sorted(maps.Keys(options))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch set, values := options[name], given[name]; {
		case set == nil && !settingKey.MatchString(name):
			next := fmt.Sprintf("the options are %s, and the keys of settings", strings.Join(names, ", "))
			if closest, ok := fault.Closest(name, names); ok {
				next = "did you mean " + closest + "?"
			}
			return config, badDSN("has an unknown option", next)
		case len(values) > 1:
			return config, badDSN("gives "+name+" twice", "keep one of the two")
		case set == nil:
			// A session only gives notice of such a key, and here nobody would hear it.
			if ignored, _ := new(settings.Values).Set(name, values[0]); len(ignored) > 0 {
				return config, badDSN("sets "+name+", which has no effect in lakesql", "remove it; credentials come from the environment")
			}
			config.Settings[name] = values[0]
		default:
			if err := set(&config, values[0]); err != nil {
				return config, badDSN("has an invalid "+name, err.Error())
			}
		}
	}
	if config.Warehouse == "" {
		// More likely an unset variable than a wish to work on the current directory.
		return config, badDSN("names no warehouse", `start it with a directory or a URL, or with "." for the current directory`)
	}
	return config, nil
}

func badDSN(problem, next string) error {
	return &executor.Error{Kind: executor.Usage, Class: "INVALID_CONF_VALUE", Message: "the data source name " + problem, Next: next}
}
