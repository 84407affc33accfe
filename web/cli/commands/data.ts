import { extname } from "node:path";
import { InputError } from "../../engine/errors.js";
import { dataFile } from "../../io/dataset.js";
import { writeFilesAtomically } from "../atomic-write.js";
import { checkWritable } from "../files.js";
import { runExperiment } from "../run-experiment.js";

/** `unfog data`: writes the environment transitions that a lab collected. */
export async function runDataCommand(
  subject: string,
  args: string[],
  outputPath: string | undefined,
): Promise<void> {
  const format = extname(outputPath ?? "")
    .slice(1)
    .toLowerCase();
  if (outputPath === undefined || (format !== "csv" && format !== "npz"))
    throw new InputError("invalid_argument", "data needs --out FILE.csv or --out FILE.npz.");
  await checkWritable(outputPath);
  await writeFilesAtomically(
    new Map([[outputPath, dataFile(await runExperiment(subject, args), `steps.${format}`)]]),
  );
}
