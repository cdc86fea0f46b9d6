// Package platform puts Berth on the sandbox's cluster. It installs the chart
// that production uses, but runs the chart's two programs in this process,
// each under its own ServiceAccount, because a sandbox may have no node.
package platform

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"berth/provisioner"
	"berth/provisioner/signup"
	"berth/provisioner/tenant"
)

// The chart's release.
const (
	Release   = "berth"
	Namespace = "berth-system"
)

// signUpTimeout is generous: the policies apply within a second or two.
const signUpTimeout = 3 * time.Minute

// Options say where and how to install.
type Options struct {
	// Admin and Kubeconfig are the same administrator's credentials, for Go and for helm.
	Admin      *rest.Config
	Kubeconfig string
	// Helm is the path of helm 3 or 4.
	Helm string
	// Dir keeps the chart and a record of what was installed.
	Dir string
	// Values are laid over the sandbox's own.
	Values map[string]any
	// Log takes the provisioner's log.
	Log io.Writer
	// Expose lets the API server reach a port on this process's loopback address.
	Expose func(port int) error
}

// Start installs the chart and returns once people can sign up. The provisioner
// goes on in the background until ctx ends.
func Start(ctx context.Context, o Options) error {
	if err := Install(ctx, o); err != nil {
		return err
	}
	cluster, err := As(ctx, o.Admin, tenant.ServiceAccount)
	if err != nil {
		return err
	}
	logger := logr.Discard()
	if o.Log != nil {
		logger = logr.FromSlogHandler(slog.NewTextHandler(o.Log, nil))
	}
	log.SetLogger(logger)
	if err := OpenSignUp(ctx, o.Admin); err != nil {
		return err
	}
	go func() {
		// In a cluster, the kubelet would start it again.
		for ctx.Err() == nil {
			if err := provisioner.Run(ctx, cluster, provisioner.Options{Namespace: Namespace, Log: logger}); err != nil && !errors.Is(err, context.Canceled) {
				logger.Error(err, "The provisioner stopped")
			}
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
		}
	}()
	return nil
}

// OpenSignUp does the work of the chart's hook, with the hook's rights.
func OpenSignUp(ctx context.Context, admin *rest.Config) error {
	ctx, cancel := context.WithTimeout(ctx, signUpTimeout)
	defer cancel()
	cluster, err := As(ctx, admin, signup.Name)
	if err != nil {
		return err
	}
	c, err := provisioner.NewClient(cluster)
	if err != nil {
		return err
	}
	return signup.Open(ctx, c, Namespace)
}

// As returns the credentials of one of the chart's ServiceAccounts, good for a year.
func As(ctx context.Context, admin *rest.Config, serviceAccount string) (*rest.Config, error) {
	c, err := kubernetes.NewForConfig(admin)
	if err != nil {
		return nil, err
	}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(365 * 24 * 3600))}}
	token, err := c.CoreV1().ServiceAccounts(Namespace).CreateToken(ctx, serviceAccount, request, metav1.CreateOptions{})
	if err != nil {
		return nil, fmt.Errorf("getting a token for %s: %w", serviceAccount, err)
	}
	cluster := rest.AnonymousClientConfig(admin)
	cluster.BearerToken = token.Status.Token
	return cluster, nil
}
