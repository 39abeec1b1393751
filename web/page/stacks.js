// The page's half of web/platform/call_stack.cpp. With JSPI, a suspended stack is one that waits for a promise.

// TypeScript does not know these two yet.
const { Suspending, promising } = /** @type {any} */ (globalThis.WebAssembly ?? {});

// Firefox has JSPI too, but switches with it several times more slowly than with Asyncify. Safari's is not measured.
export const usesJspi = Suspending !== undefined && navigator.userAgent.includes("Chrome/");

/**
 * A function of the program's, made so that it can switch stacks.
 * @param {Function} exported
 * @returns {(...values: number[]) => Promise<number> | number}
 */
export function switchable(exported) {
  return usesJspi ? promising(exported) : /** @type {any} */ (exported);
}

/** @param {() => void} begin Starts the stack that the program has made the running one. */
export function stackImports(begin) {
  /** @type {Map<number, () => void>} */
  const suspended = new Map();
  /** @type {(from: number, to: number) => Promise<void>} */
  const switchStacks = (from, to) => {
    const resume = suspended.get(to);
    if (resume) resume();
    else queueMicrotask(begin);
    return new Promise((resolve) => suspended.set(from, resolve));
  };
  const unused = () => {
    throw new Error("this is the program for the other way of switching stacks");
  };
  return {
    stacks: {
      usesJspi: () => usesJspi,
      switchTo: usesJspi ? new Suspending(switchStacks) : unused,
      drop: (/** @type {number} */ stack) => suspended.delete(stack),
    },
    asyncify: { start_unwind: unused, stop_unwind: unused, start_rewind: unused, stop_rewind: unused },
  };
}
