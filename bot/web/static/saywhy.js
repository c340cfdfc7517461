// Every page works without this file. It prevents double clicks, and keeps a page current while work is under way.

// A form that has been posted is busy, and cannot be posted again until its answer has come.
document.addEventListener("submit", (event) => {
  const form = event.target, button = event.submitter;
  if (form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  const label = button?.textContent;
  if (button?.dataset.busy) button.textContent = button.dataset.busy;
  const release = () => {
    form.ariaBusy = null;
    if (button) button.textContent = label;
  };
  // The browser may show this page again after Back, or stay on it after Stop.
  addEventListener("pageshow", release, { once: true });
  window.navigation?.addEventListener("navigateerror", release, { once: true });
});

// A checkbox with data-all ticks or clears every checkbox of that name in its form.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.all) return;
  for (const box of target.form.querySelectorAll(`[name="${target.dataset.all}"]`)) box.checked = target.checked;
});

// An element with data-live is replaced by its own fresh rendering, for as long as that has data-live too.
async function refresh() {
  const shown = document.querySelector("[data-live]");
  if (!shown) return;
  try {
    if (!document.hidden) {
      const response = await fetch(location.href, { headers: { "X-Live": "1" } });
      if (response.status === 401) return location.reload();
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(shown.id);
      // Replacing an unchanged element would lose the reader's focus and selection.
      if (fresh && !fresh.isEqualNode(shown) && !shown.querySelector("[aria-busy]")) {
        // A notice was about the state in which the page was opened.
        if (fresh.dataset.state !== shown.dataset.state) document.querySelector("#notice")?.remove();
        shown.replaceWith(fresh);
      }
    }
  } catch {
    // The server may be restarting, so ask again.
  }
  setTimeout(refresh, 1500);
}
setTimeout(refresh, 1500);
