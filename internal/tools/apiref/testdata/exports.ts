// The source of exports.json, which is TypeDoc's output for it as the package @acme/tea-pot, without sources,
// groups and white space.

/** Brews tea. */
export default class Pot {
  /** How hot it is. */
  accessor heat: number = 20;
  get lid(): boolean { return true; }
  set lid(value: boolean | "ajar") {}
  /** @returns When the tea is ready. */
  ready(): Promise<Pot> { throw this; }
}

export class IronPot extends Pot {}

interface Timing {
  /** Seconds to steep. */
  steep: number;
}

export interface Recipe extends Timing {}

export type Leaf =
  | {
      /** Rolled into pearls. */
      rolled: boolean;
    }
  | string;

export type Strength =
  /** Two minutes. */
  | "weak"
  /** Five minutes. */
  | "strong";

export namespace core {
  /** Pours a cup. */
  export function pour(): void {}
}

export import pour = core.pour;
export import serve = core.pour;

export interface Cup { full: boolean }
export const Cup: Cup = { full: false };
