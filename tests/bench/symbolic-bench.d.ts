// The module built from tests/bench/symbolic.cpp. C++ returns a bool as 0 or 1.

declare module "#wasm/symbolic-bench.mjs" {
  export default function create(options: WasmOptions): Promise<
    WasmModule & {
      _problem_count(suite: number): number;
      _problem_name(suite: number, index: number): number;
      _draw_data(suite: number, index: number, noise: number, seed: number): void;
      _start(): void;
      _step(): number;
      _evaluations(): number;
      _unexplained(): number;
      _recovered(noisy: boolean): number;
      _formula(): number;
    }
  >;
}
