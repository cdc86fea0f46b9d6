// The manual's page for tenants is also the console's guide.
import text from "../../../docs/using.md" with { type: "text" };

/** The guide without its title, which the page's own heading replaces. */
export const guide: string = text.replace(/^# .*\n/, "");
