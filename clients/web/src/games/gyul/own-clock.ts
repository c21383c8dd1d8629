/** What the screens ask of a match that is played on everybody's own clock. */
import { timestampMs, type Settings, type View } from "@hap-hall/client";

export function isOnOwnClock(settings?: Settings): boolean {
  return (settings?.gyulRules?.windowSeconds ?? 0) > 0;
}

/** The round that the viewer's answers are for. In a window, each player is at their own. */
export function ownRound({ window, round }: View): number {
  return window?.round ?? round;
}

/** Whether the viewer's own clock is running in a window. */
export function isRunning({ window, you }: View): boolean {
  return you !== undefined && window?.started !== undefined;
}

/** Tells apart the boards that the viewer plays, since `step` does not rise inside a window. */
export function boardId({ step, window }: View): string {
  return window?.started ? `${step}.${timestampMs(window.started)}` : String(step);
}
