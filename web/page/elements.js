// The parts of index.html.

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

export const canvas = element("window", HTMLCanvasElement);
export const typing = element("typing", HTMLTextAreaElement);
export const caption = element("caption", HTMLElement);
export const cover = element("cover", HTMLElement);
export const message = element("message", HTMLElement);
export const loading = element("loading", HTMLProgressElement);
export const openButton = element("open", HTMLButtonElement);
export const sampleButton = element("sample", HTMLButtonElement);
export const linkButton = element("link", HTMLButtonElement);
export const privacy = element("privacy", HTMLElement);
export const licenses = element("licenses", HTMLElement);
export const picker = element("picker", HTMLInputElement);
