package connect

import (
	"context"
	"crypto/x509"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"

	"github.com/lakesql/lakesql/executor/internal/spark/sparktest"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

func serverOf(fake *sparktest.Server) Server {
	return Server{Address: settings.RemoteAddress{Host: strings.TrimPrefix(fake.Address, "sc://")}, Patience: time.Minute}
}

func run(t *testing.T, server Server) ([][]table.Value, error) {
	t.Helper()
	session, err := Open(t.Context(), server)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return table.Collect(session.Command(t.Context(), "statement", nil))
}

func failing(err error) sparktest.Answer {
	return func(context.Context, string) ([]arrow.RecordBatch, error) { return nil, err }
}

func TestTheTokenTravelsOnlyOverTLSAndNeverShows(t *testing.T) {
	const token = "fake-token-for-tests"
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	fake := sparktest.Start(t, failing(sparktest.Failure("Exception", "", "saw Bearer "+token)),
		grpc.Creds(credentials.NewServerTLSFromCert(&certified.TLS.Certificates[0])))
	server := serverOf(fake)
	server.Token = token
	if _, err := run(t, server); fault.ClassOf(err) != "REMOTE_NEEDS_TLS" {
		t.Errorf("without TLS: %v", err)
	}
	server.Address.TLS, server.Roots = true, x509.NewCertPool()
	if _, err := run(t, server); fault.ClassOf(err) != Unreachable || fake.Seen().Headers != nil {
		t.Errorf("with an unknown certificate: %v, and the server saw %v", err, fake.Seen().Headers)
	}
	server.Roots.AddCert(certified.Certificate())
	if _, err := run(t, server); !strings.HasSuffix(fmt.Sprint(err), "saw Bearer [redacted]") {
		t.Errorf("an echo of the token gave: %v", err)
	}
	if got := fake.Seen().Headers["authorization"]; !slices.Equal(got, []string{"Bearer " + token}) {
		t.Errorf("the server saw %q", got)
	}
}

func TestABrokenStreamGoesOnWithoutRepeatingTheStatement(t *testing.T) {
	columns := table.Schema{table.Column("n", table.Of(table.Long))}
	answer := func(context.Context, string) (batches []arrow.RecordBatch, _ error) {
		for n := range int64(3) {
			for batch := range table.RowsOf(columns, []table.Value{table.IntValue(n)}).Batches {
				batches = append(batches, batch)
			}
		}
		return batches, nil
	}
	var calls atomic.Int32
	fake := sparktest.Start(t, answer, grpc.StreamInterceptor(func(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
		if err := handle(server, stream); err != nil || calls.Add(1)%2 == 1 {
			return err
		}
		return status.Error(codes.Unavailable, "cut")
	}))
	rows, err := run(t, serverOf(fake))
	if err != nil || len(rows) != 3 || rows[0][0].Int() != 0 || rows[2][0].Int() != 2 || len(fake.Seen().Statements) != 1 {
		t.Errorf("got %v and %v after %q", rows, err, fake.Seen().Statements)
	}
}

func TestSparksErrorsKeepTheirClass(t *testing.T) {
	for _, c := range []struct {
		exception, class, message string
		wantClass, wantMessage    string
		wantKind                  fault.Kind
	}{
		{"AnalysisException", "UNRESOLVED_ROUTINE", "[UNRESOLVED_ROUTINE] No `f`. SQLSTATE: 42883; line 1\nProject", "UNRESOLVED_ROUTINE", "No `f`.", fault.Failed},
		{"ConcurrentAppendException", "", "[DELTA_CONCURRENT_APPEND] Files\nwere added.", "DELTA_CONCURRENT_APPEND", "Files were added.", fault.Conflict},
		{"org.apache.iceberg.exceptions.ValidationException", "", "Found conflicting files", "REMOTE_FAILED", "Found conflicting files", fault.Conflict},
		{"org.apache.iceberg.exceptions.CommitStateUnknownException", "", "Timeout", table.OutcomeUnknown, "Timeout", fault.Failed},
		{"SparkSQLException", "INVALID_HANDLE.SESSION_CHANGED", "Restarted", table.OutcomeUnknown, "while the statement ran", fault.Failed},
	} {
		_, err := run(t, serverOf(sparktest.Start(t, failing(sparktest.Failure(c.exception, c.class, c.message)))))
		if got := fault.From(err); got.Class != c.wantClass || got.Kind != c.wantKind || !strings.HasSuffix(got.Message, c.wantMessage) {
			t.Errorf("%s gave kind %d: %v", c.exception, got.Kind, err)
		}
	}
}
