// Package sparktest is a Spark Connect server on loopback whose answers a test supplies.
package sparktest

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/lakesql/lakesql/executor/internal/spark/internal/wire"
)

// Answer runs a statement. Its context ends when the statement is interrupted.
type Answer func(ctx context.Context, sql string) ([]arrow.RecordBatch, error)

// Server ends its stream after each response, so that a client must always reattach.
type Server struct {
	// Address is a value for lakesql.remote.
	Address string

	answer Answer
	server *grpc.Server

	mutex sync.Mutex
	seen  Seen
	runs  map[string]*run
}

// Seen is what clients have sent.
type Seen struct {
	Statements []string
	Settings   map[string]string
	Headers    metadata.MD
	// Opened and Released count sessions.
	Opened, Released int
}

type run struct {
	interrupt context.CancelFunc
	done      chan struct{}
	batches   []arrow.RecordBatch
	err       error
}

// Start serves until the test ends.
func Start(t testing.TB, answer Answer, options ...grpc.ServerOption) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Address: "sc://" + listener.Addr().String(), answer: answer, runs: map[string]*run{}, seen: Seen{Settings: map[string]string{}}}
	s.server = grpc.NewServer(append(options, grpc.UnknownServiceHandler(s.handle))...)
	go func() { _ = s.server.Serve(listener) }()
	t.Cleanup(s.Stop)
	return s
}

// Stop cuts every connection.
func (s *Server) Stop() { s.server.Stop() }

// Seen returns what has been sent so far.
func (s *Server) Seen() Seen {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	seen := s.seen
	seen.Statements, seen.Settings = slices.Clone(seen.Statements), maps.Clone(seen.Settings)
	return seen
}

// Failure is an error as Spark reports it.
func Failure(exception, class, message string) error {
	failure, err := status.New(codes.Internal, message).
		WithDetails(&errdetails.ErrorInfo{Domain: "org.apache.spark", Reason: exception, Metadata: map[string]string{"errorClass": class}})
	if err != nil {
		return err
	}
	return failure.Err()
}

func (s *Server) handle(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	method = strings.TrimPrefix(method, wire.Service)
	request := wire.New(method + "Request")
	if err := stream.RecvMsg(request.Proto()); err != nil {
		return err
	}
	switch method {
	case "ExecutePlan":
		return s.begin(request).send(stream, 0)
	case "ReattachExecute":
		s.mutex.Lock()
		known := s.runs[request.Get("operation_id").String()]
		s.mutex.Unlock()
		if known == nil {
			return Failure("org.apache.spark.SparkSQLException", "INVALID_HANDLE.OPERATION_NOT_FOUND", "Operation not found.")
		}
		sent, _ := strconv.Atoi(request.Get("last_response_id").String()) // none is 0
		return known.send(stream, sent)
	default:
		return stream.SendMsg(s.reply(stream.Context(), method, request).Proto())
	}
}

func (s *Server) reply(ctx context.Context, method string, request wire.Message) wire.Message {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.seen.Headers, _ = metadata.FromIncomingContext(ctx)
	reply := wire.New(method + "Response")
	switch method {
	case "AnalyzePlan":
		s.seen.Opened++
		wire.Set(reply, "spark_version.version", "4.1.0")
	case "Config":
		for _, pair := range request.Each("operation.set.pairs") {
			s.seen.Settings[pair.Get("key").String()] = pair.Get("value").String()
		}
	case "ReleaseSession":
		s.seen.Released++
		fallthrough
	case "Interrupt":
		for _, each := range s.runs {
			each.interrupt()
		}
	}
	return reply
}

func (s *Server) begin(request wire.Message) *run {
	sql := request.Get("plan.root.sql.query").String() + request.Get("plan.command.sql_command.input.sql.query").String()
	ctx, interrupt := context.WithCancel(context.Background())
	begun := &run{interrupt: interrupt, done: make(chan struct{})}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.seen.Statements, s.runs[request.Get("operation_id").String()] = append(s.seen.Statements, sql), begun
	go func() {
		defer close(begun.done)
		if begun.batches, begun.err = s.answer(ctx, sql); errors.Is(begun.err, context.Canceled) {
			begun.err = Failure("org.apache.spark.SparkSQLException", "OPERATION_CANCELED", "Operation has been canceled.")
		}
	}()
	return begun
}

func (r *run) send(stream grpc.ServerStream, sent int) error {
	select {
	case <-r.done:
	case <-stream.Context().Done():
		return stream.Context().Err()
	}
	if r.err != nil {
		return r.err
	}
	response := wire.Set(wire.New("ExecutePlanResponse"), "response_id", strconv.Itoa(sent+1))
	if sent == len(r.batches) {
		return stream.SendMsg(response.Make("result_complete").Proto())
	}
	var data bytes.Buffer
	writer := ipc.NewWriter(&data, ipc.WithSchema(r.batches[sent].Schema()))
	if err := errors.Join(writer.Write(r.batches[sent]), writer.Close()); err != nil {
		return err
	}
	return stream.SendMsg(wire.Set(response, "arrow_batch.data", data.Bytes()).Proto())
}
