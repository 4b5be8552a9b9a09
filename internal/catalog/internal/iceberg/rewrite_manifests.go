package iceberg

import (
	"context"
	"runtime"
	"slices"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

// manifestGroup is the manifests of one kind, and how many they are to become.
type manifestGroup struct {
	kind      producer.Kind
	manifests []iceberg.ManifestFile
	shares    int
}

// groupManifests chooses as Spark does: all of a kind, unless that is one which is not too large.
func groupManifests(metadata icetable.Metadata, manifests []iceberg.ManifestFile, spec int32) (groups []manifestGroup, kept []iceberg.ManifestFile, counts table.ManifestRewrite) {
	kept = slices.Clone(manifests)
	for _, content := range []iceberg.ManifestContent{iceberg.ManifestContentData, iceberg.ManifestContentDeletes} {
		group := manifestGroup{kind: producer.Kind{Content: content, Spec: spec}}
		var size, entries int64
		for _, manifest := range slices.Backward(manifests) { // oldest first
			if producer.KindOf(manifest) != group.kind {
				continue
			}
			group.manifests, size = append(group.manifests, manifest), size+manifest.Length()
			if live := manifest.AddedDataFiles() + manifest.ExistingDataFiles(); live >= 0 {
				entries += int64(live)
			} else {
				entries += manifest.Length() // format 1 need not count them
			}
		}
		wanted := 1 + (size-1)/producer.TargetSize(metadata)
		if group.manifests == nil || len(group.manifests) == 1 && wanted == 1 {
			continue
		}
		group.shares = int(min(wanted, entries))
		groups, kept = append(groups, group), slices.DeleteFunc(kept, func(m iceberg.ManifestFile) bool { return producer.KindOf(m) == group.kind })
		counts.Rewritten, counts.Added = counts.Rewritten+len(group.manifests), counts.Added+group.shares
	}
	for _, manifest := range kept {
		if manifest.PartitionSpecID() != spec {
			counts.OtherSpecs++
		}
	}
	return groups, kept, counts
}

func (*icebergTable) PreviewManifests(base *table.Snapshot, layout table.ManifestLayout) table.ManifestRewrite {
	s := sourceOf(base)
	_, _, counts := groupManifests(s.loaded.Metadata(), s.manifests, layout.Spec.ID)
	return counts
}

func (t *icebergTable) RewriteManifests(ctx context.Context, base *table.Snapshot, layout table.ManifestLayout, operation table.Operation) (counts table.ManifestRewrite, err error) {
	loaded, attempts := sourceOf(base).loaded, t.newAttempts(ctx)
	defer attempts.end(&err)
	_, err = t.transact(ctx, loaded, func(current *icetable.Table) ([]icetable.Update, error) {
		metadata := current.Metadata()
		if err := checkSameShape(loaded.Metadata(), metadata); err != nil {
			return nil, err
		}
		next := attempts.begin(metadata)
		inherited, err := next.Inherited()
		if err != nil {
			return nil, err
		}
		groups, kept, planned := groupManifests(metadata, inherited, layout.Spec.ID)
		if counts = planned; groups == nil {
			return nil, nil
		}
		var created []iceberg.ManifestFile
		for _, group := range groups {
			written, err := group.rewrite(ctx, next, layout)
			if err != nil {
				return nil, err
			}
			created = append(created, written...)
		}
		counts.Added = len(created)
		next.CountManifests(len(created), len(kept), counts.Rewritten)
		return next.Finish(append(created, kept...), icetable.OpReplace, summaryNotes(operation), producer.NextTime(metadata, t.now()))
	})
	return counts, err
}

// rewrite gives each new manifest a range of partitions, so that readers can skip it.
func (g manifestGroup) rewrite(ctx context.Context, next *producer.Snapshot, layout table.ManifestLayout) ([]iceberg.ManifestFile, error) {
	type keyedEntry struct {
		producer.Entry
		key []table.Value
	}
	read := make([][]keyedEntry, len(g.manifests))
	err := parallel.For(ctx, runtime.GOMAXPROCS(0), len(read), func(_ context.Context, i int) error {
		entries, err := next.Read(g.manifests[i])
		if err != nil {
			return err
		}
		for _, entry := range entries {
			partition, err := translate.Partition(layout.Spec, entry.Listed.DataFile())
			if err != nil {
				return err
			}
			key := make([]table.Value, len(layout.SortBy))
			for place, field := range layout.SortBy {
				key[place] = partition[field]
			}
			read[i] = append(read[i], keyedEntry{entry, key})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	sorted := slices.Concat(read...)
	slices.SortStableFunc(sorted, func(a, b keyedEntry) int { return slices.CompareFunc(a.key, b.key, table.Compare) })
	entries := make([]producer.Entry, len(sorted))
	for i, each := range sorted {
		entries[i] = each.Entry
	}
	var created []iceberg.ManifestFile
	// The last share takes all that is left, even if the manifest list counted none.
	for left := max(1, g.shares); left > 0; left-- {
		taken := len(entries) / left
		written, err := next.Write(g.kind, entries[:taken])
		if err != nil {
			return nil, err
		}
		created, entries = append(created, written...), entries[taken:]
	}
	return created, nil
}
