"use strict";
// Keeps each field in the browser's storage as it changes, and saves all of them as a file.
(() => {
  const setup = JSON.parse(document.getElementById("setup").textContent);
  const items = [...document.querySelectorAll(".item")];
  const keyOf = (field) => `miles-study ${setup.page} ${field.name}`;
  const groupsOf = (item) => [...new Set([...item.querySelectorAll("[type=radio]")].map((radio) => radio.name))];
  const chosen = (item, name) => item.querySelector(`[name="${name}"]:checked`)?.value ?? null;
  const isDone = (item) => groupsOf(item).every((name) => chosen(item, name));

  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      document.getElementById("warning").hidden = false;
    }
  }

  function showProgress() {
    const done = items.filter(isDone);
    for (const item of items) item.querySelector(".state").textContent = done.includes(item) ? "✓ done" : "";
    document.getElementById("count").textContent = `${done.length} of ${items.length} done`;
    Object.assign(document.querySelector("progress"), { max: items.length, value: done.length });
  }

  function restore() {
    withStorage((storage) => {
      for (const field of document.querySelectorAll(".item [name]")) {
        const value = storage.getItem(keyOf(field));
        if (field.type === "radio") field.checked = field.value === value;
        else field.value = value ?? "";
      }
    });
    showProgress();
  }

  function answers() {
    const ratings = {}, later = {};
    for (const item of items) {
      const values = groupsOf(item).map((name) => chosen(item, name));
      const comment = item.querySelector("textarea")?.value.trim().toWellFormed();
      if (!values.some(Boolean) && !comment) continue;
      if (item.dataset.pair) later[item.dataset.pair] = values[0];
      else ratings[item.dataset.take] = { scores: values.map((value) => value && Number(value)), comment };
    }
    return { ...setup, saved: new Date().toISOString(), ratings, later };
  }

  function save() {
    const file = new Blob([JSON.stringify(answers(), null, 1)], { type: "application/json" });
    const link = { href: URL.createObjectURL(file), download: document.getElementById("save").dataset.file };
    Object.assign(document.createElement("a"), link).click();
  }

  function moveOn(from) {
    const index = items.indexOf(from);
    const next = [...items.slice(index + 1), ...items.slice(0, index + 1)].find((item) => !isDone(item));
    Sound.stop();
    for (const item of items) item.open = item === next;
    next?.scrollIntoView();
    (next?.querySelector(".play") ?? document.getElementById("save")).focus({ preventScroll: true });
  }

  document.addEventListener("input", ({ target }) => {
    if (!target.name) return;
    withStorage((storage) => storage.setItem(keyOf(target), target.value));
    showProgress();
  });
  addEventListener("storage", restore);
  document.getElementById("save").addEventListener("click", save);
  for (const item of items) item.querySelector(".next").addEventListener("click", () => moveOn(item));
  restore();
  items.find((item) => !isDone(item))?.setAttribute("open", "");
})();
