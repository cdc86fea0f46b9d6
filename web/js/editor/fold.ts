import { foldEffect, foldedRanges, unfoldEffect } from "@codemirror/language";
import type { EditorState, StateEffect } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

interface Range {
  from: number;
  to: number;
}

const heading = "  managedFields:";

/** Finds an object's managedFields by their indentation, since a long text is parsed only as it scrolls into view. */
function managedFields(state: EditorState): Range | null {
  let range: Range | null = null;
  let end = -1;
  for (const line of state.doc.iterLines()) {
    end += line.length + 1;
    if (range && !/^ {2}[- ]/.test(line)) break;
    if (range) range.to = end;
    else if (line === heading) range = { from: end, to: end };
  }
  return range && range.to > range.from ? range : null;
}

function foldsIn(state: EditorState, range: Range): Range[] {
  const folds: Range[] = [];
  foldedRanges(state).between(range.from, range.to, (from, to) => {
    folds.push({ from, to });
  });
  return folds;
}

/** Reports whether the reader has opened the managedFields. */
export function managedFieldsAreOpen(state: EditorState): boolean {
  const range = managedFields(state);
  return range !== null && !foldsIn(state, range).some((fold) => fold.from === range.from);
}

export function foldManagedFields(view: EditorView): void {
  const range = managedFields(view.state);
  if (!range) return;
  const effects: StateEffect<Range>[] = foldsIn(view.state, range).map((fold) => unfoldEffect.of(fold));
  view.dispatch({ effects: [...effects, foldEffect.of(range)] });
}
