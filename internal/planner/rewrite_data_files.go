package planner

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// arrangement is the order of the rows in new files. With neither list they keep theirs.
type arrangement struct {
	sortBy   []table.SortKey
	zOrderBy []table.Path
}

func (p *planner) rewriteDataFiles(ctx context.Context, call invocation) (plan.Plan, error) {
	target, reorganizer, err := p.openToReorganize(ctx, call, table.RewriteFiles)
	if err != nil {
		return nil, err
	}
	usualSize, err := plan.TargetFileSize(target.Snapshot, p.settings)
	if err != nil {
		return nil, err
	}
	options := optionsOf(call)
	rule := p.readSelection(options, usualSize)
	maxDeletes, maxShare := options.count("delete-file-threshold", 0, math.MaxInt32), options.share("delete-ratio-threshold", 0.3)
	rule.overdue = func(file *table.File) bool {
		files, vectors := reorganizer.CountDeletes(file)
		return files+vectors >= maxDeletes || file.Rows > 0 && float64(file.DeletedRows)/float64(file.Rows) >= maxShare
	}
	planned := &plan.RewriteDataFiles{
		Reorganizer: reorganizer, Reencodes: rule.all, ConcurrentGroups: rule.concurrentGroups, DropsDangling: options.flag("remove-dangling-deletes"),
	}
	maxFailed := options.count("partial-progress.max-failed-commits", 0, rule.maxCommits)
	options.fixed("use-starting-sequence-number", "true", "it is what lets concurrent equality deletes apply to the new files")
	spec, err := outputSpec(target, reorganizer, options.number("output-spec-id", 0, int64(target.Snapshot.Spec.ID)))
	if err != nil {
		return nil, fault.Locate(err, call.at("options"))
	}
	order, err := p.readArrangement(call, target, reorganizer, spec)
	if err == nil {
		err = options.finish(order.readOptions(options))
	}
	if err != nil {
		return nil, err
	}
	work, files, err := p.newWork(call, target, rule)
	if err != nil {
		return nil, err
	}
	rule.choose(work, poolsFor(spec, files))
	own, _ := reorganizer.SortOrder(target.Snapshot) // one that cannot be read is not followed
	ordering := table.Ordering{ZOrderBy: order.zOrderBy, TableOrder: own != nil && plan.SpellKeys(own) == plan.SpellKeys(order.sortBy)}
	for i := range work.Groups {
		group := &work.Groups[i]
		group.SortBy, group.Cluster, group.Ordering = order.sortBy, order.zOrderBy != nil, ordering
		if slices.ContainsFunc(group.Files, func(file *table.File) bool { return file.Spec.ID != spec.ID }) {
			group.Into, group.Partition = spec, nil
		}
		planned.ExpectedFiles += rule.expectedFiles(table.TotalSize(group.Files))
	}
	planned.Optimize, work.ZOrderBy, work.MaxFailedCommits = work, order.zOrderBy, min(maxFailed, rule.maxCommits)
	p.warnOfZOrder(ctx, work)
	return planned, nil
}

func outputSpec(target plan.Target, reorganizer table.Reorganizer, id int64) (*table.PartitionSpec, error) {
	spec, err := findSpec(target, reorganizer, id)
	if err != nil {
		return nil, err
	}
	for _, field := range spec.Fields {
		if field.Source == nil && field.Transform != "void" {
			return nil, fault.New("INVALID_PARAMETER_VALUE", "partition spec %d takes %s from a column that was dropped", id, field.Name).WithNext("choose another output-spec-id")
		}
	}
	return spec, nil
}

// poolsFor parts files by partition. Those of other specs are one pool, since
// their rows may belong in any partition.
func poolsFor(spec *table.PartitionSpec, files []*table.File) [][]*table.File {
	if len(spec.Fields) == 0 {
		return [][]*table.File{files}
	}
	return append(byPartition(filesWhere(files, func(file *table.File) bool { return file.Spec.ID == spec.ID })),
		filesWhere(files, func(file *table.File) bool { return file.Spec.ID != spec.ID }))
}

// readOptions takes those of the strategy, and returns what to call it.
func (a arrangement) readOptions(options *rewriteOptions) string {
	if a.sortBy == nil && a.zOrderBy == nil {
		return "the strategy binpack"
	}
	options.fixed("compression-factor", "1", "it measures the sizes of new files")
	options.fixed("shuffle-partitions-per-file", "1", "its sort spills to disk, and has no shuffle")
	if a.zOrderBy == nil {
		return "the strategy sort"
	}
	const reason = "it Z-orders by the ranks of values, not by their bytes"
	options.fixed("var-length-contribution", "8", reason)
	options.fixed("max-output-size", "2147483647", reason)
	return "zorder"
}

func (p *planner) readArrangement(call invocation, target plan.Target, reorganizer table.Reorganizer, spec *table.PartitionSpec) (order arrangement, err error) {
	const strategy, sortOrder = "strategy", "sort_order"
	chosen := strings.ToLower(call.values[strategy].Str())
	switch {
	case call.given(strategy) && chosen != "binpack" && chosen != "sort":
		return order, call.invalid(strategy, "there is no strategy %s", ast.QuoteString(call.values[strategy].Str())).
			WithNext("use 'binpack' or 'sort'; for a Z-order, write sort_order => 'zorder(a, b)'")
	case chosen == "binpack" && call.given(sortOrder):
		return order, call.invalid(sortOrder, "the strategy binpack does not sort, so it takes no sort_order").WithNext("use strategy => 'sort'")
	case call.given(sortOrder):
		if order, err = p.givenArrangement(call.values[sortOrder].Str(), target, reorganizer, spec); err != nil {
			return order, call.within(sortOrder, err)
		}
	case chosen == "sort":
		if order.sortBy, err = reorganizer.SortOrder(target.Snapshot); err == nil && order.sortBy == nil {
			err = call.invalid(strategy, "%s has no sort order of its own", target.Name).WithNext("give one, as in sort_order => 'id DESC'")
		}
	}
	return order, err
}

func (p *planner) givenArrangement(text string, target plan.Target, reorganizer table.Reorganizer, spec *table.PartitionSpec) (order arrangement, err error) {
	parsed, err := grammar.ParseSortOrder(text)
	if err != nil {
		return order, err
	}
	for _, term := range parsed.Keys {
		key, err := sortKey(target, reorganizer, term)
		if err != nil {
			return order, err
		}
		order.sortBy = append(order.sortBy, key)
	}
	// As in Spark, partition columns are passed over while there are others.
	snapshot := *target.Snapshot
	snapshot.Spec, target.Snapshot = spec, &snapshot
	names := slices.DeleteFunc(slices.Clone(parsed.ZOrderBy), func(name ast.Name) bool {
		return len(name.Parts) == 1 && snapshot.Schema.Index(name.Parts[0]) >= 0 && slices.Contains(snapshot.IdentityColumns(nil), snapshot.Schema.Index(name.Parts[0]))
	})
	switch {
	case len(names) == 0:
		names = parsed.ZOrderBy
	case len(names) < len(parsed.ZOrderBy):
		p.notify(fault.Warningf("the Z-order leaves out the partition columns, since each file holds one value of them"))
	}
	order.zOrderBy, err = zOrderColumns(target, names)
	return order, err
}

func sortKey(target plan.Target, reorganizer table.Reorganizer, term ast.SortTerm) (table.SortKey, error) {
	schema := target.Snapshot.Schema
	field, path, found := schema.Find(term.Column)
	if !found {
		return table.SortKey{}, fault.New("UNRESOLVED_COLUMN", "%s has no column %s", target.Name, term.Column).
			WithNext("DESCRIBE %s lists its columns", target.Name).Suggest(term.Column.String(), fieldPaths(nil, schema))
	}
	term.Column = path
	derived, err := reorganizer.Derivation(target.Snapshot, term.PartitionTerm)
	if err != nil {
		return table.SortKey{}, fault.New("INVALID_PARAMETER_VALUE", "rows cannot be sorted by %s, since the type of %s is %s", term.PartitionTerm, path, field.Type).
			WithNext("choose another column or transform")
	}
	return table.SortKey{PartitionField: derived, Descending: term.Descending, NullsLast: !term.NullsFirst}, nil
}
