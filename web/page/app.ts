// Connects the session to the UI module, and handles the UI's commands.
import type { Choice, Snapshot } from "../engine/types.js";
import { AnswerGate } from "./answer-gate.js";
import { type Command, isPairAnswer } from "./commands.js";
import { chooseFile, chooseFiles, createButton, getElement } from "./dom.js";
import { downloadPlotCsv, downloadPlotImage } from "./downloads.js";
import { createExampleClips, createExampleTable } from "./example-data.js";
import { listExperiments, type SavedExperiment } from "./experiment-store.js";
import { formatEventCount } from "./formatting.js";
import { openInstructionsDialog } from "./instructions-dialog.js";
import { describeLab, describeTextSetting } from "./lab-navigation.js";
import { dismissNotification, showNotification } from "./notifications.js";
import { ParticipantDialog } from "./participant-dialog.js";
import { isParticipant } from "./participants.js";
import { PlaybackClock } from "./playback-clock.js";
import { ignoreKeyRepeats } from "./repeat-guard.js";
import { openSavedDialog } from "./saved-dialog.js";
import { Session, type SessionState } from "./session.js";
import { openInvitationDialog, openShareDialog } from "./share-dialog.js";
import { importStudyFiles, STUDY_LABS } from "./study-import.js";
import { openTextDialog } from "./text-editor-dialog.js";
import { applyTheme, darkSchemeQuery, getPalette, isDarkTheme, toggleTheme } from "./theme.js";
import { createUiModule, type ShellState } from "./ui-module.js";
import { syncVideoPlayback } from "./videos.js";

const MAX_PLAYBACK_SPEED = 8;

export async function startApp(): Promise<void> {
  const session = new Session();
  const clock = new PlaybackClock();
  const gate = new AnswerGate();
  const participantDialog = new ParticipantDialog(session);
  ignoreKeyRepeats();
  // With reduced motion, clips show their last frame until the user starts playback.
  const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
  clock.setPaused(prefersReducedMotion);
  /** Whether the user has paused the engine. */
  let isEnginePaused = false;
  /** If true, playback resumes with the next pair. */
  let isPausedByScrubbing = false;
  let isToolActive = false;
  const panels = { settings_open: false, menu_open: false };
  const hadEmptyFragment = location.hash === "";
  const [ui] = await Promise.all([createUiModule(clock, gate, handleCommand), session.start()]);

  function createShellState({ snapshot }: SessionState): ShellState {
    return {
      ...describeLab(session.labs, snapshot),
      ...panels,
      paused: clock.isPaused,
      speed: clock.speed,
      dark: isDarkTheme(),
    };
  }

  function renderState(sessionState: SessionState): void {
    if (sessionState.hasNewClips) {
      if (isPausedByScrubbing) clock.setPaused(false);
      isPausedByScrubbing = false;
      clock.restart();
      gate.restart();
    }
    // The viewport is above the buttons that activate a tool in it.
    if (sessionState.view.occupied && !isToolActive) scrollTo(0, 0);
    isToolActive = sessionState.view.occupied;
    ui.update({ view: sessionState.view, state: createShellState(sessionState) });
    if (sessionState.hasNewClips) {
      ui.overlay.refreshVideos();
      syncVideoPlayback(clock, true);
    }
    if (getElement("status").textContent !== sessionState.view.status)
      getElement("status").textContent = sessionState.view.status;
    getElement("digest").textContent = sessionState.digest ?? "not ready yet";
  }

  function refreshTheme(): void {
    applyTheme();
    ui.update({ palette: getPalette(), state: createShellState(session.state as SessionState) });
  }

  const scrollToTop = (): void => scrollTo(0, 0);
  const openSavedExperiment = (experiment: SavedExperiment): Promise<void> =>
    session.open({ file: experiment.file }, experiment).then(scrollToTop);

  function syncPlayback(shouldStep: boolean): void {
    session.setPlayback(isEnginePaused, clock.speed, shouldStep);
    syncVideoPlayback(clock, false);
  }

  function openInstructions(snapshot: Snapshot): void {
    openInstructionsDialog(snapshot, () => {
      clock.restart();
      syncVideoPlayback(clock, true);
    });
  }

  function showOpeningDialog(snapshot: Snapshot): void {
    const prompt = session.identityPrompt;
    if (prompt) participantDialog.askIdentity(prompt, snapshot);
    else participantDialog.close();
    if (!prompt && isParticipant(snapshot) && snapshot.events === 0) openInstructions(snapshot);
    else getElement<HTMLDialogElement>("instructions").close();
  }

  function togglePause(): void {
    isEnginePaused = !clock.isPaused;
    isPausedByScrubbing = false;
    clock.setPaused(isEnginePaused);
    syncPlayback(false);
  }

  const commandHandlers: Record<string, (command: Command, sessionState: SessionState) => unknown> = {
    answer: ({ subject }) => session.answer(subject as Choice, gate.getVisibleMilliseconds()),
    undo: () => session.undo(),
    nudge: ({ subject, value }) => session.sendCommand(subject, value),
    hold({ subject, value }) {
      if (isEnginePaused) togglePause();
      session.sendCommand(subject, value);
    },
    scrub({ subject, value }) {
      isPausedByScrubbing ||= !clock.isPaused;
      clock.seek((Number(subject) * Number(value)) / 100);
    },
    another: (_, { snapshot: { lab, settings } }) =>
      session.open({ lab, settings, reuse: true }).then(scrollToTop),
    export: () => session.exportReward(),
    table: () => chooseFile(".csv,.tsv,.txt", (file) => session.openTable(file)),
    example: ({ subject }) =>
      subject === "clips"
        ? importStudyFiles(session, [createExampleClips()])
        : session.openTable(createExampleTable()),
    files: () =>
      chooseFiles(".csv,.tsv,.txt,.json,.mp4,.webm,.gif", (files) => importStudyFiles(session, files)),
    paste: () =>
      openTextDialog("Paste result links", "", (pastedText) => importStudyFiles(session, [], { pastedText })),
    clear: () => importStudyFiles(session, [], { shouldClear: true }),
    write: ({ subject }, { snapshot }) =>
      openTextDialog(
        describeTextSetting(session.labs, snapshot, subject),
        String(snapshot.settings[subject]),
        (text) => session.changeSettings({ settings: { [subject]: text } }),
      ),
    invite: (_, { snapshot }) => openInvitationDialog(snapshot),
    "switch-participant": (_, { snapshot }) => participantDialog.askForNewParticipant(snapshot),
    "earlier-results": (_, { snapshot }) => participantDialog.listEarlierResults(snapshot),
    brief: (_, { snapshot }) => openInstructions(snapshot),
    copy: ({ value }) =>
      Promise.resolve()
        .then(() => navigator.clipboard.writeText(value))
        .then(
          () => showNotification("input", `Copied ${value.length > 200 ? "the formula" : value}`),
          () => showNotification("input", `The browser did not allow copying. Select it here: ${value}`),
        ),
    open: ({ subject }) => session.open({ link: subject }).then(scrollToTop),
    reset: (_, { snapshot }) => session.restart(snapshot, true),
    set({ subject, value }, { snapshot }) {
      if (value !== String(snapshot.settings[subject]))
        session.changeSettings({ settings: { [subject]: value }, reuse: true, resetDependents: true });
      else if (isToolActive) session.sendCommand("cancel", "");
    },
    slide: ({ subject, value }) => session.changeSliderValue(subject, value),
    data: ({ subject }) => session.exportData(subject),
    share: (_, { snapshot }) => openShareDialog(snapshot),
    saved: () =>
      openSavedDialog(session.experimentId, {
        onOpen: openSavedExperiment,
        onImport: (file) => session.importRecord(file).then(scrollToTop),
        onDelete(experiment) {
          dismissNotification("resume");
          // A deleted experiment that stayed open would be saved again.
          if (experiment.link === session.state?.snapshot.link) session.restart(experiment, false);
        },
      }),
    download: ({ subject, value }) =>
      session.withPlot(Number(subject), (plot) => {
        const plotElement = ui.overlay.findImage(subject);
        return value === "CSV"
          ? downloadPlotCsv(plot)
          : plotElement && downloadPlotImage(plot, ui.captureImage(plotElement));
      }),
    pause: togglePause,
    step() {
      isEnginePaused = true;
      clock.step();
      syncPlayback(true);
    },
    speed() {
      clock.speed = clock.speed === MAX_PLAYBACK_SPEED ? 1 : 2 * clock.speed;
      syncPlayback(false);
    },
    settings() {
      panels.settings_open = !panels.settings_open;
    },
    theme() {
      toggleTheme();
      refreshTheme();
    },
  };

  function handleCommand(command: Command): void {
    const sessionState = session.state as SessionState;
    if (!gate.isAccepted(command)) return;
    const hadOpenPanel = panels.menu_open || panels.settings_open;
    commandHandlers[command.action]?.(command, sessionState);
    // A click is accepted while the clips are off screen, but the next pair must be visible.
    if (isPairAnswer(command) || command.action === "undo") gate.revealPair();
    // Any other command closes the menu.
    panels.menu_open = command.action === "menu" && !panels.menu_open;
    // Closing a panel moves the clips under the pointer.
    if (hadOpenPanel && !panels.menu_open && !panels.settings_open) gate.restart();
    ui.update({ state: createShellState(sessionState) });
  }

  refreshTheme();
  darkSchemeQuery.addEventListener("change", refreshTheme);
  session.onChange = renderState;
  session.onOpen = (snapshot) => {
    showOpeningDialog(snapshot);
    isEnginePaused = false;
    clock.setPaused(prefersReducedMotion);
    syncPlayback(false);
  };
  session.onWaiting = (isWaiting) => gate.setEngineBusy(isWaiting);
  renderState({ ...(session.state as SessionState), hasNewClips: true });
  showOpeningDialog((session.state as SessionState).snapshot);

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files[0]) return;
    event.preventDefault();
    if (session.identityPrompt) return;
    const lab = session.state?.snapshot.lab ?? "";
    const isRecordFile = /\.json$/i.test(files[0].name);
    if (STUDY_LABS.includes(lab) && (lab === "pool" || files.length > 1 || !isRecordFile))
      importStudyFiles(session, files);
    else isRecordFile ? session.importRecord(files[0]) : session.openTable(files[0]);
  });

  const latestExperiment =
    hadEmptyFragment && session.state?.snapshot.lab === "teach"
      ? (await listExperiments().catch(() => [])).find(
          (experiment) => experiment.settings.teacher === "human",
        )
      : undefined;
  if (latestExperiment?.answers)
    showNotification(
      "resume",
      `Your last experiment has ${formatEventCount(latestExperiment)}.`,
      createButton("Continue it", () => openSavedExperiment(latestExperiment), "plain"),
    );
}
