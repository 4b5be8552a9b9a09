package executor

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/iceberg-go"
	iceio "github.com/apache/iceberg-go/io"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/table"
)

// iceRival changes the Iceberg table t of a lake with iceberg-go alone, as another engine would.
type iceRival struct{ *lake }

// newRivalledLake has its clock just behind the system's, by which the rival goes.
func newRivalledLake(t *testing.T) (*lake, iceRival) {
	l := newLake(t)
	l.clock.set(time.Now().Add(-time.Hour))
	return l, iceRival{l}
}

func (r iceRival) version() int {
	hint, err := os.ReadFile(r.path("t/metadata/version-hint.text"))
	r.must(err)
	version, err := strconv.Atoi(strings.TrimSpace(string(hint)))
	r.must(err)
	return version
}

func (r iceRival) metadataFile(version int) string {
	return r.path(fmt.Sprintf("t/metadata/v%d.metadata.json", version))
}

func (r iceRival) load() *icetable.Table {
	r.t.Helper()
	loaded, err := icetable.NewFromLocation(r.t.Context(), []string{"t"}, r.metadataFile(r.version()), iceio.LoadFSFunc(nil, r.dir), nil)
	r.must(err)
	return loaded
}

func (r iceRival) commit(change func(*icetable.Transaction) error) {
	r.t.Helper()
	transaction, next := r.load().NewTransaction(), r.version()+1
	r.must(change(transaction))
	staged, err := transaction.StagedTable()
	r.must(err)
	text, err := json.Marshal(staged.Metadata())
	r.must(err)
	r.must(os.WriteFile(r.metadataFile(next), text, 0o666))
	r.must(os.WriteFile(r.path("t/metadata/version-hint.text"), []byte(strconv.Itoa(next)), 0o666))
}

// deleteID commits an equality delete on the first column, a bigint called id.
func (r iceRival) deleteID(id int64) {
	r.t.Helper()
	keys := array.NewRecordBatch(table.Schema{table.Column("id", table.Of(table.Long))}.Arrow(),
		[]arrow.Array{table.NewArray(table.Of(table.Long), table.IntValue(id))}, 1)
	r.commit(func(transaction *icetable.Transaction) error {
		files, err := transaction.WriteEqualityDeletes(r.t.Context(), []int{1}, func(yield func(arrow.RecordBatch, error) bool) { yield(keys, nil) })
		if err != nil {
			return err
		}
		return transaction.NewRowDelta(nil).AddDeletes(files...).Commit(r.t.Context())
	})
}

// deleteFirstRows commits one position delete file for the first row of each file that holds one of the ids.
func (r iceRival) deleteFirstRows(ids string) {
	r.t.Helper()
	columns := table.Schema{{Name: "file_path", Type: table.Of(table.String), ID: 2147483546}, {Name: "pos", Type: table.Of(table.Long), ID: 2147483545}}
	var rows [][]table.Value
	for _, path := range r.run("SELECT DISTINCT _metadata.file_path FROM t WHERE id IN (" + ids + ") ORDER BY 1").lines() {
		rows = append(rows, []table.Value{table.StringValue("file://" + strings.TrimPrefix(strings.TrimPrefix(path, "file:"), "//")), table.IntValue(0)})
	}
	var content strings.Builder
	r.must(datafile.WriteAll(&content, table.RowsOf(columns, rows...), datafile.Compression{}))
	name := fmt.Sprintf("t/data/deletes-%d.parquet", r.version())
	r.write(name, content.String())
	file, err := iceberg.NewDataFileBuilder(*iceberg.UnpartitionedSpec, iceberg.EntryContentPosDeletes, "file://"+r.path(name), iceberg.ParquetFile,
		nil, nil, nil, int64(len(rows)), int64(content.Len()))
	r.must(err)
	r.commit(func(transaction *icetable.Transaction) error {
		return transaction.NewRowDelta(nil).AddDeletes(file.Build()).Commit(r.t.Context())
	})
}

// live returns the current snapshot's entries of one content.
func (r iceRival) live(content iceberg.ManifestContent) (entries []iceberg.ManifestEntry) {
	r.t.Helper()
	for _, manifest := range r.manifests() {
		if manifest.ManifestContent() == content {
			for entry, err := range manifest.Entries(iceio.LocalFS{}, true) {
				r.must(err)
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func (r iceRival) manifests() []iceberg.ManifestFile {
	r.t.Helper()
	manifests, err := r.load().CurrentSnapshot().Manifests(iceio.LocalFS{})
	r.must(err)
	return manifests
}

func (r iceRival) expectFiles(data, deletes int) {
	r.t.Helper()
	if gotData, gotDeletes := len(r.live(iceberg.ManifestContentData)), len(r.live(iceberg.ManifestContentDeletes)); gotData != data || gotDeletes != deletes {
		r.t.Errorf("got %d data files and %d delete files, want %d and %d", gotData, gotDeletes, data, deletes)
	}
}

// expectSummary checks the current snapshot's operation and some pairs of key and value.
func (r iceRival) expectSummary(operation string, pairs ...string) {
	r.t.Helper()
	summary := r.load().CurrentSnapshot().Summary
	if string(summary.Operation) != operation {
		r.t.Errorf("the operation is %s, want %s", summary.Operation, operation)
	}
	for _, pair := range pairs {
		if key, want, _ := strings.Cut(pair, "="); summary.Properties[key] != want {
			r.t.Errorf("the summary has %s=%s, want %s", key, summary.Properties[key], want)
		}
	}
}
