// npm runs this script before it packs the package, which includes an install from a git URL. It also runs it
// for `npm install` and `npx` in a checkout, which must not trigger a build.
import { resolve, sep } from "node:path";
import { rootDirectory } from "./shell.ts";

const { npm_command: command = "", INIT_CWD: callerDirectory = "" } = process.env;
const isInCheckout = (resolve(callerDirectory) + sep).startsWith(resolve(rootDirectory) + sep);
const shouldBuild = ["pack", "publish"].includes(command) || !isInCheckout;
if (shouldBuild && !process.env.UNFOG_SKIP_BUILD) await import("./build.ts");
