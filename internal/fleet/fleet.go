// Package fleet turns the rows of a CSV file into sets of variables for a script.
package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/secret"
)

// Row is one run of the script.
type Row struct {
	// Place is the file and the line, and Subject the cell that tells people which row it is.
	Place, Subject string
	// Vars has the row's cells over the defaults. An empty cell sets nothing.
	Vars map[string]string
	// Empty lists the variables that have neither a cell nor a default.
	Empty []string
}

func (r Row) String() string {
	if r.Subject == "" {
		return r.Place
	}
	return r.Place + " (" + r.Subject + ")"
}

// Parse reads the content of a file for these scripts. Every error is a usage error.
func Parse(ctx context.Context, name, content string, scripts [][]byte, defaults map[string]string) ([]Row, []fault.Notice, error) {
	sheet, err := filesource.ParseSheet(ctx, name, content)
	if err != nil {
		// The reader's own next steps name options, which --vars does not have.
		return nil, nil, fault.From(err).WithKind(fault.Usage).WithState("nothing ran").WithNext(
			`save it as CSV with the variables' names on the first line and a cell for each in every row; put "quotes" around a cell that holds the delimiter`)
	}
	if len(sheet.Rows) == 0 {
		return nil, nil, invalid("%s has no rows", name).WithNext("give the variables' names on the first line, and a line for each run below")
	}
	used := variablesIn(scripts)
	columnOf, err := matchColumns(name, sheet.Columns, used)
	if err != nil {
		return nil, nil, err
	}
	notices, inUse := sheet.Notices, slices.Collect(maps.Values(columnOf))
	for i := range notices {
		notices[i].Message, _, _ = strings.Cut(notices[i].Message, "; the option ")
	}
	for c, column := range sheet.Columns {
		if slices.Contains(inUse, c) {
			continue
		}
		if variable, near := fault.Closest(column, used); near {
			if _, matched := columnOf[variable]; !matched {
				// A default would quietly stand in for every cell, and it may be a shorter retention.
				return nil, nil, invalid("%s has the column %s, but the script uses ${%s}", name, column, variable).WithNext("give the two one name")
			}
		}
		notices = append(notices, fault.Noticef("%s: the script does not use the column %s", name, column))
	}
	subject := slices.Min(inUse)
	if c, ok := columnOf["table"]; ok {
		subject = c
	}
	rows := make([]Row, len(sheet.Rows))
	for i, cells := range sheet.Rows {
		row := Row{Place: fmt.Sprintf("%s:%d", name, cells.Line), Vars: map[string]string{}}
		if !secret.NamedBy(sheet.Columns[subject]) {
			row.Subject = strings.TrimSpace(cells.Cells[subject])
		}
		maps.Copy(row.Vars, defaults)
		for _, variable := range slices.Sorted(maps.Keys(columnOf)) {
			if value := strings.TrimSpace(cells.Cells[columnOf[variable]]); value != "" {
				row.Vars[variable] = value
			} else if _, ok := defaults[variable]; !ok {
				row.Empty = append(row.Empty, variable)
			}
		}
		rows[i] = row
	}
	return rows, notices, nil
}

// Explain says in an error which row it belongs to.
func (r Row) Explain(err error) error {
	failure := fault.From(err)
	for _, variable := range r.Empty {
		if failure.Class == "UNDEFINED_VARIABLE" && strings.Contains(failure.Message, "${"+variable+"}") {
			failure.Next = fmt.Sprintf("fill in the row's empty cell, or give empty cells a default with --var %s=…", variable)
		}
	}
	failure.Message = fmt.Sprintf("for %s: %s", r, failure.Message)
	return failure
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New("INVALID_VARS_FILE", format, args...).WithKind(fault.Usage).WithState("nothing ran")
}

var variablePattern = regexp.MustCompile(`\$\{([\pL\pN_.:-]+)\}`)

func variablesIn(scripts [][]byte) []string {
	var names []string
	for _, script := range scripts {
		// Without its zero bytes, UTF-16 shows its ASCII.
		for _, match := range variablePattern.FindAllStringSubmatch(strings.ReplaceAll(string(script), "\x00", ""), -1) {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// matchColumns finds the column of each variable that has one, whatever its letter case and word breaks.
func matchColumns(file string, columns, variables []string) (map[string]int, error) {
	columnOf := map[string]int{}
	for _, variable := range variables {
		for c, column := range columns {
			if bare(column) != bare(variable) {
				continue
			}
			if other, twice := columnOf[variable]; twice {
				return nil, invalid("%s: both %s and %s could be ${%s}", file, columns[other], column, variable).WithNext("rename one of the two columns")
			}
			columnOf[variable] = c
		}
	}
	if len(columnOf) == 0 {
		// The first line is not echoed: without a header it is data, and may hold a secret.
		return nil, invalid("the script uses no column of %s, so every row would do the same", file).
			WithNext("name the script's variables on the file's first line; it has %s",
				cmp.Or(strings.Join(variables, ", "), "none: write them as ${name}, where your shell does not expand them"))
	}
	return columnOf, nil
}

func bare(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) }), ""))
}
