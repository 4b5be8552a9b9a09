package object

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

const (
	// requestFailed is the class of a refusal that no other class explains.
	requestFailed = "STORAGE_REQUEST_FAILED"
	// badReply is that of a read that was answered with other bytes than it asked for.
	badReply = "STORAGE_BAD_REPLY"
)

// reason is what a refusal means, in terms that all the services share.
type reason uint8

const (
	byStatus reason = iota // the HTTP status says it all
	noBucket
	badCredentials
	wrongRegion
	taken
)

// refusal is a service's answer to a request that failed.
type refusal struct {
	reason reason
	status int
	// text holds no secret: an error code, and a message where the service keeps secrets out of those.
	text string
	// region is the bucket's true one, if the service named it.
	region string
}

// explain goes by the service's own answer. gocloud's codes would pass off a missing
// bucket, a wrong region, an unknown host and even a denial as a missing file.
func (b *bucket) explain(ctx context.Context, operation, key string, err error) error {
	if err == nil {
		return nil
	}
	location, answer := strings.TrimSuffix(storage.Join(b.name, key), "/"), b.refusal(err)
	if ctx.Err() != nil && answer.status == 0 {
		return pathError(operation, location, errors.Join(ctx.Err(), storage.ErrUnsettled))
	}
	failure := func(class, what string) *fault.Error {
		return fault.New(class, "cannot %s %s: %s", operation, location, what).WithCause(errors.New(answer.text))
	}
	switch {
	case answer.reason == noBucket:
		return failure("STORAGE_BUCKET_NOT_FOUND", "there is no such bucket or container").WithNext("check its name, the account and the endpoint; lakesql does not create buckets")
	case answer.reason == wrongRegion:
		return failure("STORAGE_WRONG_REGION", "the bucket is in another region").WithNext("set AWS_REGION to %s", cmp.Or(answer.region, "the bucket's region"))
	case answer.reason == badCredentials, answer.status == http.StatusUnauthorized:
		return failure("STORAGE_BAD_CREDENTIALS", "the credentials are missing, wrong or expired").WithNext("check %s", b.credentials())
	case answer.status == http.StatusForbidden:
		return failure("STORAGE_ACCESS_DENIED", "access was denied").WithCause(denial(answer.text)).
			WithNext("allow these credentials to %s there, or use others: %s", operation, b.credentials())
	case answer.status == http.StatusNotFound:
		return pathError(operation, location, fs.ErrNotExist)
	case answer.reason == taken, answer.status == http.StatusPreconditionFailed:
		return pathError(operation, location, fs.ErrExist)
	case answer.status == 0:
		return failure("STORAGE_UNREACHABLE", "the store did not answer").WithCause(storage.Unsettled(withoutAddress(err))).WithNext("check the network and the endpoint, and run it again")
	case answer.transient():
		return failure("STORAGE_UNAVAILABLE", "the store kept failing or throttling").WithCause(storage.Unsettled(answer.text)).WithNext("run it again later")
	default:
		return failure(requestFailed, "the store refused").WithNext("look the cause up in the store's documentation")
	}
}

func (r refusal) transient() bool {
	return r.status >= 500 && r.status != http.StatusNotImplemented || r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout
}

func spell(status int, parts ...string) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, strings.Join(parts, " ")))
}

// withoutAddress drops the URL from an error of the network, since it may be a signed one.
func withoutAddress(err error) string {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err.Error()
	}
	return err.Error()
}

type denial string

func (d denial) Error() string      { return string(d) }
func (denial) Is(target error) bool { return target == fs.ErrPermission }

func noCredentials(location, where string, cause error) error {
	return fault.New("STORAGE_BAD_CREDENTIALS", "there are no usable credentials for %s", location).WithCause(cause).WithNext("check %s", where)
}
