// The errors that the engine and its hosts throw, and their transfer between threads.

/** The engine reports these codes. A host also uses them for the same conditions. */
type EngineErrorCode =
  | "invalid_request"
  | "unknown_name"
  | "invalid_setting"
  | "invalid_link"
  | "invalid_record"
  | "unsupported_version"
  | "limit_exceeded"
  | "invalid_data"
  | "invalid_state"
  | "invalid_command";

type HostErrorCode = "ambiguous_label" | "invalid_argument" | "io_error" | "would_overwrite";

/** docs/api.md describes each code. */
export type ErrorCode = EngineErrorCode | HostErrorCode;

/** Invalid input. Callers branch on `code`; `message` is one line for the user, and its wording may change. */
export class InputError extends Error {
  override name = "InputError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A MuJoCo environment was opened before `loadMujoco` resolved. The engine's state is unchanged. */
export class NeedsMujoco extends Error {
  override name = "NeedsMujoco";
  override message = "This environment runs on MuJoCo. First call `await engine.loadMujoco()`.";
}

/** An allocation failed during an experiment, which is now closed. The engine can open another. */
export class OutOfMemory extends Error {
  override name = "OutOfMemory";
}

export const hasErrorCode = (error: unknown, code: ErrorCode): error is InputError =>
  error instanceof InputError && error.code === code;

export const getErrorMessage = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** Structured cloning drops an error's class and `code`, so an error crosses threads in this form. */
export type SerializedError =
  { name: "InputError"; code: ErrorCode; message: string } | { name: "OutOfMemory"; message: string };

export const serializeError = (error: InputError | OutOfMemory): SerializedError =>
  error instanceof InputError
    ? { name: "InputError", code: error.code, message: error.message }
    : { name: "OutOfMemory", message: error.message };

export const deserializeError = (error: SerializedError): InputError | OutOfMemory =>
  error.name === "InputError" ? new InputError(error.code, error.message) : new OutOfMemory(error.message);

/** Returns a copy of `error` whose message starts with `context`. Keeps this file's classes, and the code. */
export function addErrorContext(error: unknown, context: string): Error {
  const message = `${context}: ${getErrorMessage(error)}`;
  const options = { cause: error };
  if (error instanceof InputError) return new InputError(error.code, message, options);
  return error instanceof OutOfMemory ? new OutOfMemory(message, options) : new Error(message, options);
}
