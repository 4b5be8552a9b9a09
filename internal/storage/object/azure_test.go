package object

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/storage"
)

const azureRoot = "abfss://lake@account.dfs.core.windows.net/t"

func startAzure(t *testing.T, handle http.HandlerFunc) *Store {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	t.Setenv("AZURE_STORAGE_CONNECTION_STRING", "AccountName=account;AccountKey=ZmFrZQ==;BlobEndpoint="+server.URL+"/account;")
	return &Store{}
}

func TestAzureDirectoriesAndPercentSigns(t *testing.T) {
	blob := func(name string, size int, metadata string) string {
		return fmt.Sprintf("<Blob><Name>t/h=0%%3A/%s</Name><Properties><Last-Modified>Tue, 01 Jan 2030 00:00:00 GMT</Last-Modified>"+
			"<Content-Length>%d</Content-Length></Properties><Metadata>%s</Metadata></Blob>", name, size, metadata)
	}
	const folder = "<hdi_isfolder>true</hdi_isfolder>"
	store := startAzure(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Get("prefix") == "t/h=0%3A/":
			_, _ = io.WriteString(w, "<EnumerationResults><Blobs>"+blob("a%20b", 1, "")+blob("empty", 0, folder)+blob("full", 0, folder)+
				"<BlobPrefix><Name>t/h=0%3A/full/</Name></BlobPrefix></Blobs><NextMarker/></EnumerationResults>")
		case r.URL.Path == "/account/lake/t/h=0%3A/a%20b":
			w.Header().Set("Last-Modified", "Tue, 01 Jan 2030 00:00:00 GMT")
			_, _ = io.WriteString(w, "x")
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	entries, err := store.List(t.Context(), azureRoot+"/h=0%3A")
	want := []storage.Entry{{Name: "a%20b"}, {Name: "empty", Kind: storage.Directory}, {Name: "full", Kind: storage.Directory}}
	if !slices.EqualFunc(entries, want, func(a, b storage.Entry) bool { return a.Name == b.Name && a.Kind == b.Kind }) {
		t.Errorf("%v, %v", entries, err)
	}
	if data, err := store.ReadAll(t.Context(), azureRoot+"/h=0%3A/a%20b"); string(data) != "x" {
		t.Errorf("%q, %v", data, err)
	}
}

func TestAzureRefusals(t *testing.T) {
	for code, want := range map[string]struct {
		status int
		class  string
	}{
		"AuthenticationFailed": {403, "STORAGE_BAD_CREDENTIALS"}, "ContainerNotFound": {404, "STORAGE_BUCKET_NOT_FOUND"},
		"AuthorizationPermissionMismatch": {403, "STORAGE_ACCESS_DENIED"},
	} {
		store := startAzure(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Ms-Error-Code", code)
			w.WriteHeader(want.status)
		})
		_, err := store.Stat(t.Context(), azureRoot)
		for _, err := range append(store.DeleteAll(t.Context(), []string{azureRoot + "/a", azureRoot + "/b"}), err) {
			expectClass(t, err, want.class)
		}
	}
}

// Opening a container sends nothing, so its address shows where the token would go.
func TestASASTokenGoesOnlyToTheAccountThatIsNamedBesideIt(t *testing.T) {
	for _, name := range []string{"CONNECTION_STRING", "KEY", "ACCOUNT_KEY", "ACCOUNT", "ACCOUNT_NAME", "DOMAIN"} {
		t.Setenv("AZURE_STORAGE_"+name, "")
	}
	t.Setenv("AZURE_STORAGE_SAS_TOKEN", "?sv=1&sig=fake")
	_, _, err := openAzure(t.Context(), "lake@ours.dfs.core.windows.net", &http.Client{})
	expectClass(t, err, "STORAGE_BAD_CREDENTIALS")

	t.Setenv("AZURE_STORAGE_ACCOUNT", "ours")
	for account, want := range map[string]bool{"ours": true, "theirs": false, "ours2": false} {
		_, opened, err := openAzure(t.Context(), "lake@"+account+".dfs.core.windows.net", &http.Client{})
		if err != nil {
			t.Fatal(err)
		}
		if address := opened.(*azureService).client.URL(); strings.Contains(address, "sig=fake") != want {
			t.Errorf("%s is reached at %s", account, address)
		}
	}
}

// Account names are unique only within a cloud.
func TestAzureCredentialsStayInTheirCloud(t *testing.T) {
	const public, china = "core.windows.net", "core.chinacloudapi.cn"
	for _, c := range []struct{ domain, connection, own, other string }{
		{"", "", public, china},
		{"blob." + china, "", china, public},
		{"", "AccountName=ours;AccountKey=ZmFrZQ==", public, china},
		{"", "AccountName=ours;AccountKey=ZmFrZQ==;EndpointSuffix=" + china, china, public},
		{"", "BlobEndpoint=https://ours.blob." + china + "/;SharedAccessSignature=sv=1&sig=fake", china, public},
	} {
		for name, value := range map[string]string{
			"DOMAIN": c.domain, "CONNECTION_STRING": c.connection, "ACCOUNT": "ours", "SAS_TOKEN": "sv=1&sig=fake", "KEY": "", "ACCOUNT_KEY": "",
		} {
			t.Setenv("AZURE_STORAGE_"+name, value)
		}
		if location, err := storage.Resolve("az://lake/t"); location != "abfss://lake@ours.dfs."+c.own+"/t" {
			t.Errorf("%v: az:// leads to %s, %v", c, location, err)
		}
		_, opened, err := openAzure(t.Context(), "lake@ours.dfs."+c.own, &http.Client{})
		if err != nil || !strings.HasPrefix(opened.(*azureService).client.URL(), "https://ours.blob."+c.own+"/lake") {
			t.Errorf("%v: its own account is not reached: %v", c, err)
		}
		_, _, err = openAzure(t.Context(), "lake@ours.dfs."+c.other, &http.Client{})
		expectClass(t, err, "STORAGE_BAD_CREDENTIALS")
	}
}
