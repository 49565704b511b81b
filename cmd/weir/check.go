package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/weirdb/weir/deploy"
)

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check FILE",
		Short: "Validate a deployment file",
		Long: `Validate a deployment file, weir's or Volt's, and print what it declares.

It needs the variables and the certificates that the file names. It connects to
nothing, creates nothing, and prints no URL, header or password.`,
		Example: "  weir check /etc/weir/weir.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			deployment, err := deploy.Load(args[0])
			if err != nil {
				return err
			}
			for _, line := range deployment.Describe() {
				fmt.Println(line)
			}
			fmt.Println("ok")
			return nil
		},
	}
}
