package storage

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// The schemes of locations in object stores. Resolve turns every other spelling into one of these.
const (
	S3    = "s3"
	GCS   = "gs"
	Azure = "abfss"
)

var (
	bucketName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)
	// A OneLake workspace stands where a container does, and has a freer name.
	azureAuthority = regexp.MustCompile(`^([^@:/?#]+)@([a-z0-9-]+)\.(?:dfs|blob)\.([a-z0-9.-]+)$`)
	signedQuery    = regexp.MustCompile(`(?i)\?(?:.*&)?(?:sig|sv|x-amz-[a-z-]+|x-goog-[a-z-]+)=`)
	azureAccount   = regexp.MustCompile(`(?i)(?:^|;)AccountName=([a-z0-9]+)`)
	azureCloud     = regexp.MustCompile(`(?:endpointsuffix=|\.blob\.)(core\.[a-z.]+)`)
)

// IsRemote reports whether a location is in an object store.
func IsRemote(location string) bool {
	return !strings.HasPrefix(location, "/") && strings.Contains(location, "://")
}

// SplitRemote parts a location into scheme://bucket and the key within it. For a local one, both are "".
func SplitRemote(location string) (bucket, key string) {
	if !IsRemote(location) {
		return "", ""
	}
	scheme, rest, _ := strings.Cut(location, "://")
	name, key, _ := strings.Cut(rest, "/")
	return scheme + "://" + name, key
}

// Workers is how many calls on files near a location are worth making at once. They mostly wait.
func Workers(location string) int {
	if IsRemote(location) {
		return 64
	}
	return 8
}

// Fetchers is how many files near a location to read at once, in work for which a disk wants local.
func Fetchers(location string, local int) int {
	if IsRemote(location) {
		return max(local, Workers(location))
	}
	return local
}

// Respell gives a location the scheme and host of the first of some addresses that
// is in the same bucket. Hadoop opens only the spellings that it was set up for.
func Respell(location string, models ...string) string {
	bucket, key := SplitRemote(location)
	for _, model := range models {
		spelled, _ := SplitRemote(model)
		if bucket == "" || spelled == bucket {
			break
		}
		if resolved, err := Resolve(spelled); err == nil && resolved == bucket {
			return strings.TrimSuffix(Join(spelled, key), "/")
		}
	}
	return location
}

// resolveRemote takes the path as it stands, as Hadoop does: nothing in it is an
// escape. Its errors echo only the scheme, since the rest may hold a secret.
func resolveRemote(given string) (string, error) {
	scheme, rest, _ := strings.Cut(given, ":")
	authority, key, _ := strings.Cut(strings.TrimPrefix(rest, "//"), "/")
	invalid := func(form string) error {
		return fault.New("INVALID_LOCATION", "the %s: location is not of the form %s", scheme, form).
			WithNext("write it so; credentials come from the environment, never from a location")
	}
	var bucket string
	switch scheme = strings.ToLower(scheme); scheme {
	case "s3", "s3a", "s3n", "gs", "gcs":
		if !bucketName.MatchString(authority) || signedQuery.MatchString(key) {
			return "", invalid(scheme + "://bucket/path")
		}
		if bucket = S3 + "://" + authority; scheme[0] == 'g' {
			bucket = GCS + "://" + authority
		}
	case "https":
		// This is what Azure's portal and Fabric give to copy, and it is a true URL.
		unescaped, err := url.PathUnescape(key)
		container, inner, _ := strings.Cut(unescaped, "/")
		if !azureAuthority.MatchString("c@" + strings.ToLower(authority)) {
			return "", unsupportedScheme(scheme)
		}
		if err != nil || strings.Contains(key, "?") {
			return "", invalid("https://account.dfs.core.windows.net/container/path")
		}
		return resolveRemote(Azure + "://" + container + "@" + authority + "/" + inner)
	case "abfss", "abfs", "wasbs", "wasb", "az", "azure":
		container, host, hasHost := strings.Cut(authority, "@")
		if account := defaultAzureAccount(); !hasHost && account != "" {
			host = account + ".dfs." + AzureCloud()
		}
		parts := azureAuthority.FindStringSubmatch(container + "@" + strings.ToLower(host))
		if parts == nil || signedQuery.MatchString(key) {
			return "", invalid("abfss://container@account.dfs.core.windows.net/path, or az://container/path with AZURE_STORAGE_ACCOUNT set")
		}
		bucket = Azure + "://" + parts[1] + "@" + parts[2] + ".dfs." + parts[3]
	default:
		return "", unsupportedScheme(scheme)
	}
	return strings.TrimSuffix(bucket+path.Clean("/"+key), "/"), nil
}

func unsupportedScheme(scheme string) error {
	return fault.New("UNSUPPORTED_STORAGE", "locations of the form %s://… are not supported", scheme).
		WithNext("use a path on a local disk, or s3://, abfss:// or gs://")
}

func defaultAzureAccount() string {
	account := cmp.Or(os.Getenv("AZURE_STORAGE_ACCOUNT"), os.Getenv("AZURE_STORAGE_ACCOUNT_NAME"))
	if match := azureAccount.FindStringSubmatch(os.Getenv("AZURE_STORAGE_CONNECTION_STRING")); match != nil {
		return cmp.Or(account, match[1])
	}
	return account
}

// PublicAzure is the domain of Azure's public cloud.
const PublicAzure = "core.windows.net"

// AzureCloud returns the domain of the cloud in which the environment's account lies.
func AzureCloud() string {
	domain := strings.TrimPrefix(strings.ToLower(os.Getenv("AZURE_STORAGE_DOMAIN")), "blob.")
	return cmp.Or(domain, AzureCloudOf(os.Getenv("AZURE_STORAGE_CONNECTION_STRING")), PublicAzure)
}

// AzureCloudOf returns the domain of the cloud that a connection string names, or "".
func AzureCloudOf(connection string) string {
	if match := azureCloud.FindStringSubmatch(strings.ToLower(connection)); match != nil {
		return match[1]
	}
	return ""
}

// WithoutGhosts drops from a directory's entries, up to the first that is really there,
// the subdirectories that some object stores go on listing after their last file has gone.
func WithoutGhosts(ctx context.Context, store Store, directory string, entries []Entry) ([]Entry, error) {
	for ; IsRemote(directory) && len(entries) > 0 && entries[0].Kind == Directory; entries = entries[1:] {
		if _, err := store.Stat(ctx, Join(directory, entries[0].Name)); !errors.Is(err, fs.ErrNotExist) {
			return entries, err
		}
	}
	return entries, nil
}
