// Package platform puts Berth on the sandbox's cluster. It installs the chart
// that production uses, but runs the chart's programs in this process,
// each under its own ServiceAccount, because a sandbox may have no node.
package platform

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"berth/provisioner"
	"berth/provisioner/baseline"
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
	o, webhook, err := withBaselines(o)
	if err != nil {
		return fmt.Errorf("finding a port for the canary baselines: %w", err)
	}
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
	go keepRunning(ctx, logger.WithName("provisioner"), func() error {
		return provisioner.Run(ctx, cluster, provisioner.Options{Namespace: Namespace, Log: logger})
	})
	go keepRunning(ctx, logger.WithName("baselines"), func() error {
		return RunBaselines(ctx, o.Admin, baseline.Options{
			TemplateNamespace: metav1.NamespaceDefault, WebhookAddress: webhook, CertDir: filepath.Join(o.Dir, "baselines-tls"), Log: logger,
		})
	})
	return nil
}

// keepRunning starts a program again when it stops, as the kubelet would.
func keepRunning(ctx context.Context, logger logr.Logger, run func() error) {
	for ctx.Err() == nil {
		if err := run(); err != nil && !errors.Is(err, context.Canceled) {
			logger.Error(err, "Stopped")
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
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
