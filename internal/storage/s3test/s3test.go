// Package s3test is an S3 server in memory, on loopback, whose requests a test can count and disturb.
package s3test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/storage"
)

// Bucket is the only one that exists.
const Bucket = "lake"

// Server holds the bucket's objects.
type Server struct {
	now func() time.Time

	mutex     sync.Mutex
	objects   map[string]object
	uploads   map[string]*upload
	requests  []string
	intercept Interceptor
}

// Interceptor stands before the server. It may answer itself, or call serve.
type Interceptor func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc)

type object struct {
	data     []byte
	modified time.Time
	metadata http.Header
}

type upload struct {
	parts    map[int][]byte
	metadata http.Header
}

// Start runs a server, and points the environment at it alone for the rest of the test.
func Start(t testing.TB, now func() time.Time) *Server {
	s := &Server{now: now, objects: map[string]object{}, uploads: map[string]*upload{}}
	server := httptest.NewServer(http.HandlerFunc(s.handle))
	t.Cleanup(server.Close)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ACCESS_KEY_ID": "fake", "AWS_SECRET_ACCESS_KEY": "fake-secret", "AWS_REGION": "us-east-1",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	return s
}

// Intercept puts an interceptor, or with nil none, before the server.
func (s *Server) Intercept(intercept Interceptor) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.intercept = intercept
}

// Put stores an object.
func (s *Server) Put(key string, data []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.objects[key] = object{data: data, modified: s.now()}
}

// Get returns an object's bytes.
func (s *Server) Get(key string) []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.objects[key].data
}

// Remove deletes the keys that start with a prefix.
func (s *Server) Remove(prefix string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	maps.DeleteFunc(s.objects, func(key string, _ object) bool { return strings.HasPrefix(key, prefix) })
}

// Keys lists in order those that start with a prefix.
func (s *Server) Keys(prefix string) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.keys(prefix)
}

func (s *Server) keys(prefix string) (keys []string) {
	for key := range s.objects {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// OpenUploads counts the multipart uploads that were neither completed nor aborted.
func (s *Server) OpenUploads() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.uploads)
}

// Requests returns those made since it was last called, each as Describe gives it.
func (s *Server) Requests() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// Describe spells a request as "GET key", "LIST prefix >start", "BATCH" and so on.
func Describe(r *http.Request) string {
	switch query := r.URL.Query(); {
	case query.Has("list-type"):
		return "LIST " + query.Get("prefix") + " >" + storage.Base("/"+query.Get("start-after"))
	case query.Has("delete"):
		return "BATCH"
	default:
		return r.Method + " " + strings.TrimPrefix(r.URL.Path, "/"+Bucket+"/")
	}
}

// Refuse answers with one of S3's errors.
func Refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>refused</Message></Error>", code)
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	intercept := s.intercept
	s.requests = append(s.requests, Describe(r))
	s.mutex.Unlock()
	if intercept == nil {
		s.serve(w, r)
	} else {
		intercept(w, r, s.serve)
	}
}
