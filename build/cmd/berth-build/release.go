package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"berth/build/release"
)

// releaseCommand adds the flags that dist and images share.
func releaseCommand(cmd *cobra.Command, run func(b release.Builder, out string) error) *cobra.Command {
	b := release.Builder{Progress: os.Stderr}
	cmd.Flags().StringVar(&b.Site, "site", "dist/site", "the built site")
	cmd.Flags().StringSliceVar(&b.Platforms, "platforms", nil, "such as linux/amd64,linux/arm64")
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if b.Root, err = os.Getwd(); err != nil {
			return err
		}
		return run(b, args[0])
	}
	return cmd
}

func distCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "dist FOLDER", Short: "Write the archives, the charts and their checksums"}
	return releaseCommand(cmd, func(b release.Builder, out string) error { return b.Dist(cmd.Context(), out) })
}

func imagesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "images FOLDER", Short: "Push the images, and write the charts and the values that name the images"}
	registry := cmd.Flags().String("registry", "", "such as registry.example.org/berth")
	names := cmd.Flags().StringSlice("only", release.ImageNames, "the images to push")
	return releaseCommand(cmd, func(b release.Builder, out string) error {
		images, err := b.Push(cmd.Context(), *registry, *names...)
		if err != nil {
			return err
		}
		values, err := images.Values()
		charts, chartsErr := b.Charts(out)
		if err := errors.Join(err, chartsErr); err != nil {
			return err
		}
		file := filepath.Join(out, "images.yaml")
		if err := os.WriteFile(file, values, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(b.Progress, "Install %s with --values %s\n", charts[0], file)
		return nil
	})
}
