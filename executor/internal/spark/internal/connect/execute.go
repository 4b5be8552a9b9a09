package connect

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/lakesql/lakesql/executor/internal/spark/internal/wire"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	retryPause                           = 200 * time.Millisecond
	interruptAll protoreflect.EnumNumber = 1
)

// Progress is told how many of the tasks known so far are done. It may be nil.
type Progress func(done, total int64)

// Query streams the rows of a query, in Spark's Arrow types. Cancelling ctx
// interrupts it. An error of class table.OutcomeUnknown says that it may still be running.
func (s *Session) Query(ctx context.Context, sql string, progress Progress) table.Batches {
	return s.execute(ctx, "plan.root.sql.query", sql, progress)
}

// Command is Query for a statement that is run for its effect.
func (s *Session) Command(ctx context.Context, sql string, progress Progress) table.Batches {
	return s.execute(ctx, "plan.command.sql_command.input.sql.query", sql, progress)
}

func (s *Session) execute(ctx context.Context, field, sql string, progress Progress) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		if err := ctx.Err(); err != nil {
			yield(nil, err)
			return
		}
		// The stream outlives an interruption, to hear how the job ended.
		listening, hangUp := context.WithCancel(context.WithoutCancel(ctx))
		defer hangUp()
		defer context.AfterFunc(ctx, func() {
			s.interrupt(listening)
			hangUp()
		})()
		run := &execution{session: s, id: uuid.NewString(), progress: progress}
		request := wire.Set(wire.Set(s.request("ExecutePlan"), field, sql), "operation_id", run.id)
		wire.Set(request.Add("request_options"), "reattach_options.reattachable", true)
		err := run.follow(ctx, listening, request, func(batch arrow.RecordBatch) bool { return yield(batch, nil) })
		if err != nil {
			yield(nil, err)
		}
	}
}

// interrupt asks again and again, since the first request may overtake the statement.
func (s *Session) interrupt(listening context.Context) {
	ctx, cancel := context.WithTimeout(listening, s.Patience)
	defer cancel()
	for again := true; again; again = pause(ctx) {
		_, _ = s.call(ctx, "Interrupt", wire.Set(s.request("Interrupt"), "interrupt_type", interruptAll)) // the stream tells whether it worked
	}
}

func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(retryPause):
		return true
	}
}

// execution is one statement, over as many streams as it takes.
type execution struct {
	session  *Session
	id       string
	progress Progress
	// last is the id of the last response, and broken when the failures since it began.
	last   string
	broken time.Time
}

func (e *execution) follow(ctx, listening context.Context, request wire.Message, take func(arrow.RecordBatch) bool) error {
	s := e.session
	for method := "ExecutePlan"; ; method = "ReattachExecute" {
		err := e.listen(listening, method, request, take)
		info := sparkFailure(err)
		_, explained := errors.AsType[*fault.Error](err)
		switch {
		case err == nil || explained:
			return err
		case errors.Is(err, io.EOF):
			// The server ends each stream after a while.
			e.broken = time.Time{}
		case forgotten.MatchString(info.GetMetadata()["errorClass"]):
			return s.lost(ctx, err)
		case info != nil:
			if failure := s.explain(context.WithoutCancel(ctx), err); ctx.Err() == nil || fault.ClassOf(failure) == table.OutcomeUnknown {
				return failure
			}
			return ctx.Err()
		case e.broken.IsZero():
			e.broken = time.Now()
		case time.Since(e.broken) > s.Patience || !pause(listening):
			return s.lost(ctx, err)
		}
		if request = wire.Set(s.request("ReattachExecute"), "operation_id", e.id); e.last != "" {
			wire.Set(request, "last_response_id", e.last)
		}
	}
}

// listen reads one stream. It returns nil once the result is complete or no longer wanted.
func (e *execution) listen(ctx context.Context, method string, request wire.Message, take func(arrow.RecordBatch) bool) error {
	s := e.session
	stream, err := s.connection.NewStream(s.withHeaders(ctx), &grpc.StreamDesc{ServerStreams: true}, wire.Service+method)
	if err != nil {
		return err
	}
	// After io.EOF here, receiving tells what went wrong.
	if err := errors.Join(stream.SendMsg(request.Proto()), stream.CloseSend()); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for {
		response := wire.New("ExecutePlanResponse")
		if err := stream.RecvMsg(response.Proto()); err != nil {
			return err
		}
		e.last, e.broken = response.Get("response_id").String(), time.Time{}
		var data []byte
		switch {
		case response.Has("result_complete"):
			return nil
		case response.Has("execution_progress") && e.progress != nil:
			var done, total int64
			for _, stage := range response.Each("execution_progress.stages") {
				done, total = done+stage.Get("num_completed_tasks").Int(), total+stage.Get("num_tasks").Int()
			}
			e.progress(done, total)
		case response.Has("arrow_batch"):
			data = response.Get("arrow_batch.data").Bytes()
		case response.Has("sql_command_result"):
			data = response.Get("sql_command_result.relation.local_relation.data").Bytes()
		}
		if more, err := decode(data, take); err != nil {
			return fault.New("REMOTE_BAD_RESULT", "the rows from %s cannot be read", s.Address).WithCause(err).WithNext("RESET lakesql.remote to run the statement here")
		} else if !more {
			return nil
		}
	}
}

func decode(data []byte, take func(arrow.RecordBatch) bool) (more bool, err error) {
	if len(data) == 0 {
		return true, nil
	}
	reader, err := ipc.NewReader(bytes.NewReader(data), ipc.WithAllocator(table.Allocator))
	if err != nil {
		return false, err
	}
	for reader.Next() {
		// The reader would otherwise empty the batch as it moves on.
		batch := reader.RecordBatch()
		if batch.Retain(); !take(batch) {
			return false, nil
		}
	}
	return true, reader.Err()
}
