// Runs libFuzzer on the parsers, under sanitizers: `npm run fuzz -- [SECONDS] [TARGET ...]`.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { runProgram, runScript } from "./shell.ts";
import { buildTargets } from "./toolchain.ts";

await runScript(() => {
  const [seconds = "600", ...targetNames] = process.argv.slice(2);
  const directory = buildTargets("fuzz", ["fuzzer"]);
  for (const target of targetNames.length > 0 ? targetNames : ["link", "record", "map", "settings"]) {
    const corpus = join(directory, "corpus", target);
    mkdirSync(corpus, { recursive: true });
    const options = [
      `-max_total_time=${seconds}`,
      "-timeout=60",
      "-entropic_scale_per_exec_time=1", // some labs take long to open
      `-artifact_prefix=${directory}/${target}-`,
      "-print_final_stats=1",
      "-print_funcs=0",
      "-verbosity=0",
    ];
    runProgram(join(directory, "fuzzer"), [...options, corpus], {
      env: { ...process.env, UNFOG_TARGET: target, UNFOG_CORPUS: corpus },
    });
  }
});
