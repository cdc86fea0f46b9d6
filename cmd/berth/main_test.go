package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"berth/build/chart"
)

// out is shared, since cobra's completion command keeps the first writer that it sees.
var out strings.Builder

func execute(args ...string) (string, error) {
	out.Reset()
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(args)
	err := root.Execute()
	return out.String(), err
}

func TestEveryCommandHasExamplesWhoseFlagsExist(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if cmd.Hidden || cmd.Name() == "help" || cmd.Name() == "completion" {
			return
		}
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			line, _, _ = strings.Cut(line, "|")
			if words := strings.Fields(line); len(words) > 0 && words[0] == "berth" {
				found, rest, err := root.Find(words[1:])
				if err != nil || found == root {
					t.Errorf("%s: there is no such command (%v)", line, err)
					continue
				}
				for _, word := range rest {
					if name, ok := strings.CutPrefix(word, "--"); ok && name != "help" && found.Flag(name) == nil {
						t.Errorf("%s: there is no flag %s", line, word)
					}
				}
			}
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(root)
}

func TestVersionAndCompletion(t *testing.T) {
	for want, args := range map[string][]string{
		"berth " + chart.Version() + " (": {"version"},
		"complete -o default":             {"completion", "bash"},
		"student2":                        {"__complete", "sandbox", "kubeconfig", "stu"},
		"json":                            {"__complete", "verify", "--output", ""},
	} {
		if out, err := execute(args...); err != nil || !strings.Contains(out, want) {
			t.Errorf("berth %v: want %q, got %v:\n%.300s", args, want, err, out)
		}
	}
}

func TestAMistypedCommandFails(t *testing.T) {
	for _, args := range [][]string{{"sandbx"}, {"sandbox", "start"}, {"charts", "synk"}} {
		if _, err := execute(args...); err == nil {
			t.Errorf("berth %v succeeded", args)
		}
	}
}
