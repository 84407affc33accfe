// Declarations of the Emscripten modules. vite.config.ts resolves "#wasm" to their directory.

interface WasmModule {
  HEAPU8: Uint8Array;
  stringToNewUTF8(text: string): number;
  UTF8ToString(pointer: number): string;
  _free(pointer: number): void;
}

/** Without `wasmBinary`, a module fetches its own file. */
interface WasmOptions {
  wasmBinary?: Uint8Array;
  canvas?: unknown;
}

declare module "#wasm/engine.mjs" {
  export default function create(
    options: WasmOptions,
  ): Promise<WasmModule & { _unfog_call(request: number): number; mujoco?: unknown }>;
}

declare module "#wasm/ui.mjs" {
  export default function create(options: WasmOptions): Promise<
    WasmModule & {
      _malloc(size: number): number;
      _ui_add_font(bytes: number, size: number): void;
      _ui_set_view(bytes: number, size: number): void;
      _ui_frame(request: number): number;
    }
  >;
}

declare module "#wasm/bench.mjs" {
  export default function create(options: WasmOptions): Promise<{
    _prepare(
      networkCount: number,
      inputSize: number,
      hiddenSize: number,
      outputSize: number,
      batchSize: number,
    ): void;
    _repeat(stepCount: number, isTraining: boolean): number;
    _spin(stepCount: number, scale: number, shift: number): number;
    _roll(stepCount: number, usesLearnedModel: boolean): number;
    _score(stepCount: number): number;
    _begin_practice(seed: number): void;
    _practise(stepCount: number): void;
    _mean_return(episodeCount: number): number;
  }>;
}
