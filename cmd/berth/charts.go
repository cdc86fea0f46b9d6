package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	"berth/charts-repo/mirror"
	"berth/charts-repo/trial"
)

func init() {
	charts := &cobra.Command{
		Use:   "charts",
		Short: "Mirror and verify the catalogue of Helm charts",
		Example: `  berth charts sync --dir catalogue --hold
  berth charts verify --dir catalogue --kubeconfig admin.kubeconfig
  berth charts image --dir catalogue registry.example.org/berth/our-catalogue:1`,
		// Without these two, a mistyped subcommand would print help and succeed.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	dir := charts.PersistentFlags().String("dir", "catalogue", "the folder of the Helm repository")
	charts.AddCommand(syncCommand(dir), trialCommand(dir), imageCommand(dir))
	root.AddCommand(charts)
}

func syncCommand(dir *string) *cobra.Command {
	var file string
	var options mirror.Options
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Mirror Berth's own charts and the listed ones into a Helm repository",
		Example: `  berth charts sync --dir catalogue
  berth charts sync --dir catalogue --list ours/catalogue.yaml --hold`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			options.Base = filepath.Dir(file)
			list, err := mirror.Lists(file, file == "")
			if err != nil {
				return fmt.Errorf("reading the list: %w", err)
			}
			if options.From != "" {
				if options.From, err = filepath.Abs(options.From); err != nil {
					return err
				}
			}
			repository, err := mirror.Open(*dir)
			if err != nil {
				return err
			}
			options.Progress = cmd.OutOrStdout()
			return repository.Sync(cmd.Context(), list, options)
		},
	}
	cmd.Flags().StringVar(&file, "list", "", "a list of charts, with overlays/ beside it (default: Berth's list)")
	cmd.Flags().StringVar(&options.From, "from", "", "take remote charts from this folder of archives, and fetch nothing")
	cmd.Flags().BoolVar(&options.Hold, "hold", false, "publish a new chart only once verify has passed it")
	return cmd
}

func trialCommand(dir *string) *cobra.Command {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	var overrides clientcmd.ConfigOverrides
	var timeout time.Duration
	var onlyNew bool
	cmd := &cobra.Command{
		Use:   "verify [CHART]...",
		Short: "Try each chart as a throw-away tenant, and withdraw those that are refused",
		Example: `  berth charts verify --dir catalogue --kubeconfig admin.kubeconfig
  berth charts verify --dir catalogue postgres valkey`,
		RunE: func(cmd *cobra.Command, names []string) error {
			repository, err := mirror.Open(*dir)
			if err != nil {
				return err
			}
			charts := repository.Candidates()
			if len(charts) == 0 {
				return fmt.Errorf("%s holds no charts: run `berth charts sync` first", *dir)
			}
			for _, name := range names {
				if !slices.ContainsFunc(charts, func(c *mirror.Chart) bool { return c.Name == name }) {
					return fmt.Errorf("%s holds no chart called %s", *dir, name)
				}
			}
			charts = slices.DeleteFunc(charts, func(c *mirror.Chart) bool {
				return len(names) > 0 && !slices.Contains(names, c.Name) || onlyNew && c.Verdict() != ""
			})
			admin, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &overrides).ClientConfig()
			if err != nil {
				return fmt.Errorf("reading the kubeconfig: %w", err)
			}
			admin.QPS = -1
			return trial.All(cmd.Context(), admin, repository, charts, timeout, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&rules.ExplicitPath, "kubeconfig", "", "an administrator's kubeconfig (default: as kubectl)")
	cmd.Flags().StringVar(&overrides.CurrentContext, "context", "", "the kubeconfig's context")
	cmd.Flags().DurationVar(&timeout, "timeout", 5*time.Minute, "the longest wait for a chart's pods")
	cmd.Flags().BoolVar(&onlyNew, "new", false, "try only the charts that have no verdict yet")
	return cmd
}
