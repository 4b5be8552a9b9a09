package checkpoint

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/table"
)

// Trim cuts the statistics of adds down to what the scope keeps.
func (s Scope) Trim(adds []*action.Add) {
	if s != WithRowCounts {
		return
	}
	texts := map[int64]string{table.Unknown: ""}
	for _, add := range adds {
		rows := stats.Rows(add.Stats)
		text, seen := texts[rows]
		if !seen {
			text = `{"numRecords":` + strconv.FormatInt(rows, 10) + "}"
			texts[rows] = text
		}
		add.Stats = text
	}
}

// fillStats gives a row group's adds that have no JSON statistics those of
// add.stats_parsed. The column is wide, so it is read only when needed.
func fillStats(ctx context.Context, reader *datafile.Reader, group int, stored table.Schema, scope Scope, adds []*action.Add) error {
	parsed, _, found := stored.Find(table.Path{addColumn.Name, "stats_parsed"})
	if scope == WithRowCounts {
		parsed.Type.Fields = slices.DeleteFunc(slices.Clone(parsed.Type.Fields), func(f table.Field) bool { return f.Name != "numRecords" })
	}
	if !found || parsed.Type.Kind != table.Struct || len(parsed.Type.Fields) == 0 || !slices.ContainsFunc(adds, func(a *action.Add) bool { return a.Stats == "" }) {
		return nil
	}
	var buffer []byte
	for batch, err := range reader.ReadRowGroup(ctx, group, table.Schema{structColumn(addColumn.Name, parsed)}) {
		if err != nil {
			return err
		}
		column := batch.Column(0).(*array.Struct)
		for row := 0; row < column.Len() && len(adds) > 0; row++ {
			if column.IsNull(row) {
				continue
			}
			if adds[0].Stats == "" {
				buffer = appendJSON(buffer[:0], parsed.Type, table.ValueAt(column.Field(0), row))
				adds[0].Stats = string(buffer)
			}
			adds = adds[1:]
		}
	}
	return nil
}

// appendJSON appends nothing for a value that is NULL or has no JSON form,
// which leaves that statistic unknown.
func appendJSON(out []byte, valueType table.Type, value table.Value) []byte {
	switch kind := valueType.Kind; {
	case value.IsNull():
		return out
	case kind == table.Struct:
		return appendObject(out, valueType.Fields, value.Items())
	case kind.Floating() && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)), kind == table.Date:
		return strconv.AppendQuote(out, value.Text(valueType, time.UTC))
	case kind.Numeric(), kind == table.Boolean:
		return append(out, value.Text(valueType, time.UTC)...)
	case kind == table.String && utf8.ValidString(value.Str()):
		return appendString(out, value.Str())
	case kind == table.Timestamp, kind == table.TimestampNTZ:
		layout := "2006-01-02T15:04:05.000"
		if value.Int()%1000 != 0 {
			layout += "000"
		}
		if kind == table.Timestamp {
			layout += "Z"
		}
		return strconv.AppendQuote(out, time.UnixMicro(value.Int()).UTC().Format(layout))
	default:
		return out
	}
}

func appendObject(out []byte, fields table.Schema, values []table.Value) []byte {
	separator := byte('{')
	for i, field := range fields {
		before := len(out)
		out = append(appendString(append(out, separator), field.Name), ':')
		named := len(out)
		if out = appendJSON(out, field.Type, values[i]); len(out) == named {
			out = out[:before]
		} else {
			separator = ','
		}
	}
	if separator == '{' {
		return out
	}
	return append(out, '}')
}

func appendString(out []byte, value string) []byte {
	quoted, _ := json.Marshal(value) // a string always has a JSON form
	return append(out, quoted...)
}
