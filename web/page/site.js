// The site's own files. Nothing else is ever fetched, and nothing is sent.
import { loading } from "./elements.js";
import { say } from "./words.js";

/**
 * @typedef {{file: string, styles: string[], ranges: [number, number][], needed: string}} Face
 *   `needed` is "always", a language, or "" for a font that is fetched only for a character of its own.
 * @typedef {Record<string, string>} Texts By path.
 * @typedef {{sizes: Record<string, number>, faces: Face[], languages: string[], sample: string[], scenarios: Texts}} Contents
 */

/** An error whose message is for the user. */
export class Problem extends Error {}

/** @param {string} file */
export async function fetchFile(file) {
  const response = await fetch(file).catch(() => null);
  if (response?.ok) return response;
  throw new Problem(
    say("web.cannot_fetch", "The file {} cannot be fetched. Check the connection, and try again.", file),
  );
}

/** @param {string} file */
export async function fetchBytes(file) {
  return new Uint8Array(await (await fetchFile(file)).arrayBuffer());
}

/**
 * Moves the loading bar as the file arrives.
 * @param {string} file
 * @param {number} size The server gives only that of what it has compressed.
 */
export async function fetchWithProgress(file, size) {
  const { body } = await fetchFile(file);
  loading.max = size;
  loading.value = 0;
  const counter = new TransformStream({
    transform(piece, controller) {
      loading.value += piece.length;
      controller.enqueue(piece);
    },
  });
  return body?.pipeThrough(counter);
}
