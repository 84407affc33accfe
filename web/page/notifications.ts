// Notifications over the page. Each channel shows only its latest notification.
import { createButton, createElement, getElement } from "./dom.js";

type NotificationChannel = "input" | "storage" | "resume" | "engine" | "context" | "media" | "loading";

const notificationsByChannel = new Map<NotificationChannel, HTMLElement>();

export function dismissNotification(channel: NotificationChannel): void {
  notificationsByChannel.get(channel)?.remove();
  notificationsByChannel.delete(channel);
}

/** A notification without `actionElement` has the role "alert". */
export function showNotification(
  channel: NotificationChannel,
  text: string,
  actionElement?: HTMLElement,
): void {
  if (!actionElement && notificationsByChannel.get(channel)?.firstChild?.textContent === text) return;
  dismissNotification(channel);
  const message = createElement("span", actionElement ? {} : { role: "alert" }, text);
  const notification = createElement(
    "div",
    { className: "row" },
    message,
    actionElement ?? "",
    createButton("Dismiss", () => dismissNotification(channel), "plain"),
  );
  notificationsByChannel.set(channel, notification);
  getElement("notifications").append(notification);
}
