package admin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/kube/kubetest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func operatorAt(t testing.TB, site harness.Site, path string) *harness.Page {
	p := harness.Open(t, site)
	p.Goto(path)
	p.SignIn("operator1", "berth")
	return p
}

// seeRow waits for a row of the table that has all the texts.
func seeRow(p *harness.Page, texts ...string) {
	p.WaitFor(`texts => [...document.querySelectorAll("tr[data-row]")].some(tr => texts.every(text => tr.innerText.includes(text)))`, texts)
}

// platform is a cluster with two students, the tab of the first, and the operator's.
type platform struct {
	admin             *kube.Client
	ann, bo           *sandboxtest.Account
	student, operator *harness.Page
}

func TestTheOperatorsConsole(t *testing.T) {
	cluster := sandboxtest.Private(t)
	p := &platform{admin: kubetest.Client(t, cluster.Admin()), ann: cluster.NamedTenant(t, "ann"), bo: cluster.NamedTenant(t, "bo")}
	p.student = harness.SignedIn(t, cluster, p.ann, "/admin")
	p.student.See("This page is for the platform's administrators")
	p.operator = operatorAt(t, p.student.Site, "/")
	p.operator.Click("link", "Administration")
	seeRow(p.operator, "ann", "User", "student", "Active", "0 of 2")
	p.operator.WaitFor(`() => { const table = document.querySelector(".table"); return table.scrollWidth <= table.clientWidth }`)

	p.grantsARequest(t)
	p.declinesARequest(t)
	p.postsANotice(t)
	p.changesSeveralAtOnce(t)
	p.makesATeamAndPurgesIt(t)
	p.reports(t)
	p.looksIn(t)

	t.Log("an administrator needs no namespace of their own")
	clerk := cluster.Account(t, "office")
	_, err := p.admin.Create(t.Context(), clusterRoleBindings, "", kube.Encode(map[string]any{
		"metadata": map[string]any{"name": clerk.Name}, "subjects": []any{map[string]any{"kind": "User", "name": clerk.Username}},
		"roleRef": map[string]any{"kind": "ClusterRole", "name": "berth-administrator"},
	}))
	must(t, err)
	c := harness.SignedIn(t, cluster, clerk, "/")
	c.Click("link", "Administration")
	seeRow(c, "bo", "Suspended")
}

var clusterRoleBindings = kube.Resource{Group: kube.RoleBindings.Group, Version: "v1", Name: "clusterrolebindings"}

func (p *platform) awaitLimit(t *testing.T, namespace, resource, want string) {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		quotas, err := p.admin.List(t.Context(), kube.ResourceQuotas, namespace)
		if err == nil && quotas[0].StringMap("status.hard")[resource] != want {
			err = fmt.Errorf("%s of %s is not %s: %s", resource, namespace, want, quotas[0].Get("status.hard"))
		}
		return err
	})
}

// answer opens the dialog for the first request, which is the one that waits.
func (p *platform) answer(reason, action string) {
	seeRow(p.operator, reason, "Waiting for an answer")
	p.operator.RowAction(p.operator.Eval(`() => document.querySelector("tr[data-row] .table-actions button").ariaLabel`).
		Str()[len("Actions for "):], action)
}

func (p *platform) grantsARequest(t *testing.T) {
	t.Log("a student asks for quota, and the operator grants it for a time")
	s, o := p.student, p.operator
	s.Goto("/ns/u-ann/quota")
	s.Click("button", "Ask for more quota")
	s.Fill("Memory requests", "8")
	s.Fill("Reason", "My thesis needs <b>more</b>")
	s.Click("button", "Send the request")
	s.See("Enter the size with a unit")
	s.WaitFor(`() => document.activeElement.matches("[aria-invalid=true]") && document.activeElement.value === "8"`)
	s.Inspect("request-refused")
	s.Fill("Memory requests", "8Gi")
	s.Inspect("request-new")
	s.Click("button", "Send the request")
	s.See("Waiting for an answer")

	o.Click("tab", "Requests")
	p.answer("My thesis needs <b>more</b>", "Approve")
	o.WaitFor(`() => /Memory requests\s+8Gi \(now 4Gi\)/.test(document.querySelector("dialog:modal").innerText)`)
	o.Select("How long", "For 30 days")
	o.Fill("Your answer", "Good luck")
	o.Inspect("admin-approve")
	o.Click("button", "Approve")
	s.See("Approved until")
	s.See("Good luck")
	p.awaitLimit(t, "u-ann", "requests.memory", "8Gi")
	s.See("of 8Gi")
}

// seeRefused waits until a field is marked, has the focus, and says what is wrong with it.
func seeRefused(p *harness.Page, label, fault string) {
	p.WaitFor(`(label, fault) => {
		const field = document.activeElement;
		return field.ariaInvalid === "true" && field.labels[0].textContent === label && field.nextElementSibling.textContent === fault;
	}`, label, fault)
}

func (p *platform) declinesARequest(t *testing.T) {
	t.Log("a request for a domain is declined, with a reason")
	s, o := p.student, p.operator
	s.Click("button", "Ask for a domain")
	s.Fill("Domain", "www")
	s.Click("button", "Send the request")
	seeRefused(s, "Domain", "“www” is not a domain, such as lab.example.org.")
	s.Screenshot("request-refused")
	s.Fill("Domain", "https://www.example.org/")
	s.Fill("Reason", "It looks better")
	s.Click("button", "Send the request")
	o.Find("tab", "Requests (1)")
	p.answer("It looks better", "Decline")
	o.Click("button", "Decline")
	seeRefused(o, "Your answer", "Enter a reason.")
	o.Fill("Your answer", "That one is the university's")
	o.Click("button", "Decline")
	s.See("That one is the university's")
	s.Inspect("request-answers")
	o.Gone("dialog", "")
	o.Inspect("admin-requests")
}

func (p *platform) postsANotice(t *testing.T) {
	t.Log("a notice reaches an open tab, and leaves it again")
	const text = "Maintenance on Friday"
	s, o := p.student, p.operator
	o.Click("tab", "Notices")
	o.Click("button", "New notice")
	o.Fill("Text", text)
	o.Click("button", "Post")
	s.See(text)
	s.Screenshot("notice")
	o.RowAction(text, "Remove")
	o.Click("button", "Remove")
	s.NotSee(text)
}

func (p *platform) changeBoth(action string) {
	p.operator.Click("checkbox", "Select User ann")
	p.operator.Click("checkbox", "Select User bo")
	p.operator.Click("button", "Change 2 selected")
	p.operator.Click("menuitem", action)
}

func (p *platform) changesSeveralAtOnce(t *testing.T) {
	t.Log("two students get more pods, and are suspended with a reason that they see")
	s, o := p.student, p.operator
	o.Click("tab", "Tenants")
	p.changeBoth("Change the quota")
	o.Fill("Active pods", "33")
	o.Fill("Reason", "=1+1")
	o.Inspect("admin-quota")
	o.Click("button", "Save")
	p.awaitLimit(t, "u-ann", "pods", "33")
	p.awaitLimit(t, "u-bo", "pods", "33")

	p.changeBoth("Suspend")
	o.Fill("Whom to contact", "helpdesk@example.org")
	o.Fill("Reason", "Mining coins")
	o.Click("button", "Suspend")
	s.See("The reason: “Mining coins”")
	s.See("Whom to contact: helpdesk@example.org")
	s.Screenshot("suspended-with-reason")
	seeRow(o, "bo", "Suspended")
	o.RowAction("User ann", "Reactivate")
	o.Fill("Reason", "A mistake")
	o.Click("button", "Reactivate")
	s.NotSee("Your account is suspended")

	t.Log("an amount that is typed back to what it was makes no exception")
	o.RowAction("User ann", "Change the quota")
	o.Fill("Storage", "-1Gi")
	o.Fill("Reason", "A slip")
	o.Click("button", "Save")
	o.See("Storage: A limit cannot be negative.")
	o.Inspect("admin-quota-refused")
	o.Fill("Storage", "20Gi")
	o.Click("button", "Save")
	o.See("Change at least one field first.")
	o.Fill("Other entries, one on each line", "gpu: 1")
	o.Click("button", "Save")
	o.See("Kubernetes has no quota for “gpu”.")
	o.Screenshot("admin-quota-key")
	o.Fill("Other entries, one on each line", " ")

	t.Log("without the exceptions the form shows the profile's amounts, and saves those")
	seePods := func(want string) {
		t.Helper()
		o.Until(func() error {
			value, err := o.Find("textbox", "Active pods").Property("value")
			if err == nil && value.Str() != want {
				err = fmt.Errorf("the field has %s, not %s", value, want)
			}
			return err
		})
	}
	seePods("33")
	o.Click("checkbox", "Remove the earlier exceptions to the profile")
	seePods("20")
	o.Screenshot("admin-quota-reset")
	o.Click("button", "Save")
	p.awaitLimit(t, "u-ann", "pods", "20")

	o.RowAction("User ann", "Change the profile")
	o.Select("Profile", "faculty")
	o.Fill("Reason", "Teaches now")
	o.Click("button", "Save")
	seeRow(o, "ann", "faculty")
	o.RowAction("User ann", "Change the domains")
	o.Fill("Add", "ann.example.org")
	o.Fill("Reason", "Her own")
	o.Click("button", "Save")
	sandboxtest.Eventually(t, func() error {
		user, err := p.admin.Get(t.Context(), kube.Users, "", "ann")
		if err == nil && !strings.Contains(user.Get("status.domains").Raw, `"ann.example.org"`) {
			err = fmt.Errorf("the domains are %s", user.Get("status.domains"))
		}
		return err
	})
}

func (p *platform) makesATeamAndPurgesIt(t *testing.T) {
	t.Log("a Team is made, its admin adds a member, and purging it asks for its name")
	s, o := p.student, p.operator
	o.Click("button", "New team")
	o.Fill("Name", "optics")
	o.Fill("Title", "Optics lab")
	o.Fill("Admins", "ann")
	o.Fill("Reason", "A new lab")
	o.Click("button", "Create")
	seeRow(o, "Optics lab", "Team", "Active")
	o.Inspect("admin-tenants")

	s.Show("/ns/t-optics/members")
	s.Click("button", "Add a member")
	s.Fill("Username", "cy")
	s.Select("Role", "Editor")
	s.Click("button", "Add")
	seeRow(s, "cy", "Editor")

	o.RowAction("Team optics", "Purge")
	o.Fill("Whom to contact", "helpdesk@example.org")
	o.Fill("Reason", "The lab has closed")
	o.Click("button", "Purge")
	seeRefused(o, "Type optics to confirm", "Type optics to confirm.")
	o.Fill("Type optics to confirm", "optics")
	o.Click("button", "Purge")
	s.See("deleted its data. The reason: “The lab has closed”")
}

func (p *platform) reports(t *testing.T) {
	t.Log("the totals are by profile, and the history says who, when and why, also in a spreadsheet")
	o := p.operator
	o.Click("tab", "Totals")
	seeRow(o, "faculty", "0 of 16")
	o.Inspect("admin-totals")
	o.Click("tab", "History")
	seeRow(o, "operator1", "Suspended", "User bo", "Mining coins")
	seeRow(o, "operator1", "Approved a request", "u-ann", "Asked for ", "memory requests: 8Gi", "Good luck")
	o.Inspect("admin-history")

	dir := t.TempDir()
	wait := o.Rod.Browser().Timeout(90 * time.Second).WaitDownload(dir)
	o.Click("button", "Export CSV")
	download := wait()
	if download == nil {
		t.Fatal("nothing was downloaded")
	}
	file, err := os.ReadFile(filepath.Join(dir, download.GUID))
	if must(t, err); !strings.Contains(string(file), ",oidc:operator1,Changed the quota,User bo,'=1+1\r\n") {
		t.Errorf("the file has:\n%s", file)
	}
}

func (p *platform) looksIn(t *testing.T) {
	t.Log("the operator looks in as a viewer, which the student can see")
	s, o := p.student, p.operator
	o.Click("tab", "Tenants")
	o.RowAction("User ann", "Look in as a viewer")
	o.Fill("Reason", "She asked for help")
	o.Click("button", "Look in")
	o.Find("button", "Namespace: u-ann")
	o.Click("link", "Pods")
	o.See("No pods")
	o.Show("/ns/u-ann/resources/secrets")
	o.See("You may not")
	s.Show("/ns/u-ann/members")
	s.See("The administrator operator1 can look in as a viewer until")
	s.See("She asked for help")
}
