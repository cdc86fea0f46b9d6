package quota

import (
	"math"
	"strconv"
)

// Arc is a part of a ring.
type Arc struct {
	Label  string
	Amount Amount
	// From and To run from 0 to 1 around the ring.
	From, To float64
}

// Arcs lays out the used part of a resource as a ring. After the largest slices,
// at most limit, the rest share one arc. What the quota counts beyond the slices
// gets an arc of its own, so that the ring is as full as the quota says.
func (u Usage) Arcs(limit int) []Arc {
	var arcs []Arc
	var sum Amount
	for i, slice := range u.Slices {
		if sum = sum.Plus(slice.Amount); i <= limit {
			arcs = append(arcs, Arc{Label: slice.Label(), Amount: slice.Amount})
			continue
		}
		arcs[limit].Label = strconv.Itoa(len(u.Slices)-limit) + " others"
		arcs[limit].Amount = arcs[limit].Amount.Plus(slice.Amount)
	}
	if rest := u.Used - sum; rest > 0 {
		label := "In use"
		if len(arcs) > 0 {
			label = "Not traced"
		}
		arcs, sum = append(arcs, Arc{Label: label, Amount: rest}), u.Used
	}
	whole, at := float64(max(u.Hard, sum)), 0.0
	for i := range arcs {
		arcs[i].From = at
		at = math.Min(at+float64(arcs[i].Amount)/whole, 1)
		arcs[i].To = at
	}
	return arcs
}
