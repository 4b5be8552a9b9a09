package keeper

import (
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// Options say how to reach a catalog. They hold no secret, so they may be stored and shown.
type Options map[string]string

var optionsByType = map[string][]string{
	"sql":  {"uri", "warehouse", "catalog-name"},
	"rest": {"uri", "warehouse", "prefix", "scope", "oauth2-server-uri", "rest.sigv4-enabled", "rest.signing-region", "rest.signing-name"},
	"glue": {"warehouse", "glue.id", "glue.region", "glue.endpoint"},
}

var (
	secretKey  = regexp.MustCompile(`token|credential|secret|password|key`)
	notAName   = regexp.MustCompile(`[^A-Z0-9]`)
	sqlitePath = regexp.MustCompile(`^(?:sqlite:///|jdbc:sqlite:(?:file:)?)`)
)

// secretVariable names the environment variable that holds a catalog's "TOKEN" or "CREDENTIAL".
func secretVariable(catalog, secret string) string {
	return "LAKESQL_CATALOG_" + notAName.ReplaceAllString(strings.ToUpper(catalog), "_") + "_" + secret
}

// CheckOptions returns a catalog's options as they are to be stored. No error repeats a value.
func CheckOptions(catalog string, given map[string]string) (Options, error) {
	options := Options{}
	for key, value := range given {
		options[strings.ToLower(key)] = value
	}
	kind := strings.ToLower(options["type"])
	if kind == "jdbc" { // Spark's name
		kind = "sql"
	}
	known, ok := optionsByType[kind]
	if !ok {
		return nil, invalidOption("an Iceberg catalog needs a type that lakesql knows").WithNext("give type 'hadoop', 'sql', 'rest' or 'glue'")
	}
	options["type"] = kind
	for _, key := range slices.Sorted(maps.Keys(options)) {
		switch {
		case key == "type" || slices.Contains(known, key):
		case secretKey.MatchString(key):
			return nil, invalidOption("the option %s is a secret, and options are stored in the warehouse", key).
				WithNext("for a REST catalog set %s or %s in the environment; for Glue, the usual AWS variables",
					secretVariable(catalog, "TOKEN"), secretVariable(catalog, "CREDENTIAL"))
		default:
			return nil, invalidOption("a catalog of type %s has no option %s", kind, key).WithNext("it takes %s", strings.Join(known, ", ")).Suggest(key, known)
		}
	}
	if err := options.settle(); err != nil {
		return nil, err
	}
	return options, nil
}

func (o Options) settle() (err error) {
	if o["type"] != "glue" && o["uri"] == "" {
		return invalidOption("a catalog of type %s needs the option uri", o["type"]).WithNext("give the address of the server, or the path of the SQLite file")
	}
	if sigv4, ok := o["rest.sigv4-enabled"]; ok && !strings.EqualFold(sigv4, "true") && !strings.EqualFold(sigv4, "false") {
		return invalidOption("the option rest.sigv4-enabled is neither true nor false").WithNext("give one of them")
	}
	// A REST catalog's warehouse is a name that only its server understands.
	if o["type"] != "rest" && o["warehouse"] != "" {
		location, err := storage.Resolve(o["warehouse"])
		if err != nil {
			return err
		}
		o["warehouse"] = storage.Respell(location, o["warehouse"])
	}
	if o["type"] == "sql" {
		path := sqlitePath.ReplaceAllString(o["uri"], "")
		if strings.Contains(path, "://") && !strings.HasPrefix(path, "file:") || strings.HasPrefix(path, "jdbc:") || strings.HasPrefix(path, ":") {
			return invalidOption("the only SQL catalogs that lakesql reads are SQLite files").WithNext("give uri the file's path, or put a REST catalog in front of the database")
		}
		o["uri"], err = storage.Resolve(path)
		return err
	}
	for _, key := range []string{"uri", "oauth2-server-uri", "glue.endpoint"} {
		if text, ok := o[key]; ok {
			address, err := url.Parse(text)
			if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" || address.User != nil || address.RawQuery != "" {
				return invalidOption("the option %s is not a plain web address", key).WithNext("write https://host[:port][/path], with no user, password or query")
			}
		}
	}
	return nil
}

func invalidOption(format string, args ...any) *fault.Error {
	return fault.New("INVALID_CATALOG_OPTION", format, args...)
}

// keepsSecrets reports whether what is sent to an address is hidden from the network.
func keepsSecrets(text string) bool {
	address, err := url.Parse(text)
	return err == nil && (address.Scheme == "https" || address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback())
}
