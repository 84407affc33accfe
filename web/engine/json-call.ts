/** Passes `request` to `wasmFunction` as JSON text, and parses the returned text. */
export function callWithJson<Reply>(
  module: WasmModule,
  wasmFunction: (request: number) => number,
  request: unknown,
): Reply {
  const pointer = module.stringToNewUTF8(JSON.stringify(request));
  try {
    return JSON.parse(module.UTF8ToString(wasmFunction(pointer)));
  } finally {
    module._free(pointer);
  }
}
