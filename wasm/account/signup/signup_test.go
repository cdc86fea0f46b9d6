package signup

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"berth/internal/names"
	"berth/wasm/account/session"
	"berth/wasm/account/session/sessiontest"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
)

// visit is a call of Enter, while the test plays the provisioner.
type visit struct {
	*sessiontest.Cluster
	t       *testing.T
	session *session.Session
	ended   chan error

	mu       sync.Mutex
	progress []Progress
}

func inBubble(t *testing.T, groups string, test func(*visit)) {
	synctest.Test(t, func(t *testing.T) {
		cluster := sessiontest.New(strings.Fields(groups)...)
		test(&visit{Cluster: cluster, t: t, session: cluster.Session(), ended: make(chan error, 1)})
		wait(time.Minute) // A watch outlasts its subscription, and a bubble must end with none.
	})
}

func wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (v *visit) begin(entry Entry) {
	entry.Registered = func(string) {}
	entry.Progress = func(p Progress) {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.progress = append(v.progress, p)
	}
	go func() { v.ended <- Enter(v.t.Context(), v.session, entry) }()
	wait(time.Second)
}

func (v *visit) shown() Progress {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.progress[len(v.progress)-1]
}

// provide stores a User that the person may read.
func (v *visit) provide(user sessiontest.Tenant) {
	v.Put(kube.Users, "", user.User())
	v.Allow("", sessiontest.Reading(kube.Users, user.Name))
}

func (v *visit) provideReady(name string) {
	v.provide(sessiontest.Tenant{Name: name})
	v.Allow("u-"+name, sessiontest.Reading(kube.Pods))
}

func (v *visit) end() error {
	v.t.Helper()
	select {
	case err := <-v.ended:
		return err
	case <-time.After(5 * time.Second):
		v.t.Fatalf("it still waits, at %+v", v.shown())
		return nil
	}
}

func (v *visit) wantHome(namespace string) {
	v.t.Helper()
	if err := v.end(); err != nil || v.session.Home != namespace {
		v.t.Errorf("the home is %q, want %q: %v", v.session.Home, namespace, err)
	}
}

func (v *visit) wantStage(stage Stage) {
	v.t.Helper()
	wait(3 * time.Second)
	if shown := v.shown(); shown.Stage != stage || len(v.ended) > 0 {
		v.t.Errorf("it is at %+v, want stage %d", shown, stage)
	}
}

func TestAFirstVisitPassesEachStageAndLandsOnlyWithAccess(t *testing.T) {
	inBubble(t, "oidc:students oidc:faculty", func(v *visit) {
		v.begin(Entry{Fresh: true})
		if user := view.User(v.Object(kube.Users, "", "ada")); user.Subject() != sessiontest.Username || user.Profile() != "faculty" {
			v.t.Errorf("the User is %s", user)
		}
		v.wantStage(AwaitingProvisioner)
		v.provide(sessiontest.Tenant{Name: "ada", Reason: names.ReasonProvisioning})
		v.wantStage(Provisioning)
		v.provide(sessiontest.Tenant{Name: "ada"})
		v.wantStage(CheckingAccess)
		v.Allow("u-ada", sessiontest.Reading(kube.Pods))
		v.wantHome("u-ada")
	})
}

func TestANameThatIsSomebodyElsesGivesWayToTheTaggedOne(t *testing.T) {
	inBubble(t, "oidc:students", func(v *visit) {
		v.Put(kube.Users, "", sessiontest.Tenant{Name: "ada", Spec: sessiontest.Fields{"subject": "oidc:Another"}}.User())
		tagged := sessiontest.Platform.TaggedName(sessiontest.Username)
		v.begin(Entry{})
		wait(takenAfter)
		if v.Object(kube.Users, "", tagged) == "" {
			v.t.Errorf("%s was not registered", tagged)
		}
		v.provideReady(tagged)
		v.wantHome("u-" + tagged)
	})
}

func TestASlowProvisionerIsNamedAndGetsNoSecondUser(t *testing.T) {
	inBubble(t, "oidc:students", func(v *visit) {
		v.begin(Entry{})
		wait(time.Minute)
		if note := v.shown().Note.String(); !strings.Contains(note, "whether the provisioner is running") {
			v.t.Errorf("the note is %q", note)
		}
		v.provideReady("ada")
		v.wantHome("u-ada")
	})
}

func TestTheProvisionersEnglishIsQuotedOnlyWhenItIsSlow(t *testing.T) {
	inBubble(t, "oidc:students", func(v *visit) {
		v.begin(Entry{Fresh: true})
		for _, c := range []struct{ reason, note string }{
			{names.ReasonNamespaceTerminating, "Your earlier namespace is still being deleted."},
			{names.ReasonProvisioning, ""},
		} {
			v.provide(sessiontest.Tenant{Name: "ada", Reason: c.reason})
			v.wantStage(Provisioning)
			if note := v.shown().Note.String(); note != c.note {
				v.t.Errorf("at %s the note is %q, want %q", c.reason, note, c.note)
			}
		}
		wait(time.Minute)
		if note := v.shown().Note.String(); !strings.HasPrefix(note, "It is Provisioning. This is taking longer") {
			v.t.Errorf("the note is %q", note)
		}
		v.provideReady("ada")
		v.wantHome("u-ada")
	})
}

func TestWaitingOnesTurnAsksLittleAndNothingThatIsRefused(t *testing.T) {
	inBubble(t, "oidc:students", func(v *visit) {
		v.begin(Entry{})
		wait(12 * time.Second)
		v.provideReady("ada")
		v.wantHome("u-ada")
		requests := strings.Join(v.Requests(), "\n")
		if n := strings.Count(requests, "POST "+kube.Users.Path("")); n != 1 {
			v.t.Errorf("the User was sent %d times", n)
		}
		if n := strings.Count(requests, "selfsubjectaccessreviews"); n > 25 {
			v.t.Errorf("it asked %d times whether it may go on", n)
		}
	})
}

func TestAUserThatGoesBeforeItCanBeReadIsMadeAgain(t *testing.T) {
	inBubble(t, "oidc:students", func(v *visit) {
		v.begin(Entry{})
		v.Remove(kube.Users, "", "ada")
		wait(slowAfter + registerAgain)
		if v.Object(kube.Users, "", "ada") == "" {
			v.t.Error("there is no User")
		}
		v.provideReady("ada")
		v.wantHome("u-ada")
	})
}

func TestWhatHoldsAUserUpIsShownUntilItEnds(t *testing.T) {
	for reason, want := range map[string]struct {
		reason session.Reason
		words  string
	}{
		names.ReasonSuspended:         {session.Suspended, "data is kept"},
		names.ReasonPurged:            {session.Suspended, "deleted its data"},
		names.ReasonNamespaceConflict: {session.NotProvisioned, "Name taken: It is NamespaceConflict."},
	} {
		inBubble(t, "oidc:students", func(v *visit) {
			v.provide(sessiontest.Tenant{Name: "chosen", Reason: reason})
			v.begin(Entry{})
			if p := v.shown().Problem; p == nil || p.Reason != want.reason || !strings.Contains(p.Error(), want.words) {
				v.t.Errorf("%s is shown as %+v", reason, p)
			}
			v.provideReady("chosen")
			v.wantHome("u-chosen")
		})
	}
}

func TestAVisitIsConfirmedOnlyWhenThatIsNews(t *testing.T) {
	for name, c := range map[string]struct {
		groups    string
		fresh     bool
		away      time.Duration
		confirmed bool
	}{
		"a reload":          {groups: "oidc:students"},
		"a sign-in":         {groups: "oidc:students", fresh: true, confirmed: true},
		"a late reload":     {groups: "oidc:students", away: 2 * confirmAfter, confirmed: true},
		"a better group":    {groups: "oidc:faculty", confirmed: true},
		"no group any more": {fresh: true},
	} {
		inBubble(t, c.groups, func(v *visit) {
			v.provideReady("ada")
			wait(c.away)
			v.begin(Entry{Fresh: c.fresh})
			v.wantHome("u-ada")
			if got := slices.Contains(v.Requests(), "PATCH "+kube.Users.Path("", "ada")); got != c.confirmed || len(v.progress) > 0 {
				v.t.Errorf("%s: confirmed is %t, after the screens %+v", name, got, v.progress)
			}
		})
	}
}

func TestAUserThatIsBeingDeletedIsMadeAgain(t *testing.T) {
	inBubble(t, "oidc:students", func(v *visit) {
		v.provide(sessiontest.Tenant{Name: "ada", Deleting: true})
		v.begin(Entry{})
		v.wantStage(Provisioning)
		v.Remove(kube.Users, "", "ada")
		wait(2 * registerAgain)
		if user := v.Object(kube.Users, "", "ada"); user == "" || user.Deleting() {
			v.t.Errorf("the User is %q", user)
		}
		v.provideReady("ada")
		v.wantHome("u-ada")
	})
}

func TestWithoutAProfileOnlyThoseWithAPlaceGetIn(t *testing.T) {
	inBubble(t, "oidc:visitors system:authenticated", func(v *visit) {
		v.begin(Entry{})
		problem, _ := errors.AsType[*session.Problem](v.end())
		if problem == nil || problem.Reason != session.NoProfile || !strings.HasSuffix(problem.Error(), "Your groups are: oidc:visitors.") {
			v.t.Errorf("the problem is %v", problem)
		}
	})
	inBubble(t, "", func(v *visit) {
		v.Allow("", sessiontest.Reading(kube.Teams, "optics"))
		v.begin(Entry{})
		v.wantHome("t-optics")
	})
	inBubble(t, "", func(v *visit) {
		v.Allow("shared", sessiontest.Reading(kube.Pods))
		v.begin(Entry{Wanted: "shared"})
		v.wantHome("shared")
	})
}

func TestWhoeverCannotHaveANamespaceStillReachesALinkedOne(t *testing.T) {
	for _, c := range []struct {
		reason, wanted string
		reached        bool
	}{
		{names.ReasonNamespaceConflict, "t-optics", true},
		{names.ReasonNamespaceConflict, "t-foreign", false},
		{names.ReasonSuspended, "t-optics", false},
		{names.ReasonProvisioning, "t-optics", false},
	} {
		inBubble(t, "oidc:students", func(v *visit) {
			v.provide(sessiontest.Tenant{Name: "chosen", Reason: c.reason})
			v.Allow("t-optics", sessiontest.Reading(kube.Pods))
			v.begin(Entry{Wanted: c.wanted})
			if c.reached {
				v.wantHome(c.wanted)
				return
			}
			v.wantStage(Provisioning)
			v.provideReady("chosen")
			v.wantHome("u-chosen")
		})
	}
}
