package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"berth/build/archive"
	"berth/build/chart"
	"berth/build/image"
	"berth/charts-repo/mirror"
)

func imageCommand(dir *string) *cobra.Command {
	var base string
	cmd := &cobra.Command{
		Use:   "image REGISTRY/NAME:TAG",
		Short: "Push the catalogue as an image, for the chart's value console.catalogue.fromImage",
		Long: `Image pushes the catalogue as an image, and prints its name with its digest. It
needs no Docker daemon, and uses the credentials of docker login.`,
		Example: "  berth charts image --dir catalogue registry.example.org/berth/our-catalogue:1",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := os.Stat(filepath.Join(*dir, "index.yaml")); err != nil {
				return fmt.Errorf("%s holds no catalogue: run `berth charts sync` first", *dir)
			}
			tag, err := image.ParseTag(args[0])
			if err != nil {
				return err
			}
			files, err := archive.Folder(*dir, mirror.ImageFolder)
			if err != nil {
				return err
			}
			layer, err := image.Layer(files...)
			if err != nil {
				return err
			}
			if base == "" {
				base = path.Dir(tag.Repository.Name()) + "/berth-catalogue:" + chart.Version()
			}
			images, err := image.Extend(cmd.Context(), base, layer)
			if err != nil {
				return fmt.Errorf("reading %s; name Berth's image berth-catalogue with --base: %w", base, err)
			}
			pushed, err := image.Push(cmd.Context(), tag, images...)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), pushed)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "Berth's `image` berth-catalogue (default: the one beside the new image)")
	return cmd
}
