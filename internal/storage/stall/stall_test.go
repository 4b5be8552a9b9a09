package stall

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestARequestEndsWhereverItsReplyStops(t *testing.T) {
	for name, sent := range map[string]string{"before the headers": "", "within the body": "half"} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if sent != "" {
					_, _ = io.WriteString(w, sent)
					_ = http.NewResponseController(w).Flush()
				}
				<-r.Context().Done()
			}))
			defer server.Close()
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
			if err != nil {
				t.Fatal(err)
			}
			response, err := Watch(&http.Transport{}, 200*time.Millisecond).RoundTrip(request)
			if err == nil {
				_, err = io.ReadAll(response.Body)
				_ = response.Body.Close() // only read
			}
			if err == nil {
				t.Error("a reply that never ended passed for a whole one")
			}
		})
	}
}
