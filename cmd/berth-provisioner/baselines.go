package main

import (
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"berth/provisioner"
	"berth/provisioner/baseline"
)

// baselinesCommand takes the cluster and the shared options from the root command, once that has read its flags.
func baselinesCommand(cluster func() *rest.Config, shared *provisioner.Options) *cobra.Command {
	var o baseline.Options
	cmd := &cobra.Command{
		Use:     "baselines",
		Short:   "Keep the base metrics in every Flagger Canary",
		Example: "  berth-provisioner baselines --cert-dir /tls --watch-namespace shop --template-namespace shop",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.Namespace, o.Log, o.LeaderElection = shared.Namespace, shared.Log, shared.LeaderElection
			o.MetricsAddress, o.HealthAddress = shared.MetricsAddress, shared.HealthAddress
			return baseline.Run(cmd.Context(), cluster(), o)
		},
	}
	cmd.Flags().StringVar(&o.TemplateNamespace, "template-namespace", "default", "namespace of the Template called basic")
	cmd.Flags().StringVar(&o.WatchNamespace, "watch-namespace", "", "the one namespace to work in; empty for all")
	cmd.Flags().StringVar(&o.WebhookAddress, "webhook-address", ":9443", "address of the admission webhook")
	cmd.Flags().StringVar(&o.CertDir, "cert-dir", "/tls", "folder with the webhook's tls.crt and tls.key")
	return cmd
}
