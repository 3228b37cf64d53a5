// Elements are built from text nodes, never from markup, so that names stay text.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick, className = "") => element("button", { type: "button", onclick, className }, text);

/** Run `act` when `node` first has a width, and again whenever that changes. */
function whenSized(node, act) {
  let width = 0;
  new ResizeObserver(() => {
    if (node.clientWidth && node.clientWidth !== width) requestAnimationFrame(act);
    width = node.clientWidth;
  }).observe(node);
}

function download(name, content) {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  element("a", { href, download: name.replace(/[^\p{L}\p{N}.+-]+/gu, "_") }).click();
}
