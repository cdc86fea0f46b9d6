// Command berth-provisioner is the program of the provisioner's image.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"berth/provisioner"
	"berth/provisioner/signup"
)

func main() {
	// The heap is mostly caches that never change, and Go would let it grow to twice their size.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, nil))
	log.SetLogger(logger)
	klog.SetLogger(logger)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command(logger).ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "berth-provisioner:", err)
		os.Exit(1)
	}
}

func command(logger logr.Logger) *cobra.Command {
	options := provisioner.Options{Log: logger}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	var cluster *rest.Config
	root := &cobra.Command{
		Use:           "berth-provisioner",
		Short:         "Give each User and Team a guarded namespace",
		Example:       "  berth-provisioner --namespace berth-system",
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			cluster, err = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return provisioner.Run(cmd.Context(), cluster, options) },
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentFlags().StringVar(&rules.ExplicitPath, "kubeconfig", "", "kubeconfig to use outside a cluster")
	root.PersistentFlags().StringVar(&options.Namespace, "namespace", "berth-system", "namespace of the chart's release")
	root.PersistentFlags().BoolVar(&options.LeaderElection, "leader-elect", true, "work only while this replica is the leader")
	root.PersistentFlags().StringVar(&options.MetricsAddress, "metrics-address", ":8080", "address of /metrics; empty for none")
	root.PersistentFlags().StringVar(&options.HealthAddress, "health-address", ":8081", "address of /healthz and /readyz; empty for none")

	var timeout time.Duration
	open := &cobra.Command{
		Use:     "open-sign-up",
		Short:   "Let people create their Users, once a forged one has been refused",
		Example: "  berth-provisioner open-sign-up --timeout 5m",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := provisioner.NewClient(cluster)
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), timeout)
			defer cancel()
			return signup.Open(ctx, c, options.Namespace)
		},
	}
	open.Flags().DurationVar(&timeout, "timeout", 2*time.Minute, "how long to wait for the policy")
	root.AddCommand(open, baselinesCommand(func() *rest.Config { return cluster }, &options))
	return root
}
