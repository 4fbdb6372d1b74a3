// What widget.py replies, for the type checker.

interface Slider {
  id: string;
  label: string;
  help: string;
  stops: number[];
  place: number;
}

interface Reply {
  error?: string;
  bytes: Uint8Array<ArrayBuffer>;
  files: Record<string, string>;
  sliders: Slider[];
  seed: number | null;
  /** Whether a run is quick enough to follow a slider while it moves. */
  quick: boolean;
  /** Whether any step of the run can be fetched. */
  steps: boolean;
  cells: boolean;
  back: boolean;
  warnings: string[];
  report: RunReport | null;
  still: string;
}

type Ask = (request: object) => Promise<Reply>;
