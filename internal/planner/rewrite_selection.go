package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// selection is Spark's rule for which files a procedure rewrites, data or deletes.
type selection struct {
	targetSize, minSize, maxSize int64
	minInputs                    int
	all                          bool
	maxGroupSize                 int64
	maxGroupFiles, maxFiles      int
	order                        string
	// concurrentGroups is 0 unless it was asked for.
	concurrentGroups int
	// maxCommits is 0 without partial progress.
	maxCommits int
	// overdue picks the files that are worth rewriting at any size, even alone.
	overdue func(*table.File) bool
}

func scaled(size int64, factor float64) int64 {
	if product := float64(size) * factor; product < math.MaxInt64 {
		return int64(product)
	}
	return math.MaxInt64
}

func (p *planner) readSelection(options *rewriteOptions, usualSize int64) selection {
	s := selection{targetSize: options.number("target-file-size-bytes", 1, usualSize), overdue: func(*table.File) bool { return false }}
	s.minSize = options.number("min-file-size-bytes", 0, scaled(s.targetSize, 0.75))
	s.maxSize = options.number("max-file-size-bytes", 1, scaled(s.targetSize, 1.8))
	if options.err == nil && (s.minSize >= s.targetSize || s.targetSize >= s.maxSize) {
		options.err = options.call.invalid("options", "min-file-size-bytes is %d, target-file-size-bytes %d and max-file-size-bytes %d", s.minSize, s.targetSize, s.maxSize).
			WithNext("make each less than the next")
	}
	s.minInputs, s.all = options.count("min-input-files", 1, 5), options.flag("rewrite-all")
	s.maxGroupSize = options.number("max-file-group-size-bytes", 1, 100<<30)
	s.maxGroupFiles, s.maxFiles = options.count("max-file-group-input-files", 1, math.MaxInt32), options.count("max-files-to-rewrite", 1, math.MaxInt32)
	s.order = options.choice("rewrite-job-order", "none", "bytes-asc", "bytes-desc", "files-asc", "files-desc")
	s.concurrentGroups = options.count("max-concurrent-file-group-rewrites", 1, 0)
	if s.maxCommits = options.count("partial-progress.max-commits", 1, 10); !options.flag("partial-progress.enabled") {
		s.maxCommits = 0
		for _, name := range []string{"partial-progress.max-commits", "partial-progress.max-failed-commits"} {
			if options.has(name) {
				p.notify(fault.Warningf("%s has no effect unless partial-progress.enabled is true", name))
			}
		}
	}
	return s
}

// newWork starts a plan, and returns the files that the argument where may concern.
func (p *planner) newWork(call invocation, target plan.Target, rule selection) (work *plan.Optimize, files []*table.File, err error) {
	work = &plan.Optimize{Target: target, TargetSize: rule.targetSize, MinSize: rule.minSize, DryRun: call.dryRun, Zone: settings.TimeZone.Get(p.settings)}
	files = target.Snapshot.Files
	if call.given("where") {
		work.Where = call.values["where"].Str()
		where, err := grammar.ParseExpression(work.Where)
		if err == nil {
			files, err = filesToOptimize(target.Snapshot, where, p.env())
		}
		if err != nil {
			return nil, nil, call.within("where", err)
		}
	}
	work.Considered = len(files)
	return work, files, nil
}

// within places at an argument the error of the text that it holds.
func (c invocation) within(parameter string, err error) error {
	explained := fault.From(err)
	// Earlier statements may have run, so not even a syntax error is one of usage.
	placed := fault.New(explained.Class, "in %s: %s", parameter, explained.Message).At(c.at(parameter)).WithCause(explained.Cause)
	placed.Next = explained.Next
	return placed
}

// choose gives the work its groups and commits. A group never spans two pools.
func (s selection) choose(work *plan.Optimize, pools [][]*table.File) {
	var groups [][]*table.File
	for _, pool := range pools {
		candidates := filesWhere(pool, func(file *table.File) bool {
			return s.all || file.Size < s.minSize || file.Size > s.maxSize || s.overdue(file)
		})
		groups = append(groups, slices.DeleteFunc(s.pack(candidates), func(group []*table.File) bool { return !s.isWorthwhile(group) })...)
	}
	if weigh := jobOrders[s.order]; weigh != nil {
		slices.SortStableFunc(groups, func(a, b []*table.File) int { return cmp.Compare(weigh(a), weigh(b)) })
	}
	left := s.maxFiles
	for _, files := range groups {
		if files = files[:min(len(files), left)]; len(files) > 0 {
			work.Groups, left = append(work.Groups, plan.RewriteGroup{Partition: files[0].Partition, Files: files}), left-len(files)
		}
	}
	work.AllOrNothing = s.maxCommits == 0
	work.GroupsPerCommit = 1 + max(0, len(work.Groups)-1)/max(1, s.maxCommits)
}

var jobOrders = map[string]func([]*table.File) int64{
	"bytes-asc":  table.TotalSize,
	"bytes-desc": func(files []*table.File) int64 { return -table.TotalSize(files) },
	"files-asc":  func(files []*table.File) int64 { return int64(len(files)) },
	"files-desc": func(files []*table.File) int64 { return -int64(len(files)) },
}

func (s selection) pack(files []*table.File) (groups [][]*table.File) {
	var filled int64
	for _, file := range files {
		if groups == nil || file.Size > s.maxGroupSize-filled || len(groups[len(groups)-1]) == s.maxGroupFiles {
			groups, filled = append(groups, nil), 0
		}
		groups[len(groups)-1], filled = append(groups[len(groups)-1], file), filled+file.Size
	}
	return groups
}

func (s selection) isWorthwhile(group []*table.File) bool {
	size := table.TotalSize(group)
	return s.all || len(group) > 1 && (len(group) >= s.minInputs || size > s.targetSize) || size > s.maxSize || slices.ContainsFunc(group, s.overdue)
}

// expectedFiles spreads a small remainder over the other files, unless they would grow by a tenth.
func (s selection) expectedFiles(size int64) int {
	whole := size / s.targetSize
	if whole > 0 && size%s.targetSize <= s.minSize && size/whole < min(scaled(s.targetSize, 1.1), s.targetSize+(s.maxSize-s.targetSize)/2+1) {
		return int(whole)
	}
	return int(whole + 1)
}
