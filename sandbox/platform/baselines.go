package platform

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"berth/provisioner/baseline"
)

// withBaselines switches the canary baselines on, and returns the address for their webhook.
// It keeps the last one where it can, since another would mean upgrading the chart.
func withBaselines(o Options) (Options, string, error) {
	file := filepath.Join(o.Dir, "baselines-address")
	const anyPort = "127.0.0.1:0"
	last, _ := os.ReadFile(file)
	listener, err := net.Listen("tcp", cmp.Or(string(last), anyPort))
	if err != nil {
		if listener, err = net.Listen("tcp", anyPort); err != nil {
			return o, "", err
		}
	}
	defer listener.Close()
	address := listener.Addr().(*net.TCPAddr)
	if err := o.Expose(address.Port); err != nil {
		return o, "", err
	}
	values := map[string]any{"baselines": map[string]any{"enabled": true, "externalUrl": "https://" + address.String()}}
	maps.Copy(values, o.Values)
	o.Values = values
	if err := os.MkdirAll(o.Dir, 0o700); err != nil {
		return o, "", err
	}
	return o, address.String(), os.WriteFile(file, []byte(address.String()), 0o600)
}

// RunBaselines does what the chart's Deployment would: it runs the baselines under their
// ServiceAccount, with the chart's certificate copied to o.CertDir, until ctx ends.
func RunBaselines(ctx context.Context, admin *rest.Config, o baseline.Options) error {
	c, err := kubernetes.NewForConfig(admin)
	if err != nil {
		return err
	}
	secret, err := c.CoreV1().Secrets(Namespace).Get(ctx, baseline.Name, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("reading the webhook's certificate: %w", err)
	}
	if err := os.MkdirAll(o.CertDir, 0o700); err != nil {
		return err
	}
	for name, content := range secret.Data {
		if err := os.WriteFile(filepath.Join(o.CertDir, name), content, 0o600); err != nil {
			return err
		}
	}
	cluster, err := As(ctx, admin, baseline.Name)
	if err != nil {
		return err
	}
	o.Namespace = Namespace
	return baseline.Run(ctx, cluster, o)
}
