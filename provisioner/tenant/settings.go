package tenant

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"berth/provisioner/settings"
)

// currentSettings follows the chart's ConfigMap. A bad change is reported and
// the last good settings stay, so that a typing error locks nobody out.
type currentSettings struct {
	cache     client.Reader
	events    events.EventRecorder
	namespace string

	mu       sync.Mutex
	version  string
	good     *settings.Settings
	rejected bool
}

func (c *currentSettings) get(ctx context.Context) *settings.Settings {
	c.mu.Lock()
	defer c.mu.Unlock()
	var cm corev1.ConfigMap
	if c.cache.Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: settings.ConfigMap}, &cm) != nil || cm.ResourceVersion == c.version {
		return c.good
	}
	s, err := settings.Parse(cm.Data[settings.Key])
	if c.version, c.rejected = cm.ResourceVersion, err != nil; c.rejected {
		log.FromContext(ctx).Error(err, "Keeping the previous settings")
		c.events.Eventf(&cm, nil, corev1.EventTypeWarning, "BadSettings", "Load", "%.1000s", err.Error())
	} else {
		c.good = s
	}
	return c.good
}

func (c *currentSettings) valid() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.rejected
}
