package standing

import (
	"time"

	"berth/internal/i18n"
	"berth/wasm/admin/sheet"
	"berth/wasm/cluster/view"
)

// Act is something that was done to a tenant or a course.
type Act struct {
	When time.Time
	// Subject is what it was done to, and Action one word for what was done.
	Subject, Action, By, Reason string
	// Asked is what the request was for, if the act answers one.
	Asked i18n.Message
}

// ActsOf reads a history.
func ActsOf(subject string, history []view.RecordedAct) (acts []Act) {
	for _, a := range history {
		acts = append(acts, Act{When: a.Recorded(), Subject: subject, Action: a.Action(), By: a.By(), Reason: a.Reason()})
	}
	return acts
}

// What words the console's own actions. One that was written with kubectl stays as it is.
func (a Act) What() i18n.Message {
	return i18n.M("{action, select, Create {Created} Roster {Changed the roster} Staff {Changed the staff} End {Ended} "+
		"Extend {Changed the end} Reopen {Reopened for marking} DeleteGroups {Deleted groups} Profile {Changed the profile} "+
		"Quota {Changed the quota} Domains {Changed the domains} Suspend {Suspended} Reactivate {Reactivated} Purge {Purged} "+
		"Visit {Looked in} AddMember {Added a member} RemoveMember {Removed a member} Approve {Approved a request} "+
		"Decline {Declined a request} Notice {Posted a notice} other {{action}}}", "action", a.Action)
}

// Details are what was asked for, and the reason that was given.
func (a Act) Details() i18n.Message {
	if a.Asked.IsZero() {
		return i18n.Verbatim(a.Reason)
	}
	return i18n.Sentences(i18n.M("Asked for {wish}.", "wish", a.Asked), i18n.Verbatim(a.Reason))
}

// ActsCSV returns acts as a file.
func ActsCSV(acts []Act) []byte {
	rows := make([][]sheet.Cell, len(acts))
	for i, a := range acts {
		rows[i] = []sheet.Cell{
			sheet.Time(a.When), sheet.Text(a.By), sheet.Text(a.What().String()), sheet.Text(a.Subject), sheet.Text(a.Details().String()),
		}
	}
	return sheet.Write([]i18n.Message{i18n.M("When"), i18n.M("Who"), i18n.M("What"), i18n.M("Target"), i18n.M("Details and reason")}, rows)
}
