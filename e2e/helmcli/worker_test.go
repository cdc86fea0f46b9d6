package helmcli

import (
	"testing"

	"berth/e2e/workertab"
	api "berth/internal/workerapi"
	"berth/wasm/workerclient"
)

// The worker is built with two of Helm's files replaced, and speaks through fetch. Native tests see neither.
func TestTheWorkerAgreesWithHelm3(t *testing.T) {
	t.Parallel()
	tab := must(workertab.Open())(t)
	t.Cleanup(tab.Close)
	worker := tool{"the worker", func(s *site, chart []byte, st step) error {
		ctx, cluster := s.t.Context(), tab.Cluster(s.proxy)
		req, path := st.request(s), map[string]string{"rollback": api.PathRollback, "uninstall": api.PathUninstall, "test": api.PathTest}[st.do]
		if deploy, ok := req.(api.Deploy); ok {
			details, err := workerclient.Run[api.ChartDetails](ctx, cluster, api.PathUpload, chart, nil)
			if err != nil {
				return err
			}
			deploy.Chart.Digest = details.Digest
			req, path = deploy, api.PathDeploy
		}
		_, err := workerclient.Run[api.Result](ctx, cluster, path, req, nil)
		return err
	}}
	for _, sc := range scenarios {
		if sc.inWorker {
			t.Run(sc.name, func(t *testing.T) {
				t.Parallel()
				sc.play(t, worker)
			})
		}
	}
}
