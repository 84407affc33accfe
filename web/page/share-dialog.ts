import { renderSVG } from "uqr";
import type { Snapshot } from "../engine/types.js";
import { getElement } from "./dom.js";
import { downloadRecord } from "./downloads.js";
import { describeParticipant, describeProgress, isParticipant } from "./participants.js";

/** Chat clients truncate longer links. */
const MAX_CHAT_LINK_LENGTH = 2000;
/** The QR code of a longer link is too dense to scan. */
const MAX_QR_CODE_LENGTH = 1200;

const DIALOG_TEXTS = {
  experiment: [
    "Share this experiment",
    "The link holds the settings and every answer. Whoever opens it sees the same, and can go on from there. Nothing is uploaded.",
  ],
  files: [
    "Share this experiment",
    "The link holds the settings and any answers that you gave here, but not your files. Send those too. Nothing is uploaded.",
  ],
  result: [
    "Your result",
    "Send this link, or the file, to whoever asked you. It holds your choices and the time that each took.",
  ],
  invitation: [
    "Invite participants",
    "Send everyone this link, or show them the code. To name each person's result, add &name= and a name to their link.",
  ],
} as const;

/** Shows `link` in the field `fieldId`. Returns a function that copies it, and then shows `confirmation`. */
function showLink(fieldId: string, link: string, confirmation: string): () => Promise<void> {
  const field = getElement<HTMLInputElement>(fieldId);
  field.value = link;
  field.onfocus = () => field.select();
  return async () => {
    const note = getElement("share-copied");
    note.textContent = "";
    try {
      await navigator.clipboard.writeText(link);
      note.textContent = confirmation;
    } catch {
      note.textContent = "The browser did not allow copying. Copy the link from the box.";
      field.focus();
    }
  };
}

function openDialog(kind: keyof typeof DIALOG_TEXTS, fragment: string, snapshot: Snapshot): void {
  const link = new URL(fragment, location.href).href;
  [getElement("share-title").textContent, getElement("share-about").textContent] = DIALOG_TEXTS[kind];
  getElement("share-owner").hidden = kind !== "result";
  getElement("share-owner-name").textContent = describeParticipant(snapshot);
  getElement("share-owner-progress").textContent = describeProgress(snapshot);
  const copyLink = showLink("share-link", link, "Link copied.");
  const behaviourLink = new URL(snapshot.behaviour_link, location.href).href;
  getElement("share-behaviour").hidden = !snapshot.behaviour_link;
  getElement("share-behaviour-copy").onclick = showLink(
    "share-behaviour-link",
    behaviourLink,
    "Short link copied.",
  );

  const isInvitation = kind === "invitation";
  const lengthText = `${link.length.toLocaleString("en")} characters`;
  const notes = [
    link.length <= MAX_CHAT_LINK_LENGTH
      ? `${lengthText}: short enough for chat tools.`
      : `${lengthText}. Chat tools cut links at 2,000, so ${isInvitation ? "shorten the instructions" : "send the file instead"}.`,
  ];
  const qrCode = getElement<HTMLImageElement>("share-code");
  qrCode.hidden = !isInvitation || link.length > MAX_QR_CODE_LENGTH;
  if (!qrCode.hidden) qrCode.src = `data:image/svg+xml,${encodeURIComponent(renderSVG(link, { border: 4 }))}`;
  else if (isInvitation) notes.push("That is too long for a QR code.");
  if (isInvitation && /^(localhost|127\.|\[::1\])/.test(location.hostname))
    notes.push("This address works only on this machine. For others, put the page on a static host.");
  getElement("share-length").textContent = notes.join(" ");
  getElement("share-copy").onclick = copyLink;
  getElement("share-file").hidden = isInvitation;
  getElement("share-file").onclick = () => downloadRecord(snapshot);
  getElement("share-digest").hidden = kind !== "experiment" && kind !== "files";
  getElement<HTMLDialogElement>("share").showModal();
  getElement("share-copy").focus();
  copyLink();
}

/** Copies the link to the clipboard, and shows it with its length and a button to export the file. */
export function openShareDialog(snapshot: Snapshot): void {
  const { lab, settings } = snapshot;
  const needsFiles =
    lab === "fit" || Boolean(lab === "pool" ? !settings.simulated : lab !== "teach" && settings.clips);
  const kind = needsFiles ? "files" : "experiment";
  openDialog(isParticipant(snapshot) ? "result" : kind, snapshot.link, snapshot);
}

/** Like `openShareDialog`, for a study's invitation link. Also shows a QR code. */
export function openInvitationDialog(snapshot: Snapshot): void {
  openDialog("invitation", snapshot.invitation, snapshot);
}
