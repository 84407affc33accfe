// Strict decoding of user files.
import { InputError } from "../engine/errors.js";

/** Throws InputError unless `bytes` are UTF-8. */
export function decodeText(name: string, bytes: Uint8Array | ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new InputError(
      "invalid_data",
      `${name} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").`,
    );
  }
}
