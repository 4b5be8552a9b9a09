package settings

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/secret"
)

// The settings of statements that run on a Spark Connect server.
var (
	Remote = define("lakesql.remote", "", parseRemote,
		"Spark Connect server that runs queries, DML and rewrites, as sc://host:port. Unset: they run here.")
	RemoteMinBytes = define("lakesql.remote.minBytes", "", parseMinBytes,
		"Only work that reads more than this goes to lakesql.remote. Unset: all of it.")
	RemoteSoleWriter = define("lakesql.remote.soleWriter", "false", parseBool,
		"Declares that nothing else writes to a table while Spark does, which Spark's commits to Delta on S3 need.")
)

// RemoteAddress is a Spark Connect connection string. It holds no secret. Host is "" if there is none.
type RemoteAddress struct {
	// Host includes the port.
	Host    string
	TLS     bool
	User    string
	Headers map[string]string
}

func (a RemoteAddress) String() string { return "sc://" + a.Host }

var (
	remoteForm  = regexp.MustCompile(`^sc://([\w.-]+|\[[0-9A-Fa-f:.]+\])(?::(\d{1,5}))?/?((?:;[^;]+)*);?$`)
	headerName  = regexp.MustCompile(`^x-[a-z0-9_.-]+$`)
	headerValue = regexp.MustCompile(`^[ -~]+$`)
)

// parseRemote never repeats the text, which may hold a token.
func parseRemote(text string) (RemoteAddress, error) {
	if text == "" {
		return RemoteAddress{}, nil
	}
	match := remoteForm.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return RemoteAddress{}, errors.New("expected sc://host:port, or sc://host:port/;use_ssl=true in quotes")
	}
	port := cmp.Or(match[2], "15002")
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return RemoteAddress{}, errors.New("expected a port from 1 to 65535")
	}
	address := RemoteAddress{Host: net.JoinHostPort(strings.Trim(match[1], "[]"), port), User: "lakesql", Headers: map[string]string{}}
	for _, parameter := range strings.Split(match[3], ";")[1:] {
		key, escaped, _ := strings.Cut(parameter, "=")
		value, err := url.PathUnescape(escaped)
		switch key = strings.ToLower(key); {
		case secret.NamedBy(key):
			return RemoteAddress{}, errors.New("an address must hold no secret: put the token in the environment variable LAKESQL_REMOTE_TOKEN")
		case err != nil || !headerValue.MatchString(value):
			return RemoteAddress{}, errors.New("expected each parameter as ;name=value, in ASCII")
		case key == "use_ssl":
			if address.TLS, err = parseBool(value); err != nil {
				return RemoteAddress{}, errors.New("expected use_ssl=true or use_ssl=false")
			}
		case key == "user_id":
			address.User = value
		case headerName.MatchString(key):
			address.Headers[key] = value
		default:
			return RemoteAddress{}, errors.New("the parameters are use_ssl, user_id, and headers whose names start with x-")
		}
	}
	return address, nil
}

func parseMinBytes(text string) (int64, error) {
	if strings.TrimSpace(text) == "0" {
		return 0, nil
	}
	return parseOptionalSize(text)
}
