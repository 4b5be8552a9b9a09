package grammar

import (
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// transformNames maps each spelling that Spark takes to ours.
var transformNames = map[string]string{
	"identity": "", "bucket": "bucket", "truncate": "truncate",
	"year": "years", "years": "years", "month": "months", "months": "months",
	"day": "days", "days": "days", "date": "days", "hour": "hours", "hours": "hours", "date_hour": "hours",
}

func partitionBy(create *ast.CreateTable, columns []partitionColumn) (err error) {
	for _, column := range columns {
		name := column.Name.name
		term := table.PartitionTerm{Column: name.Parts}
		switch {
		case column.Transform != nil:
			if term, err = column.transformed(); err != nil {
				return err
			}
		case column.Type != nil && len(name.Parts) > 1:
			return syntaxError(name.Pos, "%s is a field of another column, so it takes no type here", name).WithNext("leave the type out")
		case column.Type != nil:
			create.Columns = append(create.Columns, defineColumn(column.Pos, name.Parts[0], *column.Type))
		}
		create.PartitionedBy = append(create.PartitionedBy, term)
	}
	return nil
}

// transformed takes a width before or after the column, as Spark does.
func (c partitionColumn) transformed() (table.PartitionTerm, error) {
	given := strings.ToLower(c.Name.name.String())
	transform, known := transformNames[given]
	if !known {
		return table.PartitionTerm{}, unsupported(position(c.Pos), "the partition transform "+given).
			WithNext("use years, months, days, hours, bucket or truncate")
	}
	term := table.PartitionTerm{Transform: transform}
	for _, argument := range trees(c.Transform) {
		switch argument := argument.(type) {
		case *ast.ColumnRef:
			term.Column = argument.Parts
		case *ast.Literal:
			if width, err := strconv.ParseInt(argument.Text, 10, 32); err == nil && argument.Kind == ast.NumberLiteral {
				term.Width = int32(width)
			}
		}
	}
	valid, takes, example := len(c.Transform) == 1, "one column", "ts"
	if transform == "bucket" || transform == "truncate" {
		valid, takes, example = len(c.Transform) == 2 && term.Width > 0, "a positive whole number and a column", "16, id"
	}
	if !valid || term.Column == nil {
		return term, syntaxError(position(c.Pos), "%s takes %s", given, takes).WithNext("write it as in %s(%s)", given, example)
	}
	return term, nil
}
