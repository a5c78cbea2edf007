// Uses the report as a reader would, and writes down what is to be seen.
addEventListener("load", async () => {
  const seen = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const names = (selector) => [...new Set(seen(selector).map((e) => e.firstChild.textContent.trim()))].join(" ");
  const view = () => `${seen("#ranking").length ? "" : "no "}ranking, ${names("section h3") || "no function"}`;
  const moved = () => new Promise((done) => addEventListener("hashchange", done, { once: true }));
  const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const choose = (name, value) => {
    document.forms.filters[name].value = value;
    document.forms.filters.dispatchEvent(new Event("change"));
  };

  const log = [`at first: ${view()}`];
  choose("check", "warp-bank-conflict");
  log.push(`of one check: ${names("#ranking a")}`);
  const [conflict] = seen("#ranking a");
  choose("check", "");
  choose("file", "<b>.cu");
  log.push(`of one file: ${names("#ranking a")}`);
  choose("file", "");
  [..."jjk"].forEach(press);
  log.push(`after j j k: ${document.activeElement === seen("#ranking a")[0] ? "the first entry" : "elsewhere"}`);
  conflict.click();
  await moved();
  log.push(`in gram: ${view()}, a picture of ${document.activeElement.parentNode.querySelectorAll("svg .on").length} lanes`);
  press("Escape");
  await moved();
  log.push(`after Escape: ${view()}`);
  document.body.appendChild(document.createElement("output")).textContent = log.join("\n");
});
