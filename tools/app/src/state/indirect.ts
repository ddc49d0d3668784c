/** What an edit has changed, beside the control that the user touched. */
import type { Form } from "../engine/types";

function facts(form: Form) {
  const legs = [...form.legs.flat(), ...form.ads_legs];
  const found = new Map<
    string,
    { title: string; value: string; parent?: string; parts?: string[]; unusual?: boolean }
  >();
  for (const { key, title, wired, pin, fields } of form.connections) {
    const place = legs.find((leg) => leg.gpio === pin)?.label ?? `GPIO ${pin}`;
    const parts = fields
      .filter((one) => one.usual)
      .map((one) => one.choices[one.value] ?? one.value);
    if (wired) found.set(key, { title, value: place, parts });
  }
  for (const { key, title, fields } of [...form.tables, ...form.connections]) {
    const onCan = key.startsWith("can_inputs.");
    if (onCan) found.set(key, { title, value: "from the ECU" });
    for (const field of onCan ? [] : fields) {
      const name = field.key.slice(key.length + 1).replaceAll("_", " ");
      const unusual = key === "can" && !!field.default && field.value !== field.default;
      const value =
        field.choices[field.value] ?? { true: "yes", false: "no" }[field.value] ?? field.value;
      found.set(field.key, { title: `${title}, ${name}`, value, parent: key, unusual });
    }
  }
  return found;
}

export function indirectChanges(before: Form, after: Form, touched: string): string[] {
  if (before.units !== after.units) return [];
  const [old, now] = [facts(before), facts(after)];
  return [...new Map([...old, ...now])].flatMap(([key, { title, parent, parts = [], unusual }]) => {
    const [was, is] = [old.get(key)?.value, now.get(key)?.value];
    if (unusual && was === undefined) return `${title}: ${is}.`;
    const cameOrWent = was === undefined || is === undefined;
    if (was === is || `${touched}.`.startsWith(`${key}.`) || (parent && cameOrWent)) return [];
    if (cameOrWent)
      return `${title}: ${is === undefined ? "taken off" : ["added", is, ...parts].join(", ")}.`;
    return `${title}: ${is || "none"}, where it was ${was || "none"}.`;
  });
}
