// What the page uses of emscripten.js, which the link writes.

export interface FileSystem {
  analyzePath(path: string): { exists: boolean };
  chdir(path: string): void;
  mkdirTree(path: string): void;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  readdir(path: string): string[];
  symlink(target: string, path: string): void;
  unlink(path: string): void;
  writeFile(path: string, content: string | Uint8Array, options: { canOwn: boolean }): void;
}

export default function createRuntime(settings: {
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}): Promise<{ FS: FileSystem }>;
