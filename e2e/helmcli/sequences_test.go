package helmcli

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	api "berth/internal/workerapi"
)

var seeds = flag.Int("seeds", 3, "how many random sequences to run")

// One release passes between the three tools at random, while helm 3 alone takes the same steps with another.
func TestAReleasePassesBetweenBerthAndBothCLIs(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 5))
			mixed, reference := newSite(t), newSite(t)
			var history []revisionState
			for i := range 10 {
				// Berth takes every other step, so that each hand-over involves it.
				with := berth
				if (i+int(seed))%2 == 0 {
					with = []tool{helm4, helm4, helm3}[(i/2+int(seed/2))%3]
				}
				st := randomStep(random, history)
				t.Logf("step %d, %s: %s", i+1, with.name, st)
				together(mixed, reference, with, "basic", st)
				if diff := cmp.Diff(reference.snapshot(true), mixed.snapshot(true)); diff != "" {
					t.Fatalf("the namespaces differ (-helm 3 alone +mixed):\n%s", diff)
				}
				history = parseHistory(mixed.statuses())
			}
		})
	}
}

type revisionState struct {
	number int
	status string
}

func parseHistory(statuses string) []revisionState {
	var history []revisionState
	for field := range strings.FieldsSeq(statuses) {
		var r revisionState
		if _, err := fmt.Sscanf(field, "%d:%s", &r.number, &r.status); err == nil {
			history = append(history, r)
		}
	}
	return history
}

func randomStep(random *rand.Rand, history []revisionState) step {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	values := fmt.Sprintf("{message: m%d, extra: %s, ports: %s, env: %s, settings: {%s: set}}", random.IntN(100),
		pick("true", "false"), pick("[80]", "[80, 81]", "[82]"), pick("{A: changed}", "{C: three}", "{D: four}"), pick("colour", "shape"))
	if len(history) == 0 {
		return step{do: "install", values: values, Deploy: api.Deploy{Labels: fields{"team": pick("a", "b")}}}
	}
	var good []int
	for _, r := range history {
		if r.status != "failed" {
			good = append(good, r.number)
		}
	}
	limit := api.Options{MaxHistory: 4}
	rollback := step{do: "rollback", revision: good[random.IntN(len(good))], Deploy: options(limit)}
	roll := random.IntN(12)
	if history[len(history)-1].status == "uninstalled" {
		return []step{rollback, rollback, {do: "install", values: values, Deploy: api.Deploy{Replace: true}}, {do: "uninstall", purge: true}}[roll%4]
	}
	switch {
	case roll < 3:
		return rollback
	case roll == 3:
		return step{do: "uninstall"}
	case roll == 4 && history[len(history)-1].status == "deployed":
		// It changes nothing else. What a failed revision adds is left behind client-side, but removed server-side.
		return step{do: "upgrade", values: "broken: true", Deploy: api.Deploy{Options: limit, ValuesMode: api.ValuesResetThenReuse}, fails: api.CodeRejected}
	}
	mode := api.ValuesMode(pick(string(api.ValuesReset), string(api.ValuesResetThenReuse), string(api.ValuesKeepIfEmpty)))
	return step{do: "upgrade", values: values, Deploy: api.Deploy{Options: limit, ValuesMode: mode}}
}
