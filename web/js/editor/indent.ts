import { indentService, indentUnit } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

/** Indents a new line by the line above it. The syntax tree is no guide while that line is half typed. */
export const indentation: Extension = [
  indentUnit.of("  "),
  indentService.of((context, pos) => {
    if (context.simulatedBreak !== pos) return null; // A line that exists means something by its indentation.
    const above = context.lineAt(pos, -1).text;
    const keyColumn = /^ *(- +)*/.exec(above)?.[0].length ?? 0;
    if (/^[^#]*(:|: +[|>][+-]?|[[{]) *$/.test(above)) return keyColumn + context.unit;
    return /^[^#]*: /.test(above) ? keyColumn : above.search(/[^ ]|$/);
  }),
];
