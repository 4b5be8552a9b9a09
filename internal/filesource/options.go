package filesource

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource/internal/spelling"
	"github.com/lakesql/lakesql/internal/filesource/internal/textfile"
	"github.com/lakesql/lakesql/internal/units"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	JSON    Format = "json"
	Parquet Format = "parquet"
)

// ParseFormat reads a format's name in any letter case.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); format == CSV || format == JSON || format == Parquet {
		return format, nil
	}
	return "", fault.New("UNSUPPORTED_FILE_FORMAT", "lakesql does not know the file format %s", name).WithNext("use CSV, JSON or PARQUET")
}

var extensions = map[string]Format{".csv": CSV, ".tsv": CSV, ".json": JSON, ".jsonl": JSON, ".ndjson": JSON, ".parquet": Parquet}

// FormatOf returns the format that a file's extension stands for, or "".
func FormatOf(location string) Format {
	return extensions[path.Ext(strings.TrimSuffix(strings.ToLower(location), ".gz"))]
}

// Options is what the user has said of some files. What is unset is detected.
type Options struct {
	format     Format
	convention spelling.Convention
	encoding   encoding.Encoding
	dialect    textfile.Dialect
	nullValue  *string
	skipRows   *int
	header     *bool
	trim       *bool

	inferTypes, skipBlankRows, allowShortRows, ignoreExtraColumns bool
}

// option is one key, with its other spellings after it.
type option struct {
	names   []string
	formats []Format
	takes   string
	set     func(o *Options, value string) bool
}

func flag(name string, formats []Format, set func(*Options, bool)) option {
	return option{[]string{name}, formats, "true or false", func(o *Options, value string) bool {
		on := strings.EqualFold(value, "true")
		set(o, on)
		return on || strings.EqualFold(value, "false")
	}}
}

func character(field func(*Options) *byte, names ...string) option {
	return option{names, csvOnly, "one ASCII character", func(o *Options, value string) bool {
		value = strings.Replace(value, `\t`, "\t", 1)
		*field(o) = (value + "\x00")[0]
		return len(value) <= 1 && *field(o) < utf8.RuneSelf && !strings.ContainsAny(value, "\r\n")
	}}
}

func dateStyle(name string, field func(*Options) *spelling.DateStyle) option {
	return option{[]string{name}, textFormats, "a pattern such as 'dd/MM/yyyy' or 'MM/dd/yy HH:mm'", func(o *Options, value string) (ok bool) {
		*field(o), ok = spelling.StyleOf(value)
		return ok
	}}
}

var (
	csvOnly     = []Format{CSV}
	textFormats = []Format{CSV, JSON}

	knownOptions = []option{
		character(func(o *Options) *byte { return &o.dialect.Delimiter }, "delimiter", "sep"),
		character(func(o *Options) *byte { return &o.dialect.Quote }, "quote"),
		character(func(o *Options) *byte { return &o.dialect.Escape }, "escape"),
		character(func(o *Options) *byte { return &o.dialect.Comment }, "comment"),
		flag("header", csvOnly, func(o *Options, on bool) { o.header = &on }),
		flag("trim", csvOnly, func(o *Options, on bool) { o.trim = &on }),
		flag("inferSchema", csvOnly, func(o *Options, on bool) { o.inferTypes = on }),
		flag("skipBlankRows", csvOnly, func(o *Options, on bool) { o.skipBlankRows = on }),
		flag("allowShortRows", csvOnly, func(o *Options, on bool) { o.allowShortRows = on }),
		flag("dropLeadingZeros", textFormats, func(o *Options, on bool) { o.convention.DropZeros = on }),
		flag("ignoreExtraColumns", []Format{CSV, JSON, Parquet}, func(o *Options, on bool) { o.ignoreExtraColumns = on }),
		{[]string{"multiLine"}, textFormats, "only true, since a record may always span lines", func(_ *Options, value string) bool {
			return strings.EqualFold(value, "true")
		}},
		dateStyle("dateFormat", func(o *Options) *spelling.DateStyle { return &o.convention.Dates }),
		dateStyle("timestampFormat", func(o *Options) *spelling.DateStyle { return &o.convention.Timestamps }),
		{[]string{"nullValue"}, csvOnly, "any text", func(o *Options, value string) bool {
			o.nullValue = &value
			return true
		}},
		{[]string{"skipRows"}, csvOnly, "a number of lines", func(o *Options, value string) bool {
			lines, err := strconv.Atoi(value)
			o.skipRows = &lines
			return err == nil && lines >= 0
		}},
		{[]string{"decimalSeparator"}, textFormats, "'.' or ','", func(o *Options, value string) bool {
			o.convention.Mark = (value + " ")[0]
			return value == "." || value == ","
		}},
		{[]string{"timeZone"}, textFormats, "a zone such as 'Europe/Paris'", func(o *Options, value string) bool {
			zone, err := units.ParseZone(value)
			o.convention.Env.Zone = zone
			return err == nil
		}},
		{[]string{"encoding", "charset"}, textFormats, "a name such as 'UTF-8' or 'windows-1250'", func(o *Options, value string) bool {
			var err error
			if o.encoding, err = ianaindex.IANA.Encoding(value); err != nil || o.encoding == nil {
				o.encoding, err = htmlindex.Get(value)
			}
			return err == nil
		}},
	}
)

// ParseOptions checks the options of a format. An unknown one is an error.
func ParseOptions(env expr.Env, format Format, given []ast.Property) (*Options, error) {
	o := &Options{format: format, convention: spelling.Convention{Env: env}, dialect: textfile.Dialect{Quote: '"'}, inferTypes: true, skipBlankRows: true}
	var names []string
	byName, seen := map[string]option{}, map[string]bool{}
	for _, known := range knownOptions {
		if slices.Contains(known.formats, format) {
			names = append(names, known.names[0])
			for _, name := range known.names {
				byName[strings.ToLower(name)] = known
			}
		}
	}
	for _, property := range given {
		known, ok := byName[strings.ToLower(property.Key)]
		switch {
		case !ok:
			return nil, UnknownOption(property, string(format)+" files", names)
		case seen[known.names[0]]:
			return nil, fault.New("DUPLICATE_KEY", "the option %s is given twice", known.names[0]).At(property.Pos).WithNext("remove one of the two")
		case !known.set(o, property.Value):
			return nil, InvalidOption(property, known.takes)
		}
		seen[known.names[0]] = true
	}
	return o, nil
}

// UnknownOption is the error for a key that is none of the names.
func UnknownOption(property ast.Property, subject string, names []string) error {
	return fault.New("UNKNOWN_OPTION", "there is no option %s for %s", property.Key, subject).At(property.Pos).
		WithNext("the options are: %s", strings.Join(names, ", ")).Suggest(property.Key, names)
}

// InvalidOption is the error for a value that an option does not take.
func InvalidOption(property ast.Property, takes string) error {
	return fault.New("INVALID_OPTION_VALUE", "the option %s cannot be %s", property.Key, ast.QuoteString(property.Value)).
		At(property.Pos).WithNext("it takes %s", takes)
}
