package object

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	gcs "cloud.google.com/go/storage"
	"github.com/googleapis/gax-go/v2"
	"gocloud.dev/blob"
	"gocloud.dev/blob/gcsblob"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"
)

type gcsService struct{}

func openGCS(ctx context.Context, name string, client *http.Client) (*blob.Bucket, service, error) {
	var s gcsService
	// The SDK finds an emulator by this variable, and sends it no credentials.
	if os.Getenv("STORAGE_EMULATOR_HOST") == "" {
		tokens, err := google.DefaultTokenSource(ctx, gcs.ScopeReadWrite)
		if err != nil {
			return nil, nil, noCredentials("gs://"+name, s.credentials(), err)
		}
		client.Transport = &oauth2.Transport{Source: tokens, Base: client.Transport}
	}
	native, err := gcs.NewClient(ctx, option.WithHTTPClient(client), gcs.WithJSONReads(), gcs.WithDisabledClientMetrics())
	if err != nil {
		return nil, nil, err
	}
	// Every write of ours can be repeated: it is conditional, or of a name that only we use, or of a hint.
	cutOrTransient := func(err error) bool { return errors.Is(err, io.EOF) || gcs.ShouldRetry(err) }
	native.SetRetry(gcs.WithPolicy(gcs.RetryAlways), gcs.WithErrorFunc(cutOrTransient), gcs.WithMaxAttempts(attempts), gcs.WithBackoff(gax.Backoff{Initial: 100 * time.Millisecond, Max: longestPause}))
	opened, err := gcsblob.OpenBucket(ctx, nil, name, &gcsblob.Options{Client: native})
	return opened, s, err
}

func (gcsService) credentials() string {
	return "GOOGLE_APPLICATION_CREDENTIALS, gcloud auth application-default login, or the machine's service account"
}

func (gcsService) refusal(err error) refusal {
	if _, failed := errors.AsType[*oauth2.RetrieveError](err); failed {
		return refusal{reason: badCredentials, status: http.StatusUnauthorized, text: "Google gave no token"}
	}
	var answer refusal
	if response, ok := errors.AsType[*googleapi.Error](err); ok {
		answer = refusal{status: response.Code, text: spell(response.Code, response.Message)}
	} else if errors.Is(err, gcs.ErrObjectNotExist) || errors.Is(err, gcs.ErrBucketNotExist) {
		answer = refusal{status: http.StatusNotFound, text: spell(http.StatusNotFound)}
	}
	if errors.Is(err, gcs.ErrBucketNotExist) {
		answer.reason = noBucket
	}
	return answer
}

func (gcsService) shapeListing(as func(any) bool, prefix, first string) {
	var query *gcs.Query
	if first != "" && as(&query) {
		query.StartOffset = prefix + first
	}
}

func (gcsService) describe(object *blob.ListObject) (string, bool) {
	var stored gcs.ObjectAttrs
	object.As(&stored)
	return stored.Name + stored.Prefix, false
}

func (gcsService) prepare(*blob.WriterOptions) {}

func (gcsService) traits() traits {
	return traits{pageSize: 1000, batchLimit: 1000, startsAnywhere: true, tick: time.Millisecond}
}

// deleteBatch is not in Google's SDK for Go.
func (gcsService) deleteBatch(context.Context, []string) ([]error, error) { return nil, errNoBatches }
