// Subsets the typeface to Latin, Greek and mathematical symbols.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { rootDirectory } from "./shell.ts";

const FONT_FILES = { regular: "400Regular/Inter_400Regular.ttf", bold: "600SemiBold/Inter_600SemiBold.ttf" };

/** Dropped, since the canvas applies neither kerning nor ligatures. */
const LAYOUT_TABLES = ["GDEF", "GPOS", "GSUB"];

const CODE_POINT_RANGES: [number, number][] = [
  [0x20, 0x17f], // Latin
  [0x391, 0x3c9], // Greek
  [0x2010, 0x2026], // punctuation
  [0x2070, 0x2089], // superscripts and subscripts
  [0x2190, 0x2193], // arrows
  [0x2200, 0x2265], // maths
  [0x25b2, 0x25b2], // ▲
];

export async function buildFonts(): Promise<void> {
  const require = createRequire(import.meta.url);
  const subsetFont = require("subset-font");
  const codePoints = CODE_POINT_RANGES.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, index) => first + index),
  );
  const directory = join(rootDirectory, "build", "fonts");
  mkdirSync(directory, { recursive: true });
  for (const [name, file] of Object.entries(FONT_FILES)) {
    const font = readFileSync(require.resolve(`@expo-google-fonts/inter/${file}`));
    const options = {
      targetFormat: "truetype",
      noLayoutClosure: true,
      dropTables: LAYOUT_TABLES,
    } as const;
    writeFileSync(
      join(directory, `${name}.ttf`),
      await subsetFont(font, String.fromCodePoint(...codePoints), options),
    );
  }
}
