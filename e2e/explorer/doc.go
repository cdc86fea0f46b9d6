// Package explorer tests and measures the resource explorer and the palette in a browser.
package explorer
