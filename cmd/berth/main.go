// Command berth runs a local sandbox, serves the console, and checks a cluster and its catalogue.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// root is the berth command. Each subcommand's file adds itself to it.
var root = &cobra.Command{
	Use:   "berth",
	Short: "Berth makes one shared Kubernetes cluster a service",
	Example: `  # Try it on this machine
  berth sandbox up

  # Open the console on the cluster that kubectl uses
  berth serve --kubeconfig

  # Check an installation
  berth verify

  # Complete commands in bash; zsh and fish work alike
  source <(berth completion bash)`,
	SilenceUsage:  true,
	SilenceErrors: true,
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "berth:", err)
		os.Exit(1)
	}
}
