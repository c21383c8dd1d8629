/** What the Host tab needs from a game. */
import type { View } from "@hap-hall/client";
import type { ComponentChildren, ComponentType } from "preact";
import type { RequestOf } from "../match/queue";
import type { Played } from "./record";

export interface GameDesk {
  /** The form for what a player submits in this phase, if they submit anything. */
  submissionForm: (view: View) => ComponentType<SubmissionProps> | undefined;
  /** What shows how far the players have got, in a phase in which only the host may know that. */
  progressList?: (view: View) => ComponentType | undefined;
  /** Whether closing the open phase could be undone. Left out if the game reopens nothing. */
  staysReopenable?: (view: View) => boolean;
  /** The form for changing a player's holdings. Left out if the game has no adjustments. */
  AdjustmentForm?: ComponentType<AdjustmentProps>;
  /** All that there is to post, the newest first. */
  posts: (view: View, rounds: readonly Played[]) => Post[];
}

export type Submission = RequestOf<"host.enterSubmission">;
export type Adjustment = RequestOf<"host.adjustPlayer">;

export interface SubmissionProps {
  player: string;
  /** Draws the end of the form. It is given nothing while the form is incomplete. */
  footer: (submission?: Submission) => ComponentChildren;
}

export interface AdjustmentProps {
  player: string;
  /** Draws the end of the form. It is given nothing while the form is empty or wrong. */
  footer: (change?: { request: Adjustment; summary: ComponentChildren }) => ComponentChildren;
}

/** A report, a picture or both. */
export interface Post {
  /** It is unique, and also names the picture's file. */
  id: string;
  name: string;
  report?: Played;
  /** The phase that the picture shows. With neither part, it is the board as it stands. */
  picture?: { phase?: string; round?: number };
}
