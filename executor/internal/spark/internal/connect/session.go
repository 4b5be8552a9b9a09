// Package connect runs SQL in a session of a Spark Connect server.
//
// A statement is sent once and never again. If its stream breaks, the session
// attaches to it anew, and says so where it cannot learn how it ended.
package connect

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/lakesql/lakesql/executor/internal/spark/internal/wire"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
)

// TokenVariable names the environment variable that holds the bearer token.
const TokenVariable = "LAKESQL_REMOTE_TOKEN"

const (
	clientType  = "lakesql"
	oldestSpark = 4
	// dialTimeout bounds the wait for a host that does not answer at all.
	dialTimeout = 5 * time.Second
	// callTimeout bounds a call that runs no job. A cold server is slow to make its first session.
	callTimeout = 2 * time.Minute
)

// Server says how to reach a server.
type Server struct {
	Address settings.RemoteAddress
	Token   string
	// Patience is how long a broken stream is retried, and an interrupted job awaited.
	Patience time.Duration
	// Roots are the authorities to trust. Nil means the system's.
	Roots *x509.CertPool
}

// Session is one session of a server. It runs one statement at a time.
type Session struct {
	Server
	connection *grpc.ClientConn
	id         string
	// serverID tells the session from one that a restarted server would make under the same id.
	serverID string
}

// Open starts a session, which must be closed.
func Open(ctx context.Context, server Server) (*Session, error) {
	address, transport := server.Address, insecure.NewCredentials()
	switch {
	case address.TLS:
		transport = credentials.NewTLS(&tls.Config{RootCAs: server.Roots, MinVersion: tls.VersionTLS12})
	case server.Token != "":
		return nil, fault.New("REMOTE_NEEDS_TLS", "%s is set, and anyone could read it on its way to %s", TokenVariable, address).
			WithKind(fault.Refused).WithNext("write the address as %s/;use_ssl=true, or unset the variable", address)
	}
	backoff := grpc.ConnectParams{MinConnectTimeout: dialTimeout}
	backoff.Backoff.BaseDelay, backoff.Backoff.MaxDelay, backoff.Backoff.Multiplier = retryPause, time.Second, 2
	connection, err := grpc.NewClient("passthrough:///"+address.Host, grpc.WithTransportCredentials(transport), grpc.WithConnectParams(backoff),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)), grpc.WithDisableRetry(),
		// gRPC servers hang up on pings that come more often.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 5*time.Minute + time.Second}))
	s := &Session{Server: server, connection: connection, id: uuid.NewString()}
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	reply, err := s.call(ctx, "AnalyzePlan", s.request("AnalyzePlan").Make("spark_version"))
	if err != nil {
		_ = connection.Close() // nothing was started
		return nil, err
	}
	s.serverID = reply.Get("server_side_session_id").String()
	version := reply.Get("spark_version.version").String()
	first, _, _ := strings.Cut(version, ".")
	if major, err := strconv.Atoi(first); err != nil || major < oldestSpark {
		s.Close()
		return nil, fault.New("REMOTE_UNSUPPORTED", "%s runs Spark %s, and statements mean the same only on Spark %d or later", address, version, oldestSpark).
			WithNext("use a newer cluster")
	}
	return s, nil
}

// Close ends the session, and with it any job that is still running.
func (s *Session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
	defer cancel()
	// If this fails, the server drops the session once it has been idle.
	_, _ = s.call(ctx, "ReleaseSession", s.request("ReleaseSession"))
	_ = s.connection.Close()
}

// Set changes settings of the session.
func (s *Session) Set(ctx context.Context, values map[string]string) error {
	request := s.request("Config")
	for _, key := range slices.Sorted(maps.Keys(values)) {
		wire.Set(wire.Set(request.Add("operation.set.pairs"), "key", key), "value", values[key])
	}
	_, err := s.call(ctx, "Config", request)
	return err
}

// Has reports whether a setting has a value.
func (s *Session) Has(ctx context.Context, key string) (bool, error) {
	request := s.request("Config")
	request.List("operation.get_option.keys").Append(protoreflect.ValueOfString(key))
	reply, err := s.call(ctx, "Config", request)
	return err == nil && slices.ContainsFunc(reply.Each("pairs"), func(pair wire.Message) bool { return pair.Get("value").String() != "" }), err
}

func (s *Session) request(method string) wire.Message {
	request := wire.New(method + "Request")
	wire.Set(request, "session_id", s.id)
	wire.Set(request, "user_context.user_id", s.Address.User)
	if s.serverID != "" && method != "ReleaseSession" {
		wire.Set(request, "client_observed_server_side_session_id", s.serverID)
	}
	return wire.Set(request, "client_type", clientType)
}

func (s *Session) withHeaders(ctx context.Context) context.Context {
	headers := metadata.New(s.Address.Headers)
	if s.Token != "" {
		headers.Set("authorization", "Bearer "+s.Token)
	}
	return metadata.NewOutgoingContext(ctx, headers)
}

func (s *Session) call(ctx context.Context, method string, request wire.Message) (wire.Message, error) {
	bounded, cancel := context.WithTimeout(s.withHeaders(ctx), callTimeout)
	defer cancel()
	reply := wire.New(method + "Response")
	if err := s.connection.Invoke(bounded, wire.Service+method, request.Proto(), reply.Proto()); err != nil {
		return reply, s.explain(ctx, err)
	}
	return reply, nil
}

// redacted keeps only the text of what a server or a proxy said, less the token.
func (s *Session) redacted(text string) error {
	if s.Token != "" {
		text = strings.ReplaceAll(text, s.Token, "[redacted]")
	}
	return errors.New(text)
}
