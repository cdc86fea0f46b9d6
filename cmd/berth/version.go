package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"berth/build/chart"
	"berth/build/toolchain"
)

func init() {
	root.Version = fmt.Sprintf("%s (%s/%s, %s, Helm %s, sandbox Kubernetes %s)",
		chart.Version(), runtime.GOOS, runtime.GOARCH, runtime.Version(), toolchain.HelmVersion, toolchain.KubernetesVersion)
	root.SetVersionTemplate("berth {{.Version}}\n")
	root.AddCommand(&cobra.Command{
		Use:     "version",
		Short:   "Print the version, which is also that of the chart and the images",
		Example: "  berth version",
		Args:    cobra.NoArgs,
		Run:     func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "berth", root.Version) },
	})
}
