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

function unchanged(field) {
  return field.options ? field.selectedOptions[0].defaultSelected : field.value === field.defaultValue;
}

export function bodyOf(form) {
  const [body, rows] = [{}, new Map()];
  for (const field of form.querySelectorAll("[name]:not([name^='_'], :disabled, [type=radio]:not(:checked))")) {
    // Sending back what was merely shown would overwrite a change made elsewhere meanwhile.
    if (field.closest("[data-changed-only]") && unchanged(field)) continue;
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
