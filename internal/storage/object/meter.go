package object

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/lakesql/lakesql/internal/storage/stall"
)

// Traffic counts what has passed to and from object stores, retries included.
type Traffic struct{ Requests, BytesRead, BytesWritten int64 }

// Traffic returns the counts since the store was made.
func (s *Store) Traffic() Traffic {
	return Traffic{s.meter.requests.Load(), s.meter.read.Load(), s.meter.written.Load()}
}

// Since returns what was added to an earlier count.
func (t Traffic) Since(earlier Traffic) Traffic {
	return Traffic{t.Requests - earlier.Requests, t.BytesRead - earlier.BytesRead, t.BytesWritten - earlier.BytesWritten}
}

// maxConnections bounds the requests to one bucket at once, however many callers make them.
const maxConnections = 128

// resentKey leads from a context to a flag, which is set when a write of that
// context gets no clear answer. The SDKs send it again without a word.
type resentKey struct{}

type meter struct{ requests, read, written atomic.Int64 }

func (m *meter) client() *http.Client {
	transport := &http.Transport{
		Proxy:       http.ProxyFromEnvironment,
		DialContext: (&net.Dialer{Timeout: 10 * time.Second, KeepAlive: 30 * time.Second}).DialContext,
		// Connections are many and kept, and none is shared as under HTTP/2, since each has a limited rate.
		MaxConnsPerHost: maxConnections, MaxIdleConnsPerHost: maxConnections,
		IdleConnTimeout: 20 * time.Second, TLSHandshakeTimeout: 10 * time.Second,
		ExpectContinueTimeout: time.Second, DisableCompression: true,
	}
	return &http.Client{Transport: &metered{m, transport, stall.Watch(transport, stall.Limit)}}
}

type metered struct {
	*meter
	inner   *http.Transport
	watched http.RoundTripper
}

func (m *metered) RoundTrip(request *http.Request) (*http.Response, error) {
	m.requests.Add(1)
	if request.Body != nil && request.Body != http.NoBody {
		counted := *request
		counted.Body, request = &countedBody{ReadCloser: request.Body, count: &m.written}, &counted
	}
	response, err := m.watched.RoundTrip(request)
	if err == nil {
		response.Body = &countedBody{ReadCloser: response.Body, count: &m.read}
	}
	if err == nil && request.Method != http.MethodGet && request.Method != http.MethodHead {
		response, err = whole(response)
	}
	if doubt, ok := request.Context().Value(resentKey{}).(*atomic.Bool); ok && (err != nil || response.StatusCode >= http.StatusInternalServerError) {
		doubt.Store(true)
	}
	return response, err
}

// whole reads the small reply to a write, so that one that breaks off fails the
// request itself. Google's SDK would not send it again otherwise.
func whole(response *http.Response) (*http.Response, error) {
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close() // closing cannot lose what was read
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

type countedBody struct {
	io.ReadCloser
	count *atomic.Int64
}

func (b *countedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	b.count.Add(int64(n))
	return n, err
}
