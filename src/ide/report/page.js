// The report's two behaviours: filtering the examples, and following links in an editor.

/** @param {Element} section */
function makeSearchable(section) {
  const [search, outcome] = [section.querySelector("input"), section.querySelector("select")];
  const shown = section.querySelector("output");
  if (!search || !outcome || !shown) return;
  const rows = [...section.querySelectorAll("tr")].filter((row) => row.dataset.outcome);
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent.toLowerCase()).join(" "));
  section.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    rows.forEach((row, position) => {
      const hasOutcome = outcome.value === "" || outcome.value === row.dataset.outcome;
      row.hidden = !hasOutcome || !words.every((word) => texts[position]?.includes(word));
    });
    shown.value = `${rows.filter((row) => !row.hidden).length} shown`;
  });
}

document.querySelectorAll("section").forEach(makeSearchable);

/** @type {typeof globalThis & { acquireVsCodeApi?: () => { postMessage: (message: object) => void } }} */
const host = globalThis;
const editor = host.acquireVsCodeApi?.();

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || !editor) return;
  event.preventDefault();
  // VS Code's own listener would scroll to the top, as for any link to "#".
  event.stopPropagation();
  const { uri, line, character } = link.dataset;
  editor.postMessage({ uri, line: Number(line), character: Number(character) });
}

document.addEventListener("click", followLink, { capture: true });
