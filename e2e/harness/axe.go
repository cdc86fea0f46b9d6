package harness

import (
	"os"
	"path/filepath"

	"github.com/go-rod/rod/lib/proto"
)

// CheckAccessibility fails the test if axe-core finds a serious violation in the page as it stands.
func (p *Page) CheckAccessibility() {
	p.t.Helper()
	axe, err := os.ReadFile(filepath.Join(Root(), "web/node_modules/axe-core/axe.min.js"))
	check(p.t, err)
	_, err = proto.RuntimeEvaluate{Expression: "globalThis.axe || (() => {" + string(axe) + "\n})()"}.Call(p.Rod)
	check(p.t, err)
	// A violation has the impact of its rule, so the lesser rules need not run.
	violations := p.Eval(`async () => {
		const lesser = axe._audit.rules.filter(rule => rule.impact === "minor" || rule.impact === "moderate");
		const rules = Object.fromEntries(lesser.map(rule => [rule.id, { enabled: false }]));
		return (await axe.run({ rules, resultTypes: ["violations"], preload: false })).violations
			.map(v => v.id + ": " + v.help + ", at " + v.nodes.slice(0, 3).map(n => n.html.slice(0, 160)).join(" and "));
	}`)
	for _, violation := range violations.Arr() {
		p.t.Errorf("accessibility of %s: %s", p.URL(), violation.Str())
	}
}
