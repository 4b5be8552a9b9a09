package describe

import (
	"fmt"
	"strings"
)

// Shell is a shell for which there are completions.
type Shell struct {
	Name string
	// FileName is the name under which the shell looks for them.
	FileName   string
	Completion func(flags []Flag) string
}

// Shells lists them all.
func Shells() []Shell {
	return []Shell{
		{"bash", "lakesql.bash", bash},
		{"zsh", "_lakesql", zsh},
		{"fish", "lakesql.fish", fish},
		{"powershell", "lakesql.ps1", powerShell},
	}
}

// bash needs neither the bash-completion package nor more than macOS's bash 3.2.
func bash(flags []Flag) string {
	var cases strings.Builder
	var all []string
	for _, flag := range flags {
		all = append(all, "--"+flag.Name)
		var action string
		switch {
		case flag.Placeholder == "":
			continue
		case flag.Path == File:
			action = "-f"
		case flag.Path == Directory:
			action = "-d"
		case len(flag.Choices) > 0:
			action = "-W '" + strings.Join(flag.Choices, " ") + "'"
		}
		command := "return"
		if action != "" {
			command = "offer=(" + action + ")"
		}
		fmt.Fprintf(&cases, "\t%s) %s ;;\n", strings.Join(flag.spellings(), " | "), command)
	}
	return `# bash completion for lakesql
_lakesql() {
	local word=$2 flag=$3 offer match
	# bash parts --flag=value into three words.
	if [[ $flag == = ]]; then
		flag=${COMP_WORDS[COMP_CWORD - 2]}
	elif [[ $word == --*=* ]]; then
		flag=${word%%=*} word=${word#*=}
	fi
	COMPREPLY=()
	case $flag in
` + cases.String() + `	*) offer=(-W '` + strings.Join(all, " ") + `') ;;
	esac
	if [[ ${offer[0]} == -W ]]; then
		compopt +o filenames 2>/dev/null
	fi
	while IFS= read -r match; do
		COMPREPLY+=("$match")
	done < <(compgen "${offer[@]}" -- "$word")
}
complete -o filenames -F _lakesql lakesql
`
}

func zsh(flags []Flag) string {
	escape := strings.NewReplacer("'", `'\''`, "[", `\[`, "]", `\]`, ":", `\:`, "$", `\$`).Replace
	var script strings.Builder
	script.WriteString("#compdef lakesql\n\n_lakesql() {\n\t_arguments -s")
	for _, flag := range flags {
		for _, spelling := range flag.spellings() {
			prefix, value := "("+strings.Join(flag.spellings(), " ")+")", ""
			if flag.Repeats {
				prefix = "*"
			}
			if flag.Placeholder != "" {
				if strings.HasPrefix(spelling, "--") {
					spelling += "="
				}
				value = ":" + escape(flag.Placeholder) + ":" + zshAction(flag)
			}
			fmt.Fprintf(&script, " \\\n\t\t'%s%s[%s]%s'", prefix, spelling, escape(flag.phrase()), value)
		}
	}
	return script.String() + `
}

# The file is either loaded from fpath, or sourced.
if [[ $funcstack[1] == _lakesql ]]; then
	_lakesql "$@"
else
	compdef _lakesql lakesql
fi
`
}

func zshAction(flag Flag) string {
	switch {
	case flag.Path == File:
		return "_files"
	case flag.Path == Directory:
		return "_files -/"
	case len(flag.Choices) > 0:
		return "(" + strings.Join(flag.Choices, " ") + ")"
	}
	return " "
}

func fish(flags []Flag) string {
	escape := strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace
	var script strings.Builder
	script.WriteString("# fish completion for lakesql\ncomplete -c lakesql -f\n")
	for _, flag := range flags {
		fmt.Fprintf(&script, "complete -c lakesql -l %s -d '%s'", flag.Name, escape(flag.phrase()))
		if flag.Short != "" {
			script.WriteString(" -s " + flag.Short)
		}
		switch {
		case flag.Path == File:
			script.WriteString(" -r -F")
		case flag.Path == Directory:
			script.WriteString(" -x -a '(__fish_complete_directories (commandline -ct | string replace -r -- \"^--[^=]*=\" \"\"))'")
		case len(flag.Choices) > 0:
			script.WriteString(" -x -a '" + strings.Join(flag.Choices, " ") + "'")
		case flag.Placeholder != "":
			script.WriteString(" -x")
		}
		script.WriteString("\n")
	}
	return script.String()
}

// powerShell offers nothing for a value without choices, and PowerShell then offers paths.
func powerShell(flags []Flag) string {
	var tips, values strings.Builder
	for _, flag := range flags {
		fmt.Fprintf(&tips, "        '--%s' = '%s'\n", flag.Name, strings.ReplaceAll(flag.phrase(), "'", "''"))
		if flag.Placeholder == "" {
			continue
		}
		for _, spelling := range flag.spellings() {
			fmt.Fprintf(&values, "        '%s' = '%s'\n", spelling, strings.Join(flag.Choices, " "))
		}
	}
	return `# PowerShell completion for lakesql
Register-ArgumentCompleter -Native -CommandName lakesql, lakesql.exe -ScriptBlock {
    param($word, $command, $cursor)
    $tips = [ordered]@{
` + tips.String() + `    }
    $values = @{
` + values.String() + `    }
    $before = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor })[-1].Extent.Text
    $offer = if ($values.Contains($before)) { -split $values[$before] } else { $tips.Keys }
    $offer | Where-Object { $_.StartsWith($word) } | ForEach-Object {
        $tip = if ($tips.Contains($_)) { $tips[$_] } else { $_ }
        [System.Management.Automation.CompletionResult]::new($_, $_, 'ParameterValue', $tip)
    }
}
`
}
