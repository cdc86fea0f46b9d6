package helmwasm

import (
	"context"
	"encoding/json"
	"maps"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"k8s.io/apimachinery/pkg/util/validation"

	"berth/helmwasm/internal/charts"
	"berth/helmwasm/internal/cluster"
	"berth/internal/i18n"
	"berth/internal/release"
	"berth/internal/workerapi"
)

// Deploy installs a chart, or upgrades a release to it. A failure before the
// revision is stored changes nothing; after that, the revision is marked failed.
func (c *Client) Deploy(ctx context.Context, archive []byte, req workerapi.Deploy, progress Progress) (*workerapi.Result, error) {
	req.Wait = req.Wait || req.RollbackOnFailure
	op, p, err := c.planDeploy(ctx, archive, req, progress)
	if err != nil {
		return nil, err
	}
	err = op.run(ctx, p)
	if err == nil {
		return result(p.record), nil
	}
	failed := workerapi.AsError(err)
	if req.RollbackOnFailure && failed.Revision != 0 && failed.Code != workerapi.CodeStale && ctx.Err() == nil {
		op.undo(ctx, p, failed)
		failed.Revision = op.history.newestNumber()
	}
	return nil, failed
}

// Render returns what Deploy would store, and changes nothing.
func (c *Client) Render(ctx context.Context, archive []byte, req workerapi.Deploy, progress Progress) (*workerapi.Rendered, error) {
	_, p, err := c.planDeploy(ctx, archive, req, progress)
	if err != nil {
		return nil, err
	}
	return &workerapi.Rendered{Manifest: p.record.Manifest, Hooks: p.record.Hooks, Notes: p.record.Info.Notes}, nil
}

func (c *Client) planDeploy(ctx context.Context, archive []byte, req workerapi.Deploy, progress Progress) (*operation, *plan, error) {
	if err := checkRequest(archive, req); err != nil {
		return nil, nil, err
	}
	op, err := c.begin(ctx, req.Target, req.Options, progress)
	if err != nil {
		return nil, nil, err
	}
	var p *plan
	if req.Upgrade {
		p, err = op.planUpgrade(ctx)
	} else {
		p, err = op.planInstall(ctx, req.Replace)
	}
	if err != nil {
		return nil, nil, err
	}
	p.takeOwnership = req.TakeOwnership
	maps.Copy(p.record.Labels, req.Labels)
	maps.DeleteFunc(p.record.Labels, func(_, value string) bool { return value == "null" })

	op.say(workerapi.PhaseRender, nil, i18n.M("Rendering the chart"))
	if err := limited(ctx, func(ctx context.Context) error { return op.fill(ctx, p, archive, req) }); err != nil {
		return nil, nil, err
	}
	op.say(workerapi.PhaseCheck, nil, i18n.M("Checking the objects"))
	if err := op.apis.Resolve(p.crds, op.Namespace); err != nil {
		return nil, nil, err
	}
	return op, p, op.readObjects(p)
}

func checkRequest(archive []byte, req workerapi.Deploy) error {
	if len(archive) == 0 {
		return workerapi.Fail(workerapi.CodeArchiveMissing,
			i18n.M("The chart's archive is needed, since a release does not store its subcharts. Choose the .tgz file."))
	}
	if want := strings.TrimPrefix(req.Chart.Digest, "sha256:"); want != "" && !strings.EqualFold(want, Digest(archive)) {
		return workerapi.Fail(workerapi.CodeBadArchive,
			i18n.M("The archive's digest is {got}, not {want}. It is damaged, or another file.", "got", Digest(archive), "want", want))
	}
	for key, value := range req.Labels {
		if release.ReservedLabel(key) {
			return workerapi.Fail(workerapi.CodeInvalid,
				i18n.M("The label {label} is Helm's own. Choose another name.", "label", i18n.Quoted(key)))
		}
		if faults := append(validation.IsQualifiedName(key), validation.IsValidLabelValue(value)...); len(faults) > 0 {
			return workerapi.Fail(workerapi.CodeInvalid,
				i18n.M("The label {label}={value} is not valid: {cause}.", "label", key, "value", value, "cause", faults[0]))
		}
	}
	return nil
}

// limited gives up on work that outlasts the render limit or its context. A
// template cannot be stopped: natively it runs on, and in WebAssembly it never
// even yields, so there the page stops the whole worker.
func limited(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, workerapi.RenderLimit, workerapi.Fail(workerapi.CodeRenderLimit,
		i18n.M("The chart took more than {time} to render. One of its templates may never end. Nothing was changed.",
			"time", workerapi.RenderLimit)))
	defer cancel()
	done := make(chan error, 1)
	go func() {
		defer func() {
			if r := recover(); r != nil {
				done <- workerapi.Fail(workerapi.CodeBadArchive, i18n.M("Helm cannot process this chart with these values: {cause}.",
					"cause", r))
			}
		}()
		done <- work(ctx)
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// fill renders the chart into the plan's record.
func (op *operation) fill(ctx context.Context, p *plan, archive []byte, req workerapi.Deploy) error {
	values, err := charts.ReadValues(req.Values)
	if err != nil {
		return err
	}
	ch, err := charts.Load(archive)
	if err != nil {
		return err
	}
	// A replacing install continues the numbering, yet its templates see revision 1.
	seen := chartutil.ReleaseOptions{Name: op.Name, Namespace: op.Namespace, Revision: 1, IsInstall: true}
	if p.verb == upgrade {
		seen.Revision, seen.IsInstall, seen.IsUpgrade = p.record.Version, false, true
		if values, err = charts.UpgradeValues(ch, values, p.base, req.ValuesMode); err != nil {
			return err
		}
	}
	if err := charts.Enable(ch, values); err != nil {
		return err
	}
	if p.verb == install && !req.SkipCRDs {
		if p.crds, err = op.predictCRDs(ch); err != nil {
			return err
		}
	}
	out, err := charts.Render(ch, values, charts.Scope{
		Release:        seen,
		KubeVersion:    chartutil.KubeVersion{Version: op.apis.GitVersion, Major: op.apis.Major, Minor: op.apis.Minor},
		APIVersions:    op.apis.Names(),
		Lookup:         op.kube.Lookup(ctx, op.apis),
		SkipValidation: req.SkipSchemaValidation,
	})
	if err != nil {
		return err
	}
	p.record.Manifest, p.record.Hooks, p.record.Info.Notes = out.Manifest, out.Hooks, out.Notes
	if p.record.Chart, err = json.Marshal(ch); err == nil && len(values) > 0 {
		p.record.Config, err = json.Marshal(values)
	}
	// In the other modes of an upgrade, the text is only a part of the values.
	if strings.TrimSpace(req.Values) != "" && (p.verb == install || req.ValuesMode == workerapi.ValuesReset) {
		p.record.KeepTypedValues(req.Values)
	}
	return err
}

func (op *operation) predictCRDs(ch *chart.Chart) ([]*cluster.Object, error) {
	files, err := charts.CRDs(ch)
	if err != nil {
		return nil, err
	}
	var all []*cluster.Object
	for _, file := range files {
		objects, err := cluster.Parse(string(file.File.Data), file.Filename)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	for _, crd := range all {
		op.apis.Predict(crd)
	}
	return all, nil
}
