// Files that the page offers for download.

import type { Plot, Snapshot } from "../engine/types.js";
import { formatTextCell } from "../io/csv.js";
import { createElement } from "./dom.js";
import { formatEventCount } from "./formatting.js";

const createFileName = (title: string, extension: string): string =>
  `unfog-${title.toLowerCase().replaceAll(/\W+/g, "-")}.${extension}`;

export function downloadRecord(snapshot: Snapshot): void {
  downloadFile(
    createFileName(`${snapshot.lab} ${formatEventCount(snapshot)}`, "json"),
    new Blob([snapshot.file], { type: "application/json" }),
  );
}

export function downloadPlotCsv(plot: Plot): void {
  const header = ["Series", plot.x_label, plot.y_label, "Low", "High"].map(formatTextCell);
  const rows = plot.series.flatMap(({ name, x, y, low, high }) =>
    x.map((_, index) => [formatTextCell(name), ...[x, y, low, high].map((values) => values[index] ?? "")]),
  );
  downloadFile(
    createFileName(plot.title, "csv"),
    new Blob([[header, ...rows].map((row) => `${row.join()}\r\n`).join("")], { type: "text/csv" }),
  );
}

export async function downloadPlotImage(plot: Plot, image: OffscreenCanvas): Promise<void> {
  downloadFile(createFileName(plot.title, "png"), await image.convertToBlob());
}

export function downloadFile(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  createElement("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
