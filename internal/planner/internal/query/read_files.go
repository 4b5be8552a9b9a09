package query

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/plan"
)

// namesFiles reports whether a reference is to csv.`path` or the like, rather than to a table.
func namesFiles(ref *ast.TableRef) bool {
	_, err := filesource.ParseFormat(ref.Table.Format)
	return err == nil
}

// readFiles reads the files through, since only their values tell their columns.
func (p *planner) readFiles(ctx context.Context, ref *ast.TableRef) (relation, error) {
	if ref.AsOf != nil {
		return relation{}, fault.New("UNSUPPORTED_FEATURE.TIME_TRAVEL", "%s is no table, so it has no past versions", ref.Table).
			At(ref.AsOf.Pos).WithNext("leave out the AS OF clause")
	}
	read, err := p.surveyFiles(ctx, ref)
	if err != nil {
		return relation{}, fault.Locate(err, ref.Pos)
	}
	return aliased(relationOf(read), ref.Alias, "ASSIGNMENT_ARITY_MISMATCH", ref.Pos)
}

func (p *planner) surveyFiles(ctx context.Context, ref *ast.TableRef) (*plan.ReadFiles, error) {
	options, err := filesource.ParseOptions(p.Env, filesource.Format(ref.Table.Format), ref.Options)
	if err != nil {
		return nil, err
	}
	files, err := filesource.Find(ctx, p.Store, ref.Table.Path, "")
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fault.New("PATH_NOT_FOUND", "no file matches %s", ref.Table).WithNext("check the path; names that start with . or _ are passed over")
	}
	read := &plan.ReadFiles{Name: ref.Table.String()}
	if read.Files, err = filesource.Survey(ctx, p.Store, files, options, nil); err != nil {
		return nil, err
	}
	for _, file := range read.Files {
		for _, notice := range file.Notices {
			p.Notify(notice)
		}
	}
	if read.Columns, err = filesource.Schema(read.Files); err == nil && len(read.Columns) == 0 {
		err = fault.New("UNABLE_TO_INFER_SCHEMA", "%s is empty, so it has no columns", ref.Table).WithNext("check that the files are whole")
	}
	return read, err
}
