// A form's fields as JSON. Empty is null; a name that starts with "_" only steers the form.
// Each data-row is one item of a list: an object of its fields or, with data-bare, its one value.

function valueOf(field) {
  const { lines, numbers, text } = field.dataset;
  if (field.type === "checkbox") return field.checked;
  if (lines !== undefined) return field.value.split("\n").filter((line) => line.trim());
  if (numbers !== undefined) return field.value.split(/[\s,]+/).filter(Boolean);
  if (field.value === "" && text === undefined) return null;
  return field.type === "number" ? field.valueAsNumber : field.value;
}

function fieldsOf(form) {
  const [body, rows] = [{}, new Map()];
  for (const field of form.querySelectorAll("[name]:not([name^='_'], :disabled, [type=radio]:not(:checked))")) {
    const row = field.closest("[data-row]");
    if (field.matches("[data-bare]")) {
      (body[row.dataset.row] ??= []).push(valueOf(field));
      continue;
    }
    if (row && !rows.has(row)) (body[row.dataset.row] ??= []).push(rows.set(row, {}).get(row));
    const target = row ? rows.get(row) : body;
    const bit = Number(field.dataset.bit);
    target[field.name] = bit ? (target[field.name] ?? 0) + bit * field.checked : valueOf(field);
  }
  return body;
}

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isSet = (value) => value === true || value?.length > 0;
const fixedOf = (source) => JSON.parse(source.dataset.body ?? "{}");
export const wholeOf = (form) => ({ ...fixedOf(form), ...fieldsOf(form) });
const shown = new WeakMap();

// Note what each form that is not being edited now shows.
export function remember(root) {
  for (const form of root.querySelectorAll("form[data-call]:not([data-edited])")) shown.set(form, wholeOf(form));
}

export const isEdit = (source) => source instanceof HTMLFormElement && source.dataset.call.startsWith("PATCH");

// An edit sends only what was edited: sending back the rest would overwrite changes made elsewhere meanwhile.
export function bodyOf(source) {
  if (!isEdit(source)) return source instanceof HTMLFormElement ? wholeOf(source) : fixedOf(source);
  const [was, fixed] = [shown.get(source) ?? {}, fixedOf(source)];
  // A blank fixed value only clears a field that the form leaves out. Any other is the point of the form.
  return Object.fromEntries(Object.entries(wholeOf(source)).filter(([name, value]) => isSet(fixed[name]) || !same(value, was[name])));
}

// The first of these fields that has also changed elsewhere since the form was shown. Saving again then goes ahead.
export function conflictIn(form, fresh, names) {
  const [was, now] = [shown.get(form) ?? {}, wholeOf(fresh)];
  const changed = names.filter((name) => !same(was[name], now[name]));
  for (const name of changed) was[name] = now[name];
  return changed[0];
}

// A fieldset with data-when="name=one,other" counts only while that field has one of those values.
export function reveal(root) {
  for (const group of root.querySelectorAll("[data-when]")) {
    const [name, values] = group.dataset.when.split("=");
    const field = group.form.elements[name];
    group.hidden = group.disabled = !values.split(",").includes(String(field.type === "checkbox" ? field.checked : field.value));
  }
}

export function addRow(button) {
  const template = button.previousElementSibling;
  template.before(template.content.cloneNode(true));
  template.previousElementSibling.querySelector("input").focus();
}
