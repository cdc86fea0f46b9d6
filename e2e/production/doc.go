// Package production tests what an operator gets: the packaged charts with real
// images, the static site on other people's servers, and the archive of berth.
package production
