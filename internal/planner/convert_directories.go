package planner

import (
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// hiveDirectory is what a path such as year=2026/city=Oslo says of its files.
type hiveDirectory struct {
	// file is one of them, relative to the table, for messages.
	file          string
	names, values []string
	hasPlainName  bool
}

func parseHiveDirectory(file string) hiveDirectory {
	directory, levels := hiveDirectory{file: file}, strings.Split(file, "/")
	for _, level := range levels[:len(levels)-1] {
		name, value, ok := strings.Cut(level, "=")
		if !ok || name == "" {
			directory.hasPlainName = true
			continue
		}
		directory.names, directory.values = append(directory.names, unescapeHive(name)), append(directory.values, unescapeHive(value))
	}
	return directory
}

var hiveEscape = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// unescapeHive, unlike the decoding of a URL, keeps a + and a stray %.
func unescapeHive(text string) string {
	return hiveEscape.ReplaceAllStringFunc(text, func(escape string) string {
		decoded, _ := hex.DecodeString(escape[1:]) // the pattern has checked it
		return string(decoded)
	})
}

func isHiveNull(text string) bool { return text == "" || text == "__HIVE_DEFAULT_PARTITION__" }

func (d hiveDirectory) checkColumns(columns table.Schema) *fault.Error {
	if len(d.names) != len(columns) {
		return fault.New("DELTA_UNEXPECTED_NUM_PARTITION_COLUMNS_FROM_FILE_NAME", "the path %s has %s, but the statement names %d",
			d.file, units.Count(len(d.names), "partition column"), len(columns))
	}
	for depth, column := range columns {
		if !strings.EqualFold(d.names[depth], column.Name) {
			return fault.New("DELTA_UNEXPECTED_PARTITION_COLUMN_FROM_FILE_NAME", "the path %s has the partition column %s where the statement names %s",
				d.file, table.QuoteName(d.names[depth]), table.QuoteName(column.Name))
		}
	}
	return nil
}

// inferPartitionType picks the first type that keeps every value's spelling, so 007 stays a string.
func inferPartitionType(directories []hiveDirectory, depth int) string {
	isInteger := func(bits int) func(string) bool {
		return func(text string) bool {
			n, err := strconv.ParseInt(text, 10, bits)
			return err == nil && strconv.FormatInt(n, 10) == text
		}
	}
	isTime := func(layout string) func(string) bool {
		return func(text string) bool {
			_, err := time.Parse(layout, text)
			return err == nil
		}
	}
	for _, candidate := range []struct {
		name string
		fits func(string) bool
	}{
		{"INT", isInteger(32)}, {"BIGINT", isInteger(64)}, {"DATE", isTime(time.DateOnly)}, {"TIMESTAMP", isTime(time.DateTime)},
		{"BOOLEAN", func(text string) bool { return text == "true" || text == "false" }},
	} {
		some, all := false, true
		for _, directory := range directories {
			if text := directory.values[depth]; !isHiveNull(text) {
				some, all = true, all && candidate.fits(text)
			}
		}
		if some && all {
			return candidate.name
		}
	}
	return "STRING"
}
