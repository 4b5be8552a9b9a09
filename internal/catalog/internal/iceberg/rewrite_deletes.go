package iceberg

import (
	"cmp"
	"context"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/deletes"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	deleteSizeKey, defaultDeleteSize = "write.delete.target-file-size-bytes", 64 << 20
	deleteGranularityKey             = "write.delete.granularity"
)

// deleteSource is the state behind one of table.PositionDeletes.Files.
type deleteSource struct {
	entry iceberg.ManifestEntry
	stats table.Stats
}

func (d *deleteSource) Stats() table.Stats { return d.stats }

func (*deleteSource) Deleted(context.Context) (*roaring64.Bitmap, error) { return nil, nil }

func (*icebergTable) CountDeletes(file *table.File) (files, vectors int) {
	// A vector comes first, and a data file has one at most.
	entries := file.Source.(*fileSource).deletes
	if len(entries) > 0 && deletes.IsVector(entries[0].DataFile()) {
		vectors = 1
	}
	return len(entries) - vectors, vectors
}

func (*icebergTable) PositionDeletes(base *table.Snapshot) (listed table.PositionDeletes, err error) {
	s := sourceOf(base)
	known, _, _ := findProperty(deleteSizeKey)
	size, err := known.check(cmp.Or(s.properties[deleteSizeKey], strconv.Itoa(defaultDeleteSize)))
	if err != nil {
		return listed, fault.From(err).WithNext("change it with ALTER TABLE … SET TBLPROPERTIES")
	}
	if listed.TargetSize, err = strconv.ParseInt(size, 10, 64); err != nil {
		return listed, err
	}
	listed.Settled = s.takesVectors()
	for _, entry := range s.deletes {
		data := entry.DataFile()
		if data.ContentType() != iceberg.EntryContentPosDeletes {
			continue
		}
		file := &table.File{Size: deletesSize(data), Rows: data.Count(), Spec: s.specs[data.SpecID()]}
		if file.Location, err = keeper.Location(data.FilePath()); err != nil {
			return listed, err
		}
		if file.Partition, err = translate.Partition(file.Spec, data); err != nil {
			return listed, err
		}
		file.Source = &deleteSource{entry, translate.Stats(s.columns, data, file.Spec, file.Partition)}
		listed.Files, listed.Settled = append(listed.Files, file), listed.Settled && deletes.IsVector(data)
	}
	return listed, nil
}

func (s *source) takesVectors() bool { return s.loaded.Metadata().Version() >= 3 }

// deletesSize leaves out the other vectors in the same file.
func deletesSize(file iceberg.DataFile) int64 {
	if size := file.ContentSizeInBytes(); size != nil && deletes.IsVector(file) {
		return *size
	}
	return file.FileSizeBytes()
}

// deleteRewrite replaces position deletes by others that delete the same live rows.
type deleteRewrite struct {
	commit
	// groupOf has the entries that go.
	groupOf map[producer.Key]int
	// outputs each become a delete file or a vector.
	outputs [][]table.Thinned
	// sequence is the greatest of the entries', and so at least that of each data file.
	sequence int64
}

// newDeleteRewrite reads the deletes, of which those of no live data file are left behind.
func (t *icebergTable) newDeleteRewrite(ctx context.Context, base *table.Snapshot, groups [][]*table.File, targetSize int64) (*deleteRewrite, error) {
	r := &deleteRewrite{commit: commit{table: t, base: base}, groupOf: map[producer.Key]int{}}
	for number, group := range groups {
		for _, file := range group {
			entry := file.Source.(*deleteSource).entry
			r.groupOf[producer.KeyOf(entry)], r.sequence = number, max(r.sequence, entry.SequenceNum())
		}
	}
	marked := make([]*roaring64.Bitmap, len(base.Files))
	err := parallel.For(ctx, runtime.GOMAXPROCS(0), len(marked), func(ctx context.Context, i int) (err error) {
		marked[i], err = base.Files[i].Source.(*fileSource).applying.MarkedBy(ctx, r.carried(base.Files[i]))
		return err
	})
	if err != nil {
		return nil, err
	}
	byGroup := make([][]table.Thinned, len(groups))
	copies := make(map[string]int, len(base.Files))
	for _, file := range base.Files {
		copies[file.Location]++
	}
	for i, file := range base.Files {
		if !marked[i].IsEmpty() {
			// With a later sequence number, the new marks could reach a copy that the old did not.
			if copies[file.Location] > 1 {
				return nil, errListedTwice()
			}
			number := r.groupOf[producer.KeyOf(r.replaced(file)[0])]
			byGroup[number] = append(byGroup[number], table.Thinned{File: file, Deleted: marked[i]})
		}
	}
	s := sourceOf(base)
	for number, thinned := range byGroup {
		if s.takesVectors() || !strings.EqualFold(s.properties[deleteGranularityKey], "partition") {
			r.outputs = slices.AppendSeq(r.outputs, slices.Chunk(thinned, 1))
		} else {
			r.outputs = append(r.outputs, shareFiles(thinned, groups[number], targetSize)...)
		}
	}
	return r, nil
}

// replaced returns the entries that apply to a data file and go.
func (r *deleteRewrite) replaced(file *table.File) []iceberg.ManifestEntry {
	return slices.DeleteFunc(file.Source.(*fileSource).applying.ByPosition(), func(entry iceberg.ManifestEntry) bool {
		_, goes := r.groupOf[producer.KeyOf(entry)]
		return !goes
	})
}

// carried returns the entries whose positions a data file's new marks must hold. A
// vector hides all other position deletes, so it takes in even those that stay.
func (r *deleteRewrite) carried(file *table.File) []iceberg.ManifestEntry {
	replaced := r.replaced(file)
	if len(replaced) > 0 && sourceOf(r.base).takesVectors() {
		return file.Source.(*fileSource).applying.ByPosition()
	}
	return replaced
}

// shareFiles packs data files' positions in order of path, at the inputs' bytes per position.
func shareFiles(thinned []table.Thinned, inputs []*table.File, targetSize int64) (outputs [][]table.Thinned) {
	var rows int64
	for _, input := range inputs {
		rows += input.Rows
	}
	perPosition := float64(table.TotalSize(inputs)) / float64(max(1, rows))
	slices.SortFunc(thinned, func(a, b table.Thinned) int { return strings.Compare(pathOf(a), pathOf(b)) })
	var filled float64
	for _, each := range thinned {
		// A delete file that names one data file applies to it even from another partition.
		if outputs == nil || filled >= float64(targetSize) || !samePartition(each.File, outputs[len(outputs)-1][0].File) {
			outputs, filled = append(outputs, nil), 0
		}
		outputs[len(outputs)-1], filled = append(outputs[len(outputs)-1], each), filled+perPosition*float64(each.Deleted.GetCardinality())
	}
	return outputs
}

func samePartition(a, b *table.File) bool {
	return a.Spec == b.Spec && slices.EqualFunc(a.Partition, b.Partition, func(x, y table.Value) bool {
		return table.Compare(x, y) == 0 && math.Signbit(x.Float()) == math.Signbit(y.Float())
	})
}

func (t *icebergTable) PreviewDeletes(ctx context.Context, base *table.Snapshot, groups [][]*table.File, targetSize int64) (int, error) {
	r, err := t.newDeleteRewrite(ctx, base, groups, targetSize)
	if err != nil {
		return 0, err
	}
	return len(r.outputs), nil
}

func (t *icebergTable) RewriteDeletes(ctx context.Context, base *table.Snapshot, groups [][]*table.File, targetSize int64, operation table.Operation) ([]int64, error) {
	started := t.now()
	r, err := t.newDeleteRewrite(ctx, base, groups, targetSize)
	if err != nil {
		return nil, err
	}
	r.change = table.Change{Operation: operation, KeepsRows: true, Started: started}
	if err = r.write(ctx); err == nil {
		err = r.publish(ctx)
	}
	if err != nil {
		if fault.ClassOf(err) != table.OutcomeUnknown {
			t.discard(ctx, r.deletesWritten)
		}
		return nil, err
	}
	sizes := make([]int64, len(r.added))
	for i, added := range r.added {
		sizes[i] = deletesSize(added.File)
	}
	return sizes, nil
}

func (r *deleteRewrite) write(ctx context.Context) (err error) {
	var files []iceberg.DataFile
	if sourceOf(r.base).takesVectors() && len(r.outputs) > 0 {
		files, err = r.writeVectors(ctx, slices.Concat(r.outputs...))
	} else {
		files, err = r.writePositionFiles(ctx, r.outputs)
	}
	for _, file := range files {
		r.added = append(r.added, producer.Addition{File: file, Sequence: &r.sequence})
	}
	return err
}

func (r *deleteRewrite) publish(ctx context.Context) (err error) {
	attempts := r.table.newAttempts(ctx)
	defer attempts.end(&err)
	_, err = r.table.transact(ctx, sourceOf(r.base).loaded, func(current *icetable.Table) ([]icetable.Update, error) {
		if err := r.check(ctx, current); err != nil {
			return nil, err
		}
		return r.snapshotUpdates(ctx, attempts, current.Metadata(), current.Metadata(), func(entry iceberg.ManifestEntry) bool {
			_, goes := r.groupOf[producer.KeyOf(entry)]
			return goes
		})
	})
	return err
}

// check refuses a table in which the old deletes do not apply as they did in the base.
func (r *deleteRewrite) check(ctx context.Context, current *icetable.Table) error {
	if err := checkSameShape(sourceOf(r.base).loaded.Metadata(), current.Metadata()); err != nil || currentVersion(current.Metadata()) == r.base.Version {
		return err
	}
	latest, err := r.table.snapshotOf(ctx, current, table.AsOf{CountsOnly: true})
	if err != nil {
		return err
	}
	live := 0
	for _, entry := range sourceOf(latest).deletes {
		if _, goes := r.groupOf[producer.KeyOf(entry)]; goes {
			live++
		}
	}
	if live < len(r.groupOf) {
		return conflict(concurrentDeleteDelete, "another writer has removed a delete file that this statement rewrites")
	}
	// A rollback can bring back a data file whose positions were left behind.
	for _, pair := range [][2]*table.Snapshot{{r.base, latest}, {latest, r.base}} {
		others := filesByLocation(pair[1].Files)
		for _, file := range pair[0].Files {
			if carried, other := r.carried(file), others[file.Location]; len(carried) > 0 && (other == nil || !maps.Equal(keysOf(carried), keysOf(r.carried(other)))) {
				return conflict(concurrentDeleteDelete, "another writer has changed %s, or which of its rows are deleted", file.Location)
			}
		}
	}
	return nil
}

func keysOf(entries []iceberg.ManifestEntry) map[producer.Key]bool {
	keys := make(map[producer.Key]bool, len(entries))
	for _, entry := range entries {
		keys[producer.KeyOf(entry)] = true
	}
	return keys
}
