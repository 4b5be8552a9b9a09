package keeper

import (
	"cmp"
	"context"
	"database/sql"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/catalog/glue"
	"github.com/apache/iceberg-go/catalog/rest"
	sqlcatalog "github.com/apache/iceberg-go/catalog/sql"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	_ "modernc.org/sqlite" // registers the driver

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/stall"
)

// Connect reaches the catalog that checked options describe, and writes nothing.
func Connect(ctx context.Context, store storage.Store, name string, options Options) (*Catalog, error) {
	return connect(ctx, store, name, options, false, stall.Limit)
}

// Establish shows that a catalog can be reached, and makes its SQLite file if there is none.
func Establish(ctx context.Context, store storage.Store, name string, options Options) error {
	catalog, err := connect(ctx, store, name, options, true, stall.Limit)
	if err != nil {
		return err
	}
	defer catalog.Close()
	_, err = catalog.service.ListNamespaces(ctx, nil)
	return catalog.explain(err)
}

func connect(ctx context.Context, store storage.Store, name string, options Options, create bool, patience time.Duration) (_ *Catalog, err error) {
	c := &Catalog{name: name, options: options, store: store}
	switch options["type"] {
	case "sql":
		err = c.connectSQL(create)
	case "rest":
		err = c.connectREST(ctx, patience)
	case "glue":
		err = c.connectGlue(ctx, patience)
	default:
		_, err = CheckOptions(name, options)
	}
	if err != nil {
		c.Close()
		return nil, c.explain(err)
	}
	return c, nil
}

// storedName is the name under which a SQL catalog's rows are kept.
func (c *Catalog) storedName() string { return cmp.Or(c.options["catalog-name"], c.name) }

func (c *Catalog) connectSQL(create bool) (err error) {
	mode := "rw"
	if create {
		mode = "rwc"
	}
	// A transaction that reads and then writes fails at once if another is writing; commits are tried again.
	source := url.URL{Scheme: "file", Path: c.options["uri"], RawQuery: "mode=" + mode + "&_pragma=busy_timeout(30000)"}
	if c.database, err = sql.Open("sqlite", source.String()); err != nil {
		return err
	}
	c.service, err = sqlcatalog.NewCatalog(c.storedName(), c.database, sqlcatalog.SQLite, iceberg.Properties{"init_catalog_tables": strconv.FormatBool(create)})
	return err
}

func (c *Catalog) connectREST(ctx context.Context, patience time.Duration) (err error) {
	o := c.options
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		ForceAttemptHTTP2: true, TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: time.Minute,
	}
	options := []rest.Option{rest.WithWarehouseLocation(o["warehouse"]), rest.WithPrefix(o["prefix"]), rest.WithCustomTransport(everySnapshot{stall.Watch(transport, patience)})}
	// Stated here too, since a request that everySnapshot must change loses its signature.
	options = append(options, rest.WithAdditionalProps(iceberg.Properties{"snapshot-loading-mode": string(rest.SnapshotModeAll)}))
	if token := os.Getenv(secretVariable(c.name, "TOKEN")); token != "" {
		options, c.secrets = append(options, rest.WithOAuthToken(token)), []string{token}
	} else if credential := os.Getenv(secretVariable(c.name, "CREDENTIAL")); credential != "" {
		secret := credential[strings.Index(credential, ":")+1:]
		options, c.secrets = append(options, rest.WithCredential(credential)), []string{credential, secret, url.QueryEscape(secret)}
	}
	if len(c.secrets) > 0 && (!keepsSecrets(o["uri"]) || !keepsSecrets(cmp.Or(o["oauth2-server-uri"], o["uri"]))) {
		return fault.New("CATALOG_NEEDS_TLS", "the catalog %s has an http:// address, over which anyone could read its secret", c.name).
			WithKind(fault.Refused).WithNext("create the catalog with an https:// address")
	}
	if o["scope"] != "" {
		options = append(options, rest.WithScope(o["scope"]))
	}
	if o["oauth2-server-uri"] != "" {
		address, err := url.Parse(o["oauth2-server-uri"])
		if err != nil {
			return err
		}
		options = append(options, rest.WithAuthURI(address))
	}
	if strings.EqualFold(o["rest.sigv4-enabled"], "true") {
		options = append(options, rest.WithSigV4RegionSvc(o["rest.signing-region"], o["rest.signing-name"]))
	}
	// The client keeps this context for renewing its token.
	c.service, err = rest.NewCatalog(context.WithoutCancel(ctx), c.name, o["uri"], options...)
	return err
}

// everySnapshot asks for whole tables. A server's configuration can make iceberg-go ask for
// only the snapshots that refs name, and the files of the rest would then pass for orphans.
type everySnapshot struct{ inner http.RoundTripper }

func (e everySnapshot) RoundTrip(request *http.Request) (*http.Response, error) {
	if query := request.URL.Query(); query.Get("snapshots") == string(rest.SnapshotModeRefs) {
		query.Set("snapshots", string(rest.SnapshotModeAll))
		request = request.Clone(request.Context())
		request.URL.RawQuery = query.Encode()
	}
	return e.inner.RoundTrip(request)
}

func (c *Catalog) connectGlue(ctx context.Context, patience time.Duration) error {
	settings, err := config.LoadDefaultConfig(ctx, config.WithRegion(c.options["glue.region"]),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(patience)))
	if err != nil {
		return err
	}
	if endpoint := c.options["glue.endpoint"]; endpoint != "" {
		settings.BaseEndpoint = &endpoint
	}
	properties := glue.AwsProperties{}
	if id := c.options["glue.id"]; id != "" {
		properties[glue.CatalogIdKey] = id
	}
	c.service, err = glue.NewCatalog(glue.WithAwsConfig(settings), glue.WithAwsProperties(properties))
	return err
}
