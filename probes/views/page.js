// Filters a report's failures. Without it the page shows them all.
"use strict";
(() => {
  const form = document.getElementById("filter");
  if (!form) return;
  const groups = Array.from(document.querySelectorAll(".group"), (node) => ({
    node,
    wasOpen: node.open,
    count: node.querySelector(".count"),
    failures: Array.from(node.querySelectorAll(".failure"), (failure) => ({
      node: failure,
      text: `${node.querySelector(".cause").textContent} ${failure.textContent}`.toLowerCase(),
    })),
  }));
  const total = groups.reduce((sum, group) => sum + group.failures.length, 0);
  const mostOpened = 50;

  function filter() {
    const words = form.elements.words.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = (name, node) => ["", node.dataset[name]].includes(form.elements[name].value);
    let shown = 0;
    for (const group of groups) {
      let matches = 0;
      for (const { node, text } of group.failures) {
        node.hidden = !(chosen("device", group.node) && chosen("kind", node) &&
                        words.every((word) => text.includes(word)));
        if (!node.hidden) ++matches;
      }
      const all = group.failures.length;
      group.node.hidden = matches === 0;
      group.count.textContent = matches === all ? all : `${matches} of ${all}`;
      shown += matches;
    }
    for (const group of groups) {
      group.node.open = shown < total ? shown <= mostOpened : group.wasOpen;
    }
    form.elements.shown.value = `${shown} of ${total} shown`;
  }

  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  filter();
})();
