// Shows the overview or one kernel, and applies the filters. The address holds all of that:
// #PLACE?check=...&kernel=...&row=..., where the row is the one to return to.
"use strict";

// Set before the page is read, so that the sources are never laid out at once.
document.documentElement.dataset.view = "overview";
history.scrollRestoration = "manual";

document.addEventListener("DOMContentLoaded", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const byId = (id) => document.getElementById(id);
  const filters = byId("filters");
  const facets = ["check", "category", "level", "file"];
  const kernelsOf = (item) => item.dataset.kernels.split(" ").filter(Boolean);
  const place = () => location.hash.slice(1).split("?")[0];
  const setting = (name) => new URLSearchParams(location.hash.split("?")[1]).get(name) ?? "";

  function address(to, changes) {
    const settings = new URLSearchParams(location.hash.split("?")[1]);
    for (const [name, value] of Object.entries(changes))
      if (value) settings.set(name, value);
      else settings.delete(name);
    return `#${to}${settings.size ? "?" : ""}${settings}`;
  }
  const amend = (changes) => history.replaceState(null, "", address(place(), changes));

  function filter() {
    const wanted = facets.map((name) => [name, setting(name)]).filter(([, value]) => value);
    const passes = (item) => wanted.every(([name, value]) => item.dataset[name].split("\n").includes(value));
    const search = setting("search").toLowerCase();
    const kernelRows = all("#kernels tbody tr");
    const sought = new Set(kernelRows.filter((row) => row.cells[2].textContent.toLowerCase().includes(search)).map((row) => row.dataset.kernel));
    const ofKernel = new Map();
    for (const row of all("#ranking tr[id]")) {
      row.hidden = !passes(row) || (search !== "" && !kernelsOf(row).some((id) => sought.has(id)));
      for (const id of row.hidden ? [] : kernelsOf(row)) ofKernel.set(id, [...(ofKernel.get(id) ?? []), row]);
    }
    for (const part of all("#ranking tbody")) part.hidden = !part.querySelector("tr[id]:not([hidden])");
    for (const row of kernelRows) {
      const own = ofKernel.get(row.dataset.kernel) ?? [];
      const isInFile = wanted.every(([name, value]) => name === "file" && value === row.dataset.path);
      row.hidden = !sought.has(row.dataset.kernel) || (!own.length && !isInFile);
      row.cells[0].textContent = own.length;
      row.cells[1].replaceChildren(...own.slice(0, 1).map((best) => best.querySelector(".worth").cloneNode(true)));
    }
    for (const table of all("table")) {
      table.hidden = !table.querySelector("tbody tr[id]:not([hidden])");
      table.nextElementSibling.hidden = !table.hidden;
    }
    const kernel = setting("kernel");
    for (const finding of all(".finding"))
      finding.hidden = finding.id !== place() && (!passes(finding) || (kernel !== "" && !kernelsOf(finding).includes(kernel)));
  }

  // A link into a helper keeps to the kernel that the reader came from.
  function kernelFor(target) {
    if (target.closest("#kernels")) return target.closest("tr").dataset.kernel;
    const choices = kernelsOf(target.closest("[data-kernels]:not([data-kernels=''])") ?? target.closest("section"));
    return choices.includes(setting("kernel")) ? setting("kernel") : (choices[0] ?? "");
  }

  function showKernel(kernel, holder) {
    const helpers = [];
    for (const section of all("section")) {
      section.hidden = section !== holder && !kernelsOf(section).includes(kernel);
      section.classList.toggle("first", kernel !== "" && section.dataset.kernel === kernel);
      if (section.hidden || section.matches(".first") || !kernel) continue;
      const link = document.createElement("a");
      link.href = "#" + section.querySelector("div").id;
      link.textContent = section.firstChild.firstChild.textContent.trim();
      helpers.push(helpers.length ? ", " : "calls ", link);
    }
    byId("helpers").replaceChildren(...helpers);
    byId("title").textContent = byId("k" + kernel)?.textContent ?? "No kernel reaches this";
  }

  function show() {
    const named = byId(place());
    const target = named?.closest("section, #kernels td") ? named : null;
    const holder = target?.closest("section");
    amend({ kernel: target ? kernelFor(target) : "" });
    for (const name of [...facets, "search"]) filters.elements[name].value = setting(name);
    document.documentElement.dataset.view = target ? "sources" : "overview";
    filter();
    if (target) showKernel(setting("kernel"), holder);
    for (const old of all(".chosen")) old.classList.remove("chosen");
    const chosen = target ? holder && target : byId(setting("row"));
    chosen?.classList.add("chosen");
    if (chosen?.matches("details")) chosen.open = true;
    const focus = chosen?.matches(".same") ? chosen : chosen?.querySelector("summary, a");
    (focus ?? (target ? byId("title") : null))?.focus({ preventScroll: true });
    if (chosen) chosen.scrollIntoView({ block: "center" });
    else scrollTo(0, 0);
  }

  // From the focus on, or from the chosen line. The kernel stands before its helpers.
  function step(by) {
    const parts = [...all("#overview, .first"), ...all("section:not(.first)")];
    const places = parts.flatMap((part) => [...part.querySelectorAll("tr[id], .finding, div.chosen")]).filter((one) => one.offsetParent);
    let from = places.findIndex((one) => one.contains(document.activeElement));
    if (from < 0) from = places.findIndex((one) => one.matches(".chosen"));
    const ahead = by > 0 ? places.slice(from + 1) : places.slice(0, Math.max(from, 0)).reverse();
    const next = ahead.find((one) => !one.matches("div"));
    if (!next) return;
    (next.matches(".same") ? next : next.querySelector("summary, a")).focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest" });
    if (next.matches("tr")) amend({ row: next.id });
    else history.replaceState(null, "", address(next.id, {}));
  }

  addEventListener("hashchange", show);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.closest("tr")) amend({ row: link.closest("tr").id });
    location.hash = address(link.hash.slice(1), {});
  });
  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.addEventListener("input", () => {
    amend(Object.fromEntries(new FormData(filters)));
    filter();
  });
  addEventListener("keydown", (event) => {
    if (event.target.matches?.("select, input") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
    if (event.key === "Escape" && place()) location.hash = address("", {});
  });
  show();
});
