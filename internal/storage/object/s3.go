package object

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"gocloud.dev/blob"
	"gocloud.dev/blob/s3blob"
)

type s3Service struct {
	client *s3.Client
	bucket string
}

func openS3(ctx context.Context, name string, client *http.Client) (*blob.Bucket, service, error) {
	s := &s3Service{bucket: name}
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"), config.WithLogger(logging.Nop{}))
	if err == nil {
		_, err = settings.Credentials.Retrieve(ctx)
	}
	if err != nil {
		return nil, nil, noCredentials("s3://"+name, s.credentials(), err)
	}
	// The SDK's own transport holds the certificates of AWS_CA_BUNDLE.
	if own, ok := settings.HTTPClient.(*awshttp.BuildableClient); ok {
		client.Transport.(*metered).inner.TLSClientConfig = own.GetTransport().TLSClientConfig
	}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	s.client = s3.NewFromConfig(settings, func(options *s3.Options) {
		options.HTTPClient, options.Retryer = client, s3Retryer()
		if options.BaseEndpoint == nil {
			return
		}
		// Other servers seldom have a host name for each bucket, or Amazon's newer checksums.
		options.UsePathStyle = !strings.EqualFold(os.Getenv("AWS_VIRTUAL_HOSTED_STYLE_REQUEST"), "true")
		if os.Getenv("AWS_REQUEST_CHECKSUM_CALCULATION") == "" {
			options.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		}
	})
	opened, err := s3blob.OpenBucket(ctx, s.client, name, nil)
	return opened, s, err
}

func s3Retryer() aws.Retryer {
	return retry.NewStandard(func(options *retry.StandardOptions) {
		options.MaxAttempts, options.RateLimiter = attempts, ratelimit.None
		options.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) { return backoff(attempt), nil })
		options.Retryables = append(options.Retryables,
			// Two conditional writes met, and neither need have won.
			retry.RetryableErrorCode{Codes: map[string]struct{}{"ConditionalRequestConflict": {}}},
			retry.RetryableHTTPStatusCode{Codes: map[int]struct{}{http.StatusTooManyRequests: {}}},
			// A reply broke off.
			retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
				if _, cut := errors.AsType[*smithy.DeserializationError](err); cut {
					return aws.TrueTernary
				}
				return aws.UnknownTernary
			}))
	})
}

func (*s3Service) credentials() string {
	return "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, AWS_PROFILE, or the machine's role"
}

// s3KeyError is the failure of one key of a batch.
type s3KeyError struct{ refusal }

func (e s3KeyError) Error() string { return e.text }

func (*s3Service) refusal(err error) (answer refusal) {
	if one, ok := errors.AsType[s3KeyError](err); ok {
		return one.refusal
	}
	response, ok := errors.AsType[*smithyhttp.ResponseError](err)
	if !ok || response.HTTPStatusCode() < http.StatusMultipleChoices {
		return refusal{}
	}
	var code, message string
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		code, message = api.ErrorCode(), api.ErrorMessage()
	}
	answer = refusal{status: response.HTTPStatusCode(), region: response.Response.Header.Get("X-Amz-Bucket-Region")}
	switch code {
	case "NoSuchBucket":
		answer.reason = noBucket
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken", "TokenRefreshRequired":
		answer.reason, message = badCredentials, "" // some servers repeat them
	case "PermanentRedirect", "AuthorizationHeaderMalformed", "IllegalLocationConstraintException":
		answer.reason = wrongRegion
	case "ConditionalRequestConflict", "NoSuchUpload":
		// Neither says whether the file is there.
		answer.status = http.StatusServiceUnavailable
	}
	if answer.status == http.StatusMovedPermanently {
		answer.reason = wrongRegion
	}
	answer.text = spell(response.HTTPStatusCode(), code, message)
	return answer
}

// shapeListing names a key just before the first, since S3 only starts after one.
func (*s3Service) shapeListing(as func(any) bool, prefix, first string) {
	var input *s3.ListObjectsV2Input
	if first == "" || !as(&input) {
		return
	}
	before := strings.ToValidUTF8(first[:len(first)-1], "")
	if last := first[len(first)-1]; '0' < last && last < utf8.RuneSelf {
		before += string(rune(last-1)) + "~"
	}
	input.StartAfter = aws.String(prefix + before)
}

func (*s3Service) describe(object *blob.ListObject) (string, bool) {
	var stored types.Object
	if object.As(&stored) {
		return aws.ToString(stored.Key), false
	}
	return object.Key, false
}

// prepare has a cancelled upload aborted all the same, so that its parts are not kept and billed.
func (s *s3Service) prepare(options *blob.WriterOptions) {
	options.BeforeWrite = func(as func(any) bool) error {
		var manager *transfermanager.Client
		if as(&manager) {
			*manager = *transfermanager.New(s.client, func(o *transfermanager.Options) {
				o.PartSizeBytes, o.Concurrency, o.FailTimeout = partSize, partsAtOnce, 30*time.Second
				o.MultipartUploadThreshold = int64(max(options.BufferSize, partSize))
				o.RequestChecksumCalculation = s.client.Options().RequestChecksumCalculation
			})
		}
		return nil
	}
}

// traits keeps commits to the kind of put that the probe tries: other servers than
// Amazon's may enforce its condition, and not that of an upload in parts.
func (*s3Service) traits() traits {
	return traits{pageSize: 1000, batchLimit: 1000, commitLimit: 1 << 30, startsAnywhere: true, tick: time.Second}
}

func (s *s3Service) deleteBatch(ctx context.Context, keys []string) ([]error, error) {
	objects := make([]types.ObjectIdentifier, len(keys))
	for i := range keys {
		objects[i].Key = &keys[i]
	}
	reply, err := s.client.DeleteObjects(ctx, &s3.DeleteObjectsInput{Bucket: &s.bucket, Delete: &types.Delete{Objects: objects}})
	if err != nil {
		return nil, err
	}
	// The request succeeds whatever became of each key.
	answered := map[string]error{}
	for _, deleted := range reply.Deleted {
		answered[aws.ToString(deleted.Key)] = nil
	}
	for _, failed := range reply.Errors {
		answer := refusal{text: aws.ToString(failed.Code) + " " + aws.ToString(failed.Message)}
		if aws.ToString(failed.Code) == "AccessDenied" {
			answer.status = http.StatusForbidden
		}
		answered[aws.ToString(failed.Key)] = s3KeyError{answer}
	}
	outcomes := make([]error, len(keys))
	for i, key := range keys {
		if outcome, ok := answered[key]; !ok || outcome != nil {
			outcomes[i] = cmp.Or(outcome, errNoBatches)
		}
	}
	return outcomes, nil
}
