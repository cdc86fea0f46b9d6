package helmcli

import (
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"berth/sandbox/sandboxtest"
)

// scenario is a chart and the steps that it takes.
type scenario struct {
	name, chart string
	needsNode   bool
	// inWorker puts it in the set that also runs in the browser.
	inWorker bool
	steps    []step
}

func TestBerthAgreesWithHelm3(t *testing.T) {
	t.Parallel()
	for _, sc := range scenarios {
		t.Run(sc.name, func(t *testing.T) {
			t.Parallel()
			sc.play(t, berth)
		})
	}
}

func (sc scenario) play(t *testing.T, with tool) {
	if sc.needsNode {
		sandboxtest.Shared(t).NeedNode(t)
	}
	ours, theirs := newSite(t), newSite(t)
	for i, st := range sc.steps {
		t.Logf("step %d: %s", i+1, st)
		together(ours, theirs, with, sc.chart, st)
		ourWrites := ours.takeWrites()
		concurrent := st.do == "install" || st.do == "uninstall" || st.RollbackOnFailure
		if diff := cmp.Diff(objectWrites(theirs.takeWrites(), concurrent), objectWrites(ourWrites, concurrent)); diff != "" {
			t.Errorf("the writes differ (-helm +Berth):\n%s", diff)
		}
		if diff := cmp.Diff(theirs.snapshot(false), ours.snapshot(false)); diff != "" {
			t.Errorf("the namespaces differ (-helm +Berth):\n%s", diff)
		}
		st.verify(ours, ourWrites)
		if t.Failed() {
			return
		}
	}
}

// together has a tool take a step in one namespace while helm 3 takes it in the other. Both must succeed, or both fail.
func together(ours, theirs *site, with tool, chart string, st step) {
	t := ours.t
	t.Helper()
	if st.before != nil {
		st.before(ours)
		st.before(theirs)
	}
	ourChart, theirChart := ours.archive(chart, st.files), theirs.archive(chart, st.files)
	var reference sync.WaitGroup
	var theirErr error
	reference.Go(func() { theirErr = helm3.run(theirs, theirChart, st) })
	ourErr := with.run(ours, ourChart, st)
	reference.Wait()
	if fails := st.fails != ""; (ourErr != nil) != fails || (theirErr != nil) != fails {
		t.Fatalf("want the failure %q from both\n%s: %v\nthe reference: %v", st.fails, with.name, ourErr, theirErr)
	}
	if st.fails != "" && with.name != helm3.name && with.name != helm4.name {
		wantError(t, ourErr, st.fails)
	}
}

// verify checks that the step showed the behaviour that it is there for, so that agreement is never empty.
func (st step) verify(s *site, writes []string) {
	s.t.Helper()
	if st.history != "" {
		s.wantHistory(st.history)
	}
	for field, want := range st.fields {
		s.wantField(field, want)
	}
	rest := writes
	for _, want := range st.writes {
		at := slices.Index(rest, want)
		if at < 0 {
			s.t.Fatalf("%q is missing or out of order in %q", want, writes)
		}
		rest = rest[at+1:]
	}
}
