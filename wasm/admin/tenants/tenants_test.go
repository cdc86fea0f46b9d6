package tenants

import (
	"strings"
	"testing"

	"berth/internal/i18n"
	"berth/internal/platform"
	"berth/internal/quota"
	"berth/wasm/account/session"
	"berth/wasm/admin/standing"
	"berth/wasm/cluster/informer"
	"berth/wasm/cluster/kube"
)

const (
	ready = `"conditions":[{"type":"Ready","status":"True","reason":"Provisioned"}]`
	ann   = `{"metadata":{"name":"ann"},"spec":{"subject":"oidc:ann","quota":{"pods":"30","services":"9"},"domains":["a.test","b.test"]},
"status":{"profile":"student",` + ready + `,"summary":{"health":"Failing","problems":[{"cause":"BadImage","kind":"Pod","name":"p"}],
"quota":{"requests.cpu":"2"},"used":{"requests.cpu":"500m"}}}}`
	group = `{"metadata":{"name":"net-g1"},"spec":{"displayName":"=1+1"},
"status":{"profile":"student",` + ready + `,"summary":{"health":"Healthy","quota":{"requests.cpu":"2"},"used":{"requests.cpu":"1"}}}}`
	net = `{"metadata":{"name":"net"},"spec":{"ends":"2999-01-01T00:00:00Z","groups":[{"name":"g1"}]},"status":{` + ready + `,"groups":[
{"name":"g1","namespace":"t-net-g1","reason":"Provisioned",
  "summary":{"health":"Healthy","quota":{"requests.cpu":"2"},"used":{"requests.cpu":"1"}}}]}}`
)

var operator = &session.Session{Platform: &platform.Info{
	Profiles: []platform.Profile{{Name: "student", Quota: map[string]string{"count/pods": "50"}}},
}}

func sample() *Table {
	table := &Table{}
	for i, object := range []kube.Object{ann, group, net} {
		table.Set(i, informer.Snapshot{State: informer.Live, Items: []*informer.Item{{Name: object.Name(), Object: object}}})
	}
	table.SetUsage(Usage{"t-net-g1": {standing.CPU: 250}})
	return table
}

func TestTheTableHasAllThreeKinds(t *testing.T) {
	rows := sample().Rows
	_, got, _ := strings.Cut(string(CSV(rows)), "\r\n")
	want := "User,ann,oidc:ann,student,Active,Bad image: Pod p,,2,0.5,0,,,0,,\r\n" +
		"Team,net-g1,'=1+1,student,Active,Healthy,,2,1,0.25,,,0,,\r\n" +
		"Course,net,,,Active,Healthy,,2,1,0.25,,,0,,\r\n"
	if got != want || !rows[0].NeedsAttention() || rows[1].NeedsAttention() {
		t.Errorf("got %q", got)
	}
}

func TestTotalsCountACoursesTeamsOnce(t *testing.T) {
	totals := Totals(sample().Rows)
	if s := totals[0]; len(totals) != 1 || s.Tenants != 2 || s.Quota[standing.CPU] != 4*quota.One || s.Reserved[standing.CPU] != 1500 ||
		s.Used[standing.CPU] != 250 {
		t.Errorf("got %+v", totals)
	}
}

func TestOnlyWhatChangedGetsANewRow(t *testing.T) {
	table := sample()
	before := table.Rows
	table.Set(0, table.Sources[0])
	table.SetUsage(Usage{"t-net-g1": {standing.CPU: 250}, "u-ann": {standing.CPU: 1}})
	if table.Rows[0] == before[0] || table.Rows[1] != before[1] || table.Rows[1].facts != nil {
		t.Errorf("got %+v from %+v", table.Rows, before)
	}
}

func TestChanges(t *testing.T) {
	check := func(want string) func(Change, error) {
		return func(change Change, err error) {
			t.Helper()
			var spec fields
			if err == nil {
				spec, err = change.Spec(kube.Users, ann)
			}
			got := string(kube.Encode(spec))
			if err != nil {
				got = i18n.Of(err).String()
			}
			if !strings.HasPrefix(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
	totals, rows := map[string]string{"pods": "40", "limits.cpu": ""}, sample().Rows[:2]
	check(`{"quota":{"count/pods":"99","pods":"99"}}`)(SetQuota(operator, map[string]string{"pods": "99"}, "", false, "why"))
	check(`{"profileOverride":null}`)(SetProfile("", "why"), nil)
	check(`{"quota":{"pods":"40","requests.nvidia.com/gpu":"1"}}`)(
		SetQuota(operator, totals, "\nrequests.nvidia.com/gpu: \"1\"\n", false, "why"))
	check(`{"quota":{"pods":"40","services":null}}`)(SetQuota(operator, totals, "", true, "why"))
	check(`{"quota":{"pods":"40","secrets":"7"}}`)(SetQuota(operator, totals, "secrets：７", false, "why"))
	check("Enter at least 20 for CPU limits")(SetQuota(operator, map[string]string{"requests.cpu": "20", "limits.cpu": "5"}, "", false, "why"))
	check("“gpu” is not an entry")(SetQuota(operator, totals, "gpu", false, "why"))
	check(`{"domains":["b.test","c.test"]}`)(SetDomains("C.test", "a.test", 1, "why"))
	check(`{"domains":["a.test","b.test","c.test","d.test","e.test"]}`)(SetDomains("c.test，d.test、e.test", "", 1, "why"))
	check("z.test is not among")(SetDomains("", "z.test", 1, "why"))
	check("A domain has one holder.")(SetDomains("c.test", "", 2, "why"))
	check("Say whom to contact")(Suspend("why", " "))
	check("Type net-g1 to confirm.")(Purge(rows, "ann net", "why", "it"))
	check(`{"state":"Purged","suspension":{"contact":"it","reason":"why"}}`)(Purge(rows, "net-g1, ann", "why", "it"))
}

func TestRaisingAQuotaKeepsTheHigherCeilingOfACourse(t *testing.T) {
	const team = `{"spec":{"course":{"quota":{"count/pods":"200"}}},"status":{"profile":"student"}}`
	change, err := SetQuota(operator, map[string]string{"pods": "99"}, "", false, "why")
	if err != nil {
		t.Fatal(err)
	}
	spec, err := change.Spec(kube.Teams, team)
	if got := string(kube.Encode(spec)); err != nil || got != `{"quota":{"pods":"99"}}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAFaultAmongTheOtherEntriesIsLaidToTheirField(t *testing.T) {
	for _, others := range []string{"secrets: -1", "gpu one", "gpu: 1", "pods: 33", "secrets: 1\nsecrets: 2", "count/pods: 19"} {
		_, err := SetQuota(nil, map[string]string{"pods": "20"}, others, false, "why")
		if session.FaultOf(OtherEntries, err) == "" || session.FaultOf("pods", err) != "" {
			t.Errorf("%q gives %#v", others, err)
		}
	}
}

func TestOtherExceptionsAreThoseWithoutAField(t *testing.T) {
	got := OtherExceptions(`{"spec":{"quota":{"pods":"30","secrets":"120","limits.ephemeral-storage":"2Gi"}}}`)
	if strings.Join(got, "; ") != "limits.ephemeral-storage: 2Gi; secrets: 120" {
		t.Errorf("got %q", got)
	}
}

func TestADomainThatAnotherHoldsIsAnObstacle(t *testing.T) {
	table := sample()
	table.Rows[0].Facts().Domains = []string{"*.ann.test"}
	for namespace, want := range map[string]string{"u-bo": "www.ann.test is not in effect while u-ann has it.", "u-ann": ""} {
		request := kube.Object(`{"metadata":{"namespace":"` + namespace + `"},"spec":{"domains":["free.test","www.ann.test"]}}`)
		if got := i18n.Sentences(table.Obstacles(request)...).String(); got != want {
			t.Errorf("%s: got %q", namespace, got)
		}
	}
}

func TestAStateIsExplainedInOurOwnWords(t *testing.T) {
	const spec = `"spec":{"state":"Suspended","suspension":{"reason":"Mining","contact":"Ext. 5021."}}`
	for reason, want := range map[string]string{
		"Provisioned": "The namespace u-ann is ready.",
		"Suspended": "An administrator has suspended the namespace. Its data is kept. " +
			"The reason: “Mining” Whom to contact: Ext. 5021.",
		"NamespaceConflict": "Name taken: Theirs.",
	} {
		user := kube.Object(`{` + spec + `,"status":{"namespace":"u-ann","conditions":[
{"type":"Ready","reason":"` + reason + `","message":"Theirs."},{"type":"OverQuota","status":"True","message":"CPU."}]}}`)
		if got := Explain(user).String(); got != want {
			t.Errorf("%s: got %q, want %q", reason, got, want)
		}
		if got := i18n.List(Warnings(user)).String(); got != "Over quota: CPU." {
			t.Errorf("the warnings are %q", got)
		}
	}
}
