import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  pickedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { ask, element, type Host, type Option } from "./host";

/** Hover help, and in an editable text completion. */
export function assistance(host: Host, editable: boolean): Extension {
  const help = hoverTooltip((view, pos) => hover(host, view, pos), { hideOnChange: true });
  if (!editable) return help;
  return [
    help,
    autocompletion({ override: [(context) => complete(host, context)], icons: false, activateOnTypingDelay: 0 }),
  ];
}

async function complete(host: Host, context: CompletionContext): Promise<CompletionResult | null> {
  // Unasked, nothing opens on a blank line, where Enter must go on making lines.
  if (!context.explicit && !context.matchBefore(/[\w./]$|[\w"']: $/)) return null;
  const answer = await ask(host, "complete", context.state.doc.toString(), context.pos);
  if (!answer.options) return null;
  const typed = context.state.sliceDoc(answer.from, answer.to);
  // Nor when the value is complete.
  if (!context.explicit && answer.options.some((option) => option.insert === typed)) return null;
  const rest = answer.to - context.pos;
  return { from: answer.from, options: answer.options.map((option) => completion(option, rest)) };
}

function completion(option: Option, rest: number): Completion {
  return {
    label: option.label,
    detail: [option.detail, option.required ? "required" : ""].filter(Boolean).join(", "),
    ...(option.info ? { info: option.info } : {}),
    boost: option.required ? 1 : 0,
    apply(view, picked, from, to) {
      view.dispatch({
        ...insertCompletionText(view.state, option.insert, from, Math.min(to + rest, view.state.doc.length)),
        annotations: pickedCompletion.of(picked),
      });
      if (option.more) startCompletion(view);
    },
  };
}

async function hover(host: Host, view: EditorView, pos: number): Promise<Tooltip | null> {
  const help = await ask(host, "hover", view.state.doc.toString(), pos);
  if (!help) return null;
  const dom = element(
    "div",
    "editor-help",
    element("div", "editor-help-path", help.path),
    element("div", "editor-help-facts", help.facts.join(" · ")),
    element("div", "editor-help-text", help.description),
  );
  dom.setAttribute("role", "tooltip");
  return { pos: help.from, end: help.to, create: () => ({ dom }) };
}
