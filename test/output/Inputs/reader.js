// Uses the report as a reader would, and writes down what is to be seen.
addEventListener("load", async () => {
  const seen = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const texts = (selector) => [...new Set(seen(selector).map((e) => e.firstChild.textContent.trim()))].join(" ");
  const view = () => `${seen("#ranking").length ? "" : "no "}ranking, ${texts("section h3") || "no function"}`;
  const move = (how) =>
    new Promise((done) => {
      addEventListener("hashchange", done, { once: true });
      how();
    });
  const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const choose = (name, value) => {
    document.forms.filters[name].value = value;
    document.forms.filters.dispatchEvent(new Event("input"));
  };
  const rank = () => seen("#ranking a").indexOf(document.activeElement) + 1;
  const kernels = () => seen("#kernels tbody tr").map((row) => `${row.cells[2].firstChild.textContent} ${row.cells[0].textContent}`);
  const open = (check, name) => {
    choose("check", check);
    return move(() => seen("#ranking a").find((link) => link.textContent === name).click());
  };
  const picture = () => document.querySelector(".finding.chosen figure");
  const leave = () => move(() => press("Escape"));

  const log = [`at first: ${view()}; check '${document.forms.filters.check.value}'; ${document.querySelectorAll(".finding.chosen[open]").length} open`];
  const write = () => (document.body.appendChild(document.createElement("output")).textContent = log.join("\n"));
  if (location.hash) return write();

  log.push(`headings: ${seen(".heading th").map((one) => one.textContent.split(/[\s:]/)[0])}`);
  choose("check", "warp-shared-race");
  log.push(`of one check: ${texts("#ranking a")}; kernels ${kernels()}; ${location.hash}`);
  choose("file", "<b>.cu");
  log.push(`of none: ${texts(".empty")}`);
  choose("check", "");
  log.push(`of one file: ${texts("#ranking a")}`);
  choose("file", "");
  choose("search", "dense");
  log.push(`searched: ${kernels()}`);
  choose("search", "sparse");
  log.push(`searched: ${kernels()}`);
  choose("search", "");

  [..."jjjk"].forEach(press);
  log.push(`after j j j k: rank ${rank()}`);
  await move(() => document.activeElement.click());
  await leave();
  log.push(`after Escape: ${view()}, rank ${rank()}`);
  press("j");
  await move(() => document.activeElement.click());
  await move(() => history.back());
  log.push(`after j and Back: ${view()}, rank ${rank()}`);

  await open("warp-uncoalesced-access", "pick");
  const top = (selector) => seen(selector)[0].getBoundingClientRect().top;
  log.push(`in ${texts("#title")}, which ${top(".first") < top("section:not(.first)") ? "begins" : "ends"} the page and ${seen("#helpers")[0].textContent}`);
  log.push(texts(".contract"));
  log.push(`${picture().querySelector("figcaption").textContent} ${picture().querySelectorAll(".gap").length} gaps`);
  await leave();
  await open("warp-bank-conflict", "wide");
  log.push(picture().querySelector("figcaption").textContent);
  await leave();
  await open("warp-shared-race", "mirror");
  log.push(`a race of ${picture().querySelectorAll(".thread").length} threads, with ${seen(".first mark.bug").length} accesses tinted`);
  log.push(`address ${location.hash}`);
  write();
});
