// Every page works without this file. It saves a click, and keeps a page current while work is under way.

document.querySelector("form[data-submit]")?.submit();

// An element with data-live is replaced by its own fresh rendering, for as long as that has data-live too.
async function refresh() {
  const shown = document.querySelector("[data-live]");
  if (!shown) return;
  try {
    if (!document.hidden) {
      const response = await fetch(location.href, { headers: { "X-Live": "1" } });
      if (response.status === 401) return location.reload();
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(shown.id);
      // Left alone, it keeps the reader's focus and selection.
      if (fresh && !fresh.isEqualNode(shown)) shown.replaceWith(fresh);
    }
  } catch {
    // The server may be restarting: ask again.
  }
  setTimeout(refresh, 1500);
}
setTimeout(refresh, 1500);
