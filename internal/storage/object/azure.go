package object

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"gocloud.dev/blob"
	"gocloud.dev/blob/azureblob"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// azureFolderMark is in the metadata of an empty blob that stands for a directory.
const azureFolderMark = "hdi_isfolder"

func isAzureFolder(stored *blob.Attributes) bool {
	return strings.EqualFold(stored.Metadata[azureFolderMark], "true")
}

// azureClouds has the cloud of each domain to which credentials are sent, whatever location a table's log names.
var azureClouds = map[string]string{
	storage.PublicAzure: storage.PublicAzure, "fabric.microsoft.com": storage.PublicAzure,
	"core.usgovcloudapi.net": "core.usgovcloudapi.net", "core.chinacloudapi.cn": "core.chinacloudapi.cn",
}

type azureService struct{ client *container.Client }

func openAzure(ctx context.Context, authority string, client *http.Client) (*blob.Bucket, service, error) {
	name, host, _ := strings.Cut(authority, "@")
	account, domain, _ := strings.Cut(host, ".dfs.")
	cloud, known := azureClouds[domain]
	if !known {
		return nil, nil, fault.New("INVALID_LOCATION", "%s is not a host of Azure Storage or OneLake", host).
			WithNext("for another endpoint, name the account as usual and give BlobEndpoint in AZURE_STORAGE_CONNECTION_STRING")
	}
	options := &container.ClientOptions{ClientOptions: azcore.ClientOptions{
		Transport: client, PerCallPolicies: []policy.Policy{trueNames{}},
		Retry: policy.RetryOptions{MaxRetries: attempts - 1, RetryDelay: 50 * time.Millisecond, MaxRetryDelay: longestPause},
	}}
	s := &azureService{}
	var err error
	switch s.client, err = azureClient(account, cloud, name, "https://"+account+".blob."+domain+"/"+url.PathEscape(name), options); {
	case errors.Is(err, errTokenWithoutAccount):
		return nil, nil, fault.New("STORAGE_BAD_CREDENTIALS", "AZURE_STORAGE_SAS_TOKEN is set without its account, so it was not sent to %s", host).
			WithNext("set AZURE_STORAGE_ACCOUNT to the account that the token was made for")
	case errors.Is(err, errOtherCloud):
		return nil, nil, fault.New("STORAGE_BAD_CREDENTIALS", "the credentials for %s are those of another Azure cloud, so they were not used for %s", account, host).
			WithNext("if they are for this host, set AZURE_STORAGE_DOMAIN=blob.%s, or give EndpointSuffix=%[1]s in the connection string", cloud)
	case err != nil:
		// The cause may quote the key.
		return nil, nil, noCredentials("abfss://"+authority, s.credentials(), nil)
	}
	opened, err := azureblob.OpenBucket(ctx, s.client, nil)
	return opened, s, err
}

var (
	errTokenWithoutAccount = errors.New("a SAS token has no account")
	errOtherCloud          = errors.New("the account is in another cloud")
)

// azureClient uses a secret from the environment only for the account that it is meant for.
// A key may go without one, since it only signs requests. A SAS token is itself sent, and
// a table's log can name anyone's account, even one of the same name in another cloud.
func azureClient(account, cloud, name, address string, options *container.ClientOptions) (*container.Client, error) {
	connection := os.Getenv("AZURE_STORAGE_CONNECTION_STRING")
	if lower := strings.ToLower(connection + ";"); strings.Contains(lower, "accountname="+account+";") || strings.Contains(lower, "//"+account+".blob.") {
		// The string has its own endpoint, which would stand in for the location's.
		if cloud != cmp.Or(storage.AzureCloudOf(connection), storage.AzureCloud()) {
			return nil, errOtherCloud
		}
		return container.NewClientFromConnectionString(connection, name, options)
	}
	named := cmp.Or(os.Getenv("AZURE_STORAGE_ACCOUNT"), os.Getenv("AZURE_STORAGE_ACCOUNT_NAME"))
	if key := cmp.Or(os.Getenv("AZURE_STORAGE_KEY"), os.Getenv("AZURE_STORAGE_ACCOUNT_KEY")); key != "" && cmp.Or(named, account) == account {
		credential, err := container.NewSharedKeyCredential(account, key)
		if err != nil {
			return nil, err
		}
		return container.NewClientWithSharedKeyCredential(address, credential, options)
	}
	switch token := os.Getenv("AZURE_STORAGE_SAS_TOKEN"); {
	case token == "":
	case named == account && cloud != storage.AzureCloud():
		return nil, errOtherCloud
	case named == account:
		return container.NewClientWithNoCredential(address+"?"+strings.TrimPrefix(token, "?"), options)
	case named == "":
		return nil, errTokenWithoutAccount
	}
	credential, err := azidentity.NewDefaultAzureCredential(nil)
	if err != nil {
		return nil, err
	}
	return container.NewClient(address, credential, options)
}

// trueNames undoes gocloud's own escapes, under which other engines would not find
// a file: every partition directory with a % in its name would be affected.
type trueNames struct{}

var azureUnescaper = strings.NewReplacer("__0x22__", "%22", "__0x23__", "%23", "__0x25__", "%25", "__0x3f__", "%3F", "__0x2f__", "/")

func (trueNames) Do(request *policy.Request) (*http.Response, error) {
	address, err := url.Parse(azureUnescaper.Replace(request.Raw().URL.String()))
	if err != nil {
		return nil, errors.New("a blob's address cannot be spelled")
	}
	request.Raw().URL = address
	return request.Next()
}

func (*azureService) credentials() string {
	return "AZURE_STORAGE_CONNECTION_STRING, AZURE_STORAGE_KEY, AZURE_STORAGE_SAS_TOKEN, or the Entra ID login (az login, AZURE_CLIENT_ID)"
}

func (*azureService) refusal(err error) refusal {
	response, ok := errors.AsType[*azcore.ResponseError](err)
	if !ok {
		// azidentity does not export the type of its error for a missing login.
		if _, failed := errors.AsType[*azidentity.AuthenticationFailedError](err); failed || err != nil && strings.Contains(err.Error(), "DefaultAzureCredential") {
			return refusal{reason: badCredentials, status: http.StatusUnauthorized, text: "Entra ID gave no token"}
		}
		return refusal{}
	}
	answer := refusal{status: response.StatusCode, text: spell(response.StatusCode, response.ErrorCode)}
	switch response.ErrorCode {
	case "ContainerNotFound", "FilesystemNotFound", "WorkspaceNotFound":
		answer.reason = noBucket
	case "AuthenticationFailed", "InvalidAuthenticationInfo", "NoAuthenticationInformation":
		answer.reason = badCredentials
	case "BlobAlreadyExists", "PathAlreadyExists":
		answer.reason = taken
	}
	return answer
}

// shapeListing asks for the metadata that marks directories. Not every endpoint can start at a name.
func (*azureService) shapeListing(as func(any) bool, _, _ string) {
	var options *container.ListBlobsHierarchyOptions
	if as(&options) {
		options.Include.Metadata = true
	}
}

func (*azureService) describe(object *blob.ListObject) (string, bool) {
	var item container.BlobItem
	if !object.As(&item) {
		return object.Key, false
	}
	for key, value := range item.Metadata {
		if strings.EqualFold(key, azureFolderMark) && value != nil && strings.EqualFold(*value, "true") {
			return *item.Name, true
		}
	}
	return *item.Name, false
}

func (*azureService) prepare(*blob.WriterOptions) {}

func (*azureService) traits() traits {
	return traits{pageSize: 5000, batchLimit: 256, tick: time.Second}
}

func (s *azureService) deleteBatch(ctx context.Context, keys []string) ([]error, error) {
	batch, err := s.client.NewBatchBuilder()
	if err != nil {
		return nil, errNoBatches
	}
	outcomes := make([]error, len(keys))
	for i, key := range keys {
		if outcomes[i] = errNoBatches; batch.Delete(key, nil) != nil {
			return nil, errNoBatches
		}
	}
	reply, err := s.client.SubmitBatch(ctx, batch, nil)
	if err != nil {
		// Each key then meets the cause, if it is not just that the account lacks batches.
		return nil, errNoBatches
	}
	for _, part := range reply.Responses {
		if part.ContentID != nil && *part.ContentID >= 0 && *part.ContentID < len(keys) {
			outcomes[*part.ContentID] = part.Error
		}
	}
	return outcomes, nil
}
