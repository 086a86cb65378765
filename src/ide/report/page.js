// The report's behaviours: filtering the examples, and in an editor following links and outliving an update.

/**
 * What the reader did to one target's examples.
 * @typedef {{ words: string, outcome: string, opened: string[], scroll: number }} View
 */

/**
 * @typedef {object} Editor
 * @property {(message: object) => void} postMessage
 * @property {() => Record<string, View> | undefined} getState
 * @property {(views: Record<string, View>) => void} setState
 */

/** @type {typeof globalThis & { acquireVsCodeApi?: () => Editor }} */
const host = globalThis;
const editor = host.acquireVsCodeApi?.();

/** @param {HTMLElement} section */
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

/**
 * An update replaces the whole page, so the editor holds the reader's view meanwhile.
 * @param {HTMLElement} section
 */
function keepView(section) {
  const [search, outcome] = [section.querySelector("input"), section.querySelector("select")];
  const [list, target] = [section.querySelector(".examples"), section.dataset.target];
  if (!editor || !search || !outcome || !list || !target) return;
  const reasons = [...list.querySelectorAll("details")];
  const name = (/** @type {Element} */ reason) => reason.querySelector("summary")?.textContent ?? "";

  const view = editor.getState()?.[target];
  if (view) {
    search.value = view.words;
    if ([...outcome.options].some((option) => option.value === view.outcome)) outcome.value = view.outcome;
    for (const reason of reasons) reason.open = view.opened.includes(name(reason));
    section.dispatchEvent(new Event("input"));
    list.scrollTop = view.scroll;
  }

  const save = () => {
    const opened = reasons.filter((reason) => reason.open).map(name);
    const now = { words: search.value, outcome: outcome.value, opened, scroll: list.scrollTop };
    editor.setState({ ...editor.getState(), [target]: now });
  };
  for (const event of ["input", "toggle", "scrollend"]) {
    section.addEventListener(event, save, { capture: true });
  }
}

for (const section of document.querySelectorAll("section")) {
  makeSearchable(section);
  keepView(section);
}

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

/** @param {MessageEvent<{ isOutdated: boolean }>} event */
function markOutdated(event) {
  document.querySelector(".updating")?.toggleAttribute("hidden", !event.data.isOutdated);
}

if (editor) window.addEventListener("message", markOutdated);
