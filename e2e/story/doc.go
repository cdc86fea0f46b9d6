// Package story tests Berth's main job from end to end, and measures the first view.
package story
