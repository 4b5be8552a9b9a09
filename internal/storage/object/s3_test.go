package object

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/s3test"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

const file = "s3://lake/t/file"

func expectClass(t *testing.T, err error, class string) {
	t.Helper()
	if fault.ClassOf(err) != class || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want an error of class %s", err, class)
	}
}

func TestS3Conforms(t *testing.T) {
	server := s3test.Start(t, time.Now)
	storagetest.Conform(t, storage.Router{Remote: &Store{}}, "s3://lake/t")
	if open := server.OpenUploads(); open > 0 {
		t.Errorf("%d failed uploads were not aborted", open)
	}
}

func TestS3Refusals(t *testing.T) {
	server := s3test.Start(t, time.Now)
	for _, refusal := range []struct {
		status      int
		code, class string
	}{
		{403, "InvalidAccessKeyId", "STORAGE_BAD_CREDENTIALS"}, {403, "SignatureDoesNotMatch", "STORAGE_BAD_CREDENTIALS"},
		{400, "ExpiredToken", "STORAGE_BAD_CREDENTIALS"}, {403, "AccessDenied", "STORAGE_ACCESS_DENIED"},
		{404, "NoSuchBucket", "STORAGE_BUCKET_NOT_FOUND"}, {301, "PermanentRedirect", "STORAGE_WRONG_REGION"},
	} {
		server.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) {
			w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
			s3test.Refuse(w, refusal.status, refusal.code)
		})
		ctx, store := t.Context(), &Store{}
		_, statErr := store.Stat(ctx, file)
		_, listErr := store.List(ctx, file)
		_, openErr := store.Open(ctx, file)
		for _, err := range []error{statErr, listErr, openErr, store.PutIfAbsent(ctx, file, nil)} {
			expectClass(t, err, refusal.class)
		}
		if refusal.status == 301 && !strings.Contains(listErr.Error(), "eu-north-1") {
			t.Errorf("the region is not named: %v", listErr)
		}
	}
}

func TestS3RetriesThrottlingAndCutBodies(t *testing.T) {
	server := s3test.Start(t, time.Now)
	server.Put("t/file", []byte("0123456789"))
	var tries atomic.Int32
	server.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		switch tries.Add(1) {
		case 1:
			s3test.Refuse(w, http.StatusServiceUnavailable, "SlowDown")
		case 2:
			w.Header().Set("Content-Length", "10")
			_, _ = io.WriteString(w, "01234")
		default:
			serve(w, r)
		}
	})
	if data, err := (&Store{}).ReadAll(t.Context(), file); string(data) != "0123456789" || tries.Load() != 3 {
		t.Errorf("%q after %d requests: %v", data, tries.Load(), err)
	}
}

func TestS3ThatIgnoresConditions(t *testing.T) {
	server := s3test.Start(t, time.Now)
	server.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		r.Header.Del("If-None-Match")
		serve(w, r)
	})
	allowed := false
	store := &Store{AllowUnsafeCommits: func() bool { return allowed }}
	expectClass(t, store.PutIfAbsent(t.Context(), file, []byte("1")), "STORAGE_UNSAFE_COMMIT")
	if keys := server.Keys(""); len(keys) > 0 {
		t.Errorf("left behind: %q", keys)
	}
	allowed = true
	first, second := store.PutIfAbsent(t.Context(), file, []byte("1")), store.PutIfAbsent(t.Context(), file, []byte("2"))
	if first != nil || !errors.Is(second, fs.ErrExist) || string(server.Get("t/file")) != "1" {
		t.Errorf("the first put gave %v, and the second %v", first, second)
	}
}

func TestS3LosesTheReplyThatCompletesAnUpload(t *testing.T) {
	server := s3test.Start(t, time.Now)
	var lost atomic.Bool
	server.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if r.Method == http.MethodPost && r.URL.Query().Has("uploadId") && !lost.Swap(true) {
			serve(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		serve(w, r)
	})
	err := (&Store{}).PutStream(t.Context(), file, false, func(out io.Writer) error {
		_, err := out.Write(make([]byte, partSize+1))
		return err
	})
	if err != nil || !lost.Load() || len(server.Get("t/file")) != partSize+1 {
		t.Errorf("lost: %t, %v", lost.Load(), err)
	}
}

func TestS3DeletesInBatches(t *testing.T) {
	server := s3test.Start(t, time.Now)
	locations := make([]string, 2500)
	for i := range locations {
		locations[i] = fmt.Sprint("s3://lake/t/", i)
	}
	locations[2400] += "locked"
	gone, err := storage.Deletion{Store: &Store{}, Workers: 1}.Run(t.Context(), locations)
	expectClass(t, err, "STORAGE_ACCESS_DENIED")
	if requests := server.Requests(); len(requests) != 3 || gone[2400] || slices.Contains(slices.Delete(gone, 2400, 2401), false) {
		t.Errorf("requests: %q", requests)
	}
}

func TestS3SplitsALongListing(t *testing.T) {
	for kind, name := range map[string]func(int) string{
		"random":  func(i int) string { return "part-" + uuid.NewMD5(uuid.Nil, fmt.Append(nil, i)).String() },
		"counted": func(i int) string { return fmt.Sprintf("%08d", 7*i) },
	} {
		server := s3test.Start(t, time.Now)
		want := []string{"z"}
		server.Put("t/z/inner", nil)
		for i := range 4500 {
			want = append(want, name(i))
			server.Put("t/"+name(i), nil)
		}
		entries, err := (&Store{}).List(t.Context(), "s3://lake/t")
		slices.Sort(want)
		if err != nil || !slices.EqualFunc(entries, want, func(entry storage.Entry, name string) bool { return entry.Name == name }) {
			t.Errorf("%s: %d of %d entries: %v", kind, len(entries), len(want), err)
		}
		if starts := slices.Compact(slices.Sorted(slices.Values(server.Requests()))); len(starts) < 4 || len(starts) > 16 {
			t.Errorf("%s: ranges: %q", kind, starts)
		}
	}
}

// The probe is a plain put, so it says nothing of how a server completes an upload in parts.
func TestS3ThatIgnoresConditionsOnUploadsInParts(t *testing.T) {
	server := s3test.Start(t, time.Now)
	server.Put("t/file", []byte("theirs"))
	server.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if r.URL.Query().Has("uploadId") {
			r.Header.Del("If-None-Match")
		}
		serve(w, r)
	})
	err := (&Store{}).PutIfAbsent(t.Context(), file, make([]byte, partSize+1))
	if stored := server.Get("t/file"); !errors.Is(err, fs.ErrExist) || string(stored) != "theirs" {
		t.Errorf("the file has %d bytes after: %v", len(stored), err)
	}
}

func TestS3DirectoryThatCannotBeListedIsNotMissing(t *testing.T) {
	s3test.Start(t, time.Now).Put("t/p=etc.../file", []byte("rows"))
	const directory = "s3://lake/t/p=etc..."
	ctx, store := t.Context(), &Store{}
	_, listErr := store.List(ctx, directory)
	_, statErr := store.Stat(ctx, directory)
	for _, err := range []error{listErr, statErr, store.DeleteDirectory(ctx, directory)} {
		expectClass(t, err, "INVALID_LOCATION")
	}
}

func TestS3AnswersWithOtherBytesThanAskedFor(t *testing.T) {
	server := s3test.Start(t, time.Now)
	server.Put("t/file", []byte("0123456789"))
	ctx, store := t.Context(), &Store{}
	server.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		r.Header.Del("Range")
		serve(w, r)
	})
	_, err := store.OpenTail(ctx, file, 10, 4)
	expectClass(t, err, badReply)

	server.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) { writeUnsized(w) })
	_, err = store.ReadAll(ctx, file)
	expectClass(t, err, badReply)
	_, err = store.Open(ctx, file)
	expectClass(t, err, badReply)
}

// writeUnsized answers with no Content-Length.
func writeUnsized(w http.ResponseWriter) {
	_ = http.NewResponseController(w).Flush()
	_, _ = io.WriteString(w, "0123456789")
}

func TestS3ReadsAgainWhatFailsItsChecksum(t *testing.T) {
	var tries atomic.Int32
	s3test.Start(t, time.Now).Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) {
		w.Header().Set("X-Amz-Checksum-Crc32", "y/Q5Jg==") // CBF43926, the check value of CRC-32
		_, _ = io.WriteString(w, map[bool]string{true: "123456780", false: "123456789"}[tries.Add(1) == 1])
	})
	if data, err := (&Store{}).ReadAll(t.Context(), file); string(data) != "123456789" {
		t.Errorf("%q: %v", data, err)
	}
}
