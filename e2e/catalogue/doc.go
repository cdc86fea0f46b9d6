// Package catalogue tests `berth charts` against local repositories, a local registry and the sandbox.
package catalogue
