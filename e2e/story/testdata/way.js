name => {
  // Says which way the Tab key leads from the focus to the control of that name.
  const nameOf = e => (e.ariaLabel ?? (e.labels?.[0] ?? e).innerText).trim();
  const within = document.querySelector("dialog:modal") ?? document;
  const control = [...within.querySelectorAll("a[href], button, input, [role=textbox]")]
    .find(e => e.checkVisibility() && e.ariaDisabled !== "true" && nameOf(e) === name);
  const focus = document.activeElement;
  if (!control) return { direction: "is not there, or is disabled" };
  if (control === focus) return { direction: focus.matches(":focus-visible") ? "here" : "has the focus, but does not show it" };
  const follows = focus.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING;
  return { direction: follows ? "forward" : "back", inEditor: focus.isContentEditable && focus.ariaReadOnly !== "true" };
}
