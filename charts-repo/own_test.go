package chartsrepo

import (
	"bytes"
	"testing"
)

func TestTheSharedTemplatesAreEqual(t *testing.T) {
	app, err := own.ReadFile("charts/app/templates/_workload.tpl")
	if err != nil {
		t.Fatal(err)
	}
	if cronjob, _ := own.ReadFile("charts/cronjob/templates/_workload.tpl"); !bytes.Equal(app, cronjob) {
		t.Error("_workload.tpl differs between app and cronjob: copy the change over")
	}
}
