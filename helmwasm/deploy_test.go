package helmwasm

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"berth/internal/workerapi"
)

// What needs a cluster is tested in e2e/helmcli, beside the CLI.

func TestARenderThatNeverEndsIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		endless := func(context.Context) error { <-stuck; return nil }

		start := time.Now()
		if err := limited(t.Context(), endless); !workerapi.HasCode(err, workerapi.CodeRenderLimit) || time.Since(start) != workerapi.RenderLimit {
			t.Errorf("after %s: %v", time.Since(start), err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		if err := limited(ctx, endless); !workerapi.HasCode(err, workerapi.CodeCancelled) {
			t.Errorf("cancelled: %v", err)
		}
	})
}

func TestAChartThatMakesHelmPanicIsAnError(t *testing.T) {
	err := limited(t.Context(), func(context.Context) error { panic("interface conversion") })
	if !workerapi.HasCode(err, workerapi.CodeBadArchive) {
		t.Error(err)
	}
}
