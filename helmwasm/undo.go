package helmwasm

import (
	"context"
	"fmt"

	"berth/internal/workerapi"
)

// undo takes back a failed install or upgrade, and says how that went.
func (op *operation) undo(ctx context.Context, p *plan) string {
	if p.verb == install {
		return op.undoInstall(ctx, p)
	}
	op.say(workerapi.PhaseWarning, nil, "The upgrade failed, and is being taken back")
	op.MaxHistory = -1 // The revision to return to must not be pruned.
	target, err := op.lastGood(ctx)
	if err == nil {
		_, err = op.rollback(ctx, target)
	}
	if err != nil {
		return fmt.Sprintf("Rolling back failed too: %v", err)
	}
	return fmt.Sprintf("The release has been rolled back to revision %d.", target)
}

// undoInstall never deletes what was there before: an adopted object, or the history of a reused name. Helm deletes both.
func (op *operation) undoInstall(ctx context.Context, p *plan) string {
	for _, o := range p.objects {
		if p.baselines[o.Key()] != nil {
			return fmt.Sprintf("The release has not been removed, since it holds objects that were there before, such as %s. Upgrade it, or uninstall it yourself.", o)
		}
	}
	op.say(workerapi.PhaseWarning, nil, "The install failed, and is being taken back")
	op.Wait = false
	alone := len(op.history.revisions) == 1
	if _, err := op.uninstall(ctx, alone); err != nil {
		return fmt.Sprintf("Removing the release failed too: %v", err)
	}
	if !alone {
		return "The release has been uninstalled again, and its history is kept."
	}
	return "The release has been removed again."
}
