package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagChoices are the words that a shell offers after a flag.
var flagChoices = map[string][]string{
	"log-level":  {"debug", "info", "warn", "error"},
	"log-format": {string(textLog), string(jsonLog)},
	"format":     {"csv", "tsv", "text", "jsonl", "parquet"},
	"decimal":    {"point", "comma"},
	"dates":      {"dmy", "mdy", "ymd", "serial", "unix", "unix-ms"},
}

var completionExamples = map[string]string{
	"bash":       "  weir completion bash > ~/.local/share/bash-completion/completions/weir",
	"zsh":        `  weir completion zsh > "${fpath[1]}/_weir"`,
	"fish":       "  weir completion fish > ~/.config/fish/completions/weir.fish",
	"powershell": "  weir completion powershell | Out-String | Invoke-Expression",
}

// addCompletion adds the completion command, and says what each flag of the other commands takes.
func addCompletion(root *cobra.Command) {
	for _, command := range root.Commands() {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			_ = command.RegisterFlagCompletionFunc(flag.Name, completionOf(flag)) // The flag exists, and has none yet.
		})
		if command.Use == command.Name() {
			command.ValidArgsFunction = cobra.NoFileCompletions
		}
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"}) // It has just been added.
	completion.Short, completion.Example = "Print a shell's script for completing weir's commands", "  source <(weir completion bash)"
	for _, shell := range completion.Commands() {
		shell.Example = completionExamples[shell.Name()]
	}
}

// completionOf goes by what a flag's help calls its value.
func completionOf(flag *pflag.Flag) cobra.CompletionFunc {
	switch value, _ := pflag.UnquoteUsage(flag); value {
	case "file":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case "folder":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	default:
		return cobra.FixedCompletions(flagChoices[flag.Name], cobra.ShellCompDirectiveNoFileComp)
	}
}
