package connect

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// The classes of error for a server that does not answer, and for one that does not let us in.
const (
	Unreachable = "REMOTE_UNREACHABLE"
	Denied      = "REMOTE_ACCESS_DENIED"
)

var (
	leadingClass = regexp.MustCompile(`^\s*\[([A-Z][A-Z0-9_.]*)\] `)
	// trailer is the plan, SQL or stack that follows the sentences of a message.
	trailer = regexp.MustCompile(`(?s)(?: SQLSTATE: |\n\nJVM stacktrace|\n== SQL|\n\tat ).*`)
	// forgotten are the classes by which a server says that it no longer knows a statement.
	forgotten = regexp.MustCompile(`^INVALID_(?:HANDLE|CURSOR)`)
	lostRace  = regexp.MustCompile(`\bDELTA_(?:CONCURRENT_|METADATA_CHANGED|PROTOCOL_CHANGED)|\.CommitFailedException|` +
		`\.ValidationException.*(?:conflicting|Missing required files|Cannot commit)`)
)

// sparkFailure returns what Spark itself said of an error, or nil if it came from the way there.
func sparkFailure(err error) *errdetails.ErrorInfo {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == "org.apache.spark" {
			return info
		}
	}
	return nil
}

func (s *Session) explain(ctx context.Context, err error) error {
	failure, info := status.Convert(err), sparkFailure(err)
	text := s.redacted(failure.Message())
	switch code := failure.Code(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case code == codes.Unauthenticated, code == codes.PermissionDenied:
		return fault.New(Denied, "%s refused access", s.Address).WithCause(text).WithNext("put a valid token in %s", TokenVariable)
	case info == nil:
		return fault.New(Unreachable, "no Spark Connect server answers at %s", s.Address).WithCause(text).
			WithNext("check the address, use_ssl, and that the server is running; RESET lakesql.remote runs statements here")
	}
	message, class := trailer.ReplaceAllString(text.Error(), ""), info.GetMetadata()["errorClass"]
	if match := leadingClass.FindStringSubmatch(message); match != nil {
		message, class = message[len(match[0]):], cmp.Or(class, match[1])
	}
	if class == "" || strings.HasPrefix(class, "_LEGACY") {
		class = "REMOTE_FAILED"
	}
	explained := fault.New(class, "Spark at %s says: %s", s.Address, cmp.Or(strings.Join(strings.Fields(message), " "), info.GetReason()))
	switch whole := class + " " + info.GetReason() + " " + message; {
	case strings.Contains(whole, "CommitStateUnknownException"):
		explained.Class = table.OutcomeUnknown
	case lostRace.MatchString(whole):
		return explained.WithKind(fault.Conflict).WithNext("run the statement again")
	case class == "UNRESOLVED_ROUTINE", strings.HasPrefix(class, "PARSE_SYNTAX_ERROR"), strings.HasPrefix(class, "UNSUPPORTED_"):
		return explained.WithNext("write it another way, or RESET lakesql.remote to run it here")
	}
	return explained
}

// lost is the error for a statement that was sent, and whose end was not heard.
func (s *Session) lost(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return fault.New(table.OutcomeUnknown, "%s was told to stop the statement, and did not confirm it", s.Address).WithKind(fault.Interrupted)
	}
	return fault.New(table.OutcomeUnknown, "the connection to %s was lost while the statement ran", s.Address).
		WithCause(s.redacted(status.Convert(cause).Message()))
}
