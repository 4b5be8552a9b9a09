package keeper

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage/s3test"
	"github.com/lakesql/lakesql/internal/table"
)

// restServer serves one table of a SQL catalog by the REST protocol.
type restServer struct {
	backing *site
	// before runs ahead of a commit, and a status other than 0 replaces the reply to one that succeeded.
	before func()
	status int
}

// restSite's server has its clients ask for only the snapshots that refs name.
func restSite(t *testing.T) (*site, *restServer) {
	server, mux := &restServer{backing: sqlSite(t)}, http.NewServeMux()
	mux.HandleFunc("GET /v1/config", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"defaults":{},"overrides":{"snapshot-loading-mode":"refs"}}`)
	})
	mux.HandleFunc("GET /v1/namespaces", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, `{"namespaces":[["db"]]}`) })
	mux.HandleFunc("GET /v1/namespaces/db/tables/t", server.load)
	mux.HandleFunc("POST /v1/namespaces/db/tables/t", server.commit)
	mux.HandleFunc("POST /v1/namespaces/db/register", server.register)
	listener := httptest.NewServer(mux)
	t.Cleanup(listener.Close)
	return newSite(t).through(map[string]string{"type": "rest", "uri": listener.URL}), server
}

func refuse(w http.ResponseWriter, status int, message string) {
	http.Error(w, fmt.Sprintf(`{"error":{"message":%q,"type":"Exception","code":%d}}`, message, status), status)
}

func reply(w http.ResponseWriter, uri string, metadata icetable.Metadata) {
	_, _ = fmt.Fprintf(w, `{"metadata-location":%q,"metadata":%s}`, uri, must(json.Marshal(metadata)))
}

func (s *restServer) load(w http.ResponseWriter, r *http.Request) {
	loaded, err := s.backing.Load(r.Context())
	if err != nil {
		refuse(w, http.StatusNotFound, err.Error())
		return
	}
	metadata := loaded.Metadata()
	if r.URL.Query().Get("snapshots") == "refs" {
		var unnamed []int64
		for _, snapshot := range metadata.Snapshots() {
			if snapshot.SnapshotID != metadata.CurrentSnapshot().SnapshotID {
				unnamed = append(unnamed, snapshot.SnapshotID)
			}
		}
		metadata = must(icetable.UpdateTableMetadata(metadata, []icetable.Update{icetable.NewRemoveSnapshotsUpdate(unnamed, false)}, ""))
	}
	reply(w, loaded.MetadataLocation(), metadata)
}

func (s *restServer) register(w http.ResponseWriter, r *http.Request) {
	var request map[string]string
	switch {
	case json.NewDecoder(r.Body).Decode(&request) != nil || s.backing.catalog.Register(r.Context(), tableName, must(Location(request["metadata-location"]))) != nil:
		refuse(w, http.StatusConflict, "not registered")
	case s.status != 0:
		refuse(w, s.status, "the reply was lost")
	default:
		s.load(w, r)
	}
}

func (s *restServer) commit(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Requirements icetable.Requirements `json:"requirements"`
		Updates      icetable.Updates      `json:"updates"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	if s.before != nil {
		s.before()
	}
	switch metadata, uri, err := s.backing.catalog.service.CommitTable(r.Context(), tableName, request.Requirements, request.Updates); {
	case err != nil:
		refuse(w, http.StatusConflict, err.Error())
	case s.status != 0:
		refuse(w, s.status, "the reply was lost")
	default:
		reply(w, uri, metadata)
	}
}

func TestRESTCommitRecognisesItself(t *testing.T) {
	s, server := restSite(t)
	base := s.create()
	for _, server.status = range []int{http.StatusGatewayTimeout, http.StatusConflict} {
		base = must(s.Commit(t.Context(), base, addSnapshot(base, int64(server.status), time.Now())))
	}
	server.status = http.StatusGatewayTimeout
	_, err := s.Commit(t.Context(), base, set("a"))
	s.expectClass(err, table.OutcomeUnknown)
}

// The files of a snapshot that is left out would pass for orphans.
func TestRESTLoadsEverySnapshotWhateverTheServerAdvises(t *testing.T) {
	s, server := restSite(t)
	s.create()
	for id := range int64(2) {
		base := server.backing.load()
		must(server.backing.Commit(t.Context(), base, addSnapshot(base, id+1, time.Now())))
	}
	if got := len(s.load().Metadata().Snapshots()); got != 2 {
		t.Errorf("loaded %d of the 2 snapshots", got)
	}
}

func TestRESTRegistrationRecognisesItself(t *testing.T) {
	s, server := restSite(t)
	byPath := Hinted(s.store, s.root, time.Now)
	first := must(byPath.Create(t.Context(), s.first(nil)))
	second := must(byPath.Commit(t.Context(), first, set("a")))
	server.status = http.StatusGatewayTimeout
	s.check(s.catalog.Register(t.Context(), tableName, must(Location(second.MetadataLocation()))))
	// The loser of a race for the name changes nothing.
	s.expectClass(s.catalog.Register(t.Context(), tableName, must(Location(first.MetadataLocation()))), "TABLE_OR_VIEW_ALREADY_EXISTS")
	if got := s.load().MetadataLocation(); got != second.MetadataLocation() {
		t.Errorf("the catalog has %s", got)
	}
}

func TestRESTCommitRequiresItsBase(t *testing.T) {
	s, server := restSite(t)
	base := s.create()
	server.before = func() {
		must(server.backing.Commit(t.Context(), server.backing.load(), addSnapshot(base, 7, time.Now())))
	}
	if _, err := s.Commit(t.Context(), base, set("a")); !errors.Is(err, ErrStale) {
		t.Errorf("a commit that an append overtook: %v", err)
	}
}

func TestSecretsStayOutOfErrors(t *testing.T) {
	const secret = "s3cr3t"
	s := newSite(t)
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		refuse(w, http.StatusUnauthorized, "unknown: "+r.Header.Get("Authorization"))
	}))
	defer echo.Close()
	t.Setenv("LAKESQL_CATALOG_MY_LAKE_TOKEN", secret)
	_, err := Connect(t.Context(), s.store, "my-lake", Options{"type": "rest", "uri": echo.URL})
	if s.expectClass(err, "CATALOG_ACCESS_DENIED"); !strings.Contains(err.Error(), "Bearer ***") {
		t.Errorf("the token was not sent, or not struck: %v", err)
	}
	for _, given := range []map[string]string{
		{"type": "rest", "uri": echo.URL, "token": secret},
		{"type": "rest", "uri": "https://me:" + secret + "@localhost"},
		{"type": "rest", "uri": "https://localhost?token=" + secret},
		{"type": "sql", "uri": "postgresql://me:" + secret + "@localhost/db"},
		{"type": "glue", "s3.secret-access-key": secret},
		{"type": secret},
	} {
		if _, err := CheckOptions("lake", given); fault.ClassOf(err) != "INVALID_CATALOG_OPTION" || strings.Contains(err.Error(), secret) {
			t.Errorf("%v: %v", given, err)
		}
	}
	for address, want := range map[string]bool{"https://a.example": true, "http://127.0.0.1:1": true, "http://a.example": false} {
		if keepsSecrets(address) != want {
			t.Errorf("%s keeps secrets: want %v", address, want)
		}
	}
}

func TestSQLCatalogNamesTables(t *testing.T) {
	s, ctx := sqlSite(t), t.Context()
	c, file := s.catalog, must(Location(s.create().MetadataLocation()))
	s.check(c.CreateNamespace(ctx, []string{"db", "inner"}))
	s.check(c.Register(ctx, []string{"db", "u"}, file))
	s.expectClass(c.Register(ctx, []string{"db", "u"}, file), "TABLE_OR_VIEW_ALREADY_EXISTS")
	s.expectClass(c.Register(ctx, []string{"none", "u"}, file), "SCHEMA_NOT_FOUND")
	s.expectClass(c.Register(ctx, []string{"db", "v"}, file+"x"), "ICEBERG_METADATA_UNREADABLE")
	s.expectClass(c.DropNamespace(ctx, []string{"db"}), "SCHEMA_NOT_EMPTY")
	s.check(c.Drop(ctx, tableName))
	got := fmt.Sprint(must(c.Namespaces(ctx, nil)), must(c.Namespaces(ctx, []string{"db"})), must(c.Tables(ctx, []string{"db"})))
	if got != "[[db]] [[db inner]] [u]" || must(c.Locate(ctx, tableName)) != "" || must(c.Locate(ctx, []string{"db", "u"})) != s.root {
		t.Errorf("the catalog holds %s", got)
	}
}

func TestASilentCatalogFailsTheStatement(t *testing.T) {
	s := newSite(t)
	s3test.Start(t, time.Now) // for its fake credentials
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	defer silent.Close()
	for _, options := range []Options{{"type": "rest", "uri": silent.URL}, {"type": "glue", "glue.endpoint": silent.URL}} {
		catalog, err := connect(t.Context(), s.store, "lake", options, false, 50*time.Millisecond)
		if err == nil {
			_, err = catalog.Namespaces(t.Context(), nil)
		}
		s.expectClass(err, "CATALOG_FAILED")
		if text := fmt.Sprint(fault.From(err).Cause); !regexp.MustCompile(`(?i)timeout|deadline exceeded`).MatchString(text) {
			t.Errorf("the cause for %s is %q", options["type"], text)
		}
	}
}

// The server may yet make the commit, so its files must stay.
func TestRESTCommitWithoutAnyReplyHasAnUnknownOutcome(t *testing.T) {
	s, server := restSite(t)
	base := s.create()
	server.before = func() { panic(http.ErrAbortHandler) }
	_, err := s.Commit(t.Context(), base, addSnapshot(base, 1, time.Now()))
	s.expectClass(err, table.OutcomeUnknown)
}
