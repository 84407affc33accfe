import { buildProduct } from "./product.ts";
import { runScript } from "./shell.ts";

await runScript(buildProduct);
