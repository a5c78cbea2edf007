// Shows the overview or one kernel, by the address, and applies the filters.
"use strict";

// Set before the page is read, so that the sources are never laid out at once.
document.documentElement.dataset.view = "overview";

document.addEventListener("DOMContentLoaded", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const filters = document.getElementById("filters");
  const title = document.getElementById("title");
  const kernelsOf = (section) => section.dataset.kernels.split(" ");
  let kernel = "";

  function show() {
    const target = document.getElementById(location.hash.slice(1));
    const holder = target?.closest("section");
    document.documentElement.dataset.view = target ? "sources" : "overview";
    if (!target) return;
    // A link into a helper keeps to the kernel that the reader came from.
    if (!holder) kernel = target.id.slice(1);
    else if (!kernelsOf(holder).includes(kernel)) kernel = kernelsOf(holder)[0];
    for (const section of all("section"))
      section.hidden = kernel ? !kernelsOf(section).includes(kernel) : section !== holder;
    title.textContent = document.getElementById("k" + kernel)?.textContent ?? "No kernel reaches this";
    const finding = holder && target.nextElementSibling;
    if (finding?.matches("details")) finding.open = true;
    (finding?.querySelector("summary") ?? title).focus({ preventScroll: true });
    if (holder) target.scrollIntoView({ block: "center" });
    else scrollTo(0, 0);
  }

  function filter() {
    const wanted = [...new FormData(filters)].filter(([, value]) => value);
    for (const item of all("[data-file]"))
      item.hidden = wanted.some(([name, value]) => item.dataset[name]?.split("\n").includes(value) === false);
  }

  function step(by) {
    const stops = all("tr a, summary").filter((stop) => stop.offsetParent);
    const next = stops[Math.max(stops.indexOf(document.activeElement) + by, 0)];
    next?.focus();
  }

  addEventListener("hashchange", show);
  filters.addEventListener("change", filter);
  addEventListener("keydown", (event) => {
    if (event.target.matches?.("select") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
    if (event.key === "Escape") location.hash = "";
  });
  filter();
  show();
});
