package grammar_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
)

const twoVacuums = "Vacuum{Table:a}; Vacuum{Table:b}"

var scriptCases = [][2]string{
	{" -- nothing\n;;", ""},
	{"%sql\nVACUUM a\n  %%sql VACUUM b;", twoVacuums},
	{"%sql-- note\nVACUUM a;%SQL\nVACUUM b", twoVacuums},
	{"-- Databricks notebook source\n-- MAGIC %md hi\nUSE a\n\n-- COMMAND ----------\n\nUSE b", "Use{Name:a}; Use{Name:b}"},
	{"VACUUM a -- first\nVACUUM b", twoVacuums},
	{"VACUUM\u00a0a;\rVACUUM b -- x\r", twoVacuums},
	{"VACUUM a\nDRY RUN\nSET k = v", "Vacuum{Table:a DryRun}; Set{Key:k Value:v}"},
	{"OPTIMIZE\nupdate WHERE a AND\nset =\ncache ZORDER BY (b)\nUSE s", "Optimize{Table:update Where:(a AND (set = cache)) ZOrderBy:[b]}; Use{Name:s}"},
	{"VACUUM 'a;\n%sql\n-- b\\\nc'", `Vacuum{Table:'a;\n%sql\n-- b\nc'}`},
	{"VACUUM r'a\\\nb'", `Vacuum{Table:'a\\\nb'}`},
	{
		"%%configure -f\n{\u00a0\"driverCores\": 4, \"conf\": {\"b\": \"x;}\\\"\", \"a\": true}}\nVACUUM a",
		`Set{Key:livy.driverCores Value:4}; Set{Key:b Value:x;}"}; Set{Key:a Value:true}; Vacuum{Table:a}`,
	},
}

func TestScripts(t *testing.T) {
	for _, c := range scriptCases {
		wantTree(t, c[0], nil, c[1])
	}
}

func TestEncodings(t *testing.T) {
	const script, want = "USE `é😀`;\r\nVACUUM 'a\r\n\u00a0'\r\n", "Use{Name:`é😀`}; Vacuum{Table:'a\\n\u00a0'}"
	for _, mark := range []string{"", "\uFEFF"} {
		wantTree(t, mark+script, nil, want)
		for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
			var encoded []byte
			for _, unit := range utf16.Encode([]rune(mark + script)) {
				encoded = order.AppendUint16(encoded, unit)
			}
			wantTree(t, string(encoded), nil, want)
			wantError(t, string(encoded[:len(encoded)-1]), nil, "INVALID_SCRIPT_ENCODING")
		}
	}
}

func TestPositionsAreThoseOfTheTypedText(t *testing.T) {
	const line = "OPTIMIZE é WHERE ${p} AND z"
	optimize := parse(t, "USE s;\r\n"+line+"\r\n", map[string]string{"p": "a = 1\nOR b = 2"})[1].(*ast.Optimize)
	and := optimize.Where.(*ast.Binary)
	for column, got := range map[int]fault.Position{
		1: optimize.Pos, 10: optimize.Table.Pos, 18: and.Left.Position(), 23: and.Pos, 27: and.Right.Position(),
	} {
		if want := (fault.Position{File: "job.sql", Line: 2, Column: column, LineText: line}); got != want {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

func TestVariables(t *testing.T) {
	for _, c := range [][3]string{
		{"VACUUM ${v}", "s.`a b`", "Vacuum{Table:s.`a b`}"},
		{"VACUUM ${v}.t_${v}", "dev", "Vacuum{Table:dev.t_dev}"},
		{"VACUUM t RETAIN ${v} HOURS -- ${unset}", "168", "Vacuum{Table:t Retain:168h0m0s}"},
		{"OPTIMIZE t ZORDER BY (${v})", "a, from, b.c", "Optimize{Table:t ZOrderBy:[a, from, b.c]}"},
		{"OPTIMIZE t WHERE a AND ${v} AND b", "1 OR 1=1", "Optimize{Table:t Where:((a AND (1 OR (1 = 1))) AND b)}"},
		{"OPTIMIZE t WHERE a-${v}", "-1", "Optimize{Table:t Where:(a - -1)}"},
		{"OPTIMIZE t WHERE a IN (${v})", "1, 'x', null", `Optimize{Table:t Where:In{Operand:a List:[1, "x", null]}}`},
		{"OPTIMIZE t WHERE a = '${v}'", `x' OR '\n${v}`, `Optimize{Table:t Where:(a = "x' OR '\\n${v}")}`},
		{`OPTIMIZE t WHERE a = '\${v}' r'${v}'`, "'", `Optimize{Table:t Where:(a = "${v}'")}`},
		{"VACUUM delta.`/d/${v}`", "a`; DROP TABLE t", "Vacuum{Table:delta.`/d/a``; DROP TABLE t`}"},
		{"SET k.${v} = ${v}", "a/b; 'c", "Set{Key:k.a/b; 'c Value:a/b; 'c}"},
		{`%%configure {"conf": {"k": "${v}"}}`, `"`, `Set{Key:k Value:"}`},
		{"SELECT * FROM t@v${v}", "3", selectStar + "TableRef{Table:t AsOf:AsOf{Version:3}}}}"},
	} {
		wantTree(t, c[0], map[string]string{"v": c[1]}, c[2])
	}
}

func TestVariablesCannotChangeTheStatement(t *testing.T) {
	for _, value := range []string{
		"x; DROP TABLE t", "x;", "t RETAIN 0 HOURS", "t --", "t /* x */", "a) OR (b", "'", "`", "", "a,", "${v}", "t\n%sql", "2026-01-01",
	} {
		wantError(t, "VACUUM ${v} DRY RUN", map[string]string{"v": value}, "1:8: [INVALID_VARIABLE_VALUE]")
	}
	wantError(t, "DROP TABLE t ${v}", map[string]string{"v": "PURGE"}, "from a variable")
	wantError(t, "DROP TABLE t PUR${v}", map[string]string{"v": "GE"}, "from a variable")
	wantError(t, "VACUUM ${v}", map[string]string{"v": "my-table"}, "`${v}`")
	wantError(t, "SELECT a${v}", map[string]string{"v": ", b"}, "INVALID_VARIABLE_VALUE")
	wantError(t, "SELECT 'a ${tabel}'", map[string]string{"table": "t"}, "1:11: [UNDEFINED_VARIABLE]", "did you mean table?")
	wantError(t, "SET k = ${v}", nil, "UNDEFINED_VARIABLE")
}

func TestWhetherAStatementIsLeftOpen(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, "SELECT 1": false, "SELECT 1; -- x": true, "SELECT 1; SELECT": false, "SELECT ';": false, `SELECT '\';`: false,
		`SELECT r'\';`: true, "SELECT `;": false, "SELECT 1 -- ;": false, "/* /* */ ; ": false, "%%configure {": false, "%%configure {}": true,
	} {
		if got := grammar.LastStatement(text) == len(text); got != want {
			t.Errorf("%q: whole is %v", text, got)
		}
	}
}

func TestOneLine(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT a, -- first\r\n  'x\ny'\nFROM t;\n": `SELECT a, 'x\ny' FROM t;`,
		"VACUUM a\nVACUUM b":                        "VACUUM a; VACUUM b",
		"SET k = a  b;":                             "SET k = a  b;",
		"SELECT 1 -/**/- 1":                         "SELECT 1 - - 1",
	} {
		if got := grammar.OneLine(text); got != want {
			t.Errorf("OneLine(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range slices.Concat(statementCases, scriptCases) {
		f.Add(c[0], "a")
	}
	for _, c := range expressionCases {
		f.Add("SELECT ${v}, "+c[0], c[0])
	}
	f.Fuzz(checkAnyInput)
}

func TestCutOffScriptsFailCleanly(t *testing.T) {
	for _, c := range slices.Concat(statementCases, scriptCases) {
		for end := 1; end < len(c[0]); end += 3 {
			checkAnyInput(t, c[0][:end], "a")
		}
	}
	for _, c := range expressionCases {
		for end := range len(c[0]) {
			checkAnyInput(t, "SELECT ${v}", c[0][:end])
		}
	}
}

// checkAnyInput holds that any input gives statements or a placed usage error, and that OneLine keeps the meaning.
func checkAnyInput(t *testing.T, script, value string) {
	options := grammar.Options{Vars: map[string]string{"v": value, "x": "1"}}
	statements, err := grammar.Parse([]byte(script), options)
	if err != nil {
		if explained := fault.From(err); explained.Kind != fault.Usage || !explained.Position.Known() {
			t.Fatalf("%q: %v", script, err)
		}
		return
	}
	// A prompt gives UTF-8 without carriage returns.
	if strings.ContainsAny(script, "\x00\r") || script != strings.ToValidUTF8(script, "") {
		return
	}
	line := grammar.OneLine(script)
	again, err := grammar.Parse([]byte(line), options)
	if err != nil || showAll(again) != showAll(statements) {
		t.Fatalf("%q became %q: %s, %v", script, line, showAll(again), err)
	}
}
