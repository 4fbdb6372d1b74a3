// The shapes that packing.py sends, for the type checker.

/** A row per frame. Where a row holds several numbers, it is itself an array. */
type Column = ArrayLike<any>;
type Table = Record<string, Column>;
type Palette = Record<string, any>;
/** A layer or a mark. */
type Item = { kind: string; colour: string } & Record<string, any>;

interface LegendEntry {
  name: string;
  colour: string;
  symbol: string;
  dash?: string;
  size?: number;
}

interface ChartSpec {
  id: string;
  title: string;
  figure: { data: any[]; layout: any };
  looks: number;
  contents: number;
  painted: Item[];
  marks: Item[];
  legend: LegendEntry[];
  reveal: string;
  planned: boolean;
  solid: boolean | null;
  /** Width over height, or 0 to fill its cell. */
  aspect: number;
  axisNames: string[];
  onClick: string;
}

interface DecisionWords {
  energy: string;
  up: string;
  down: string;
  code: boolean;
}
interface Readout {
  label: string;
  column: string;
  style: string;
}

interface Outcome {
  headline: string;
  detail: string;
  advice: string;
  values: [string, string][];
  success: boolean | null;
}

interface RunReport {
  title: string;
  table: Record<string, string>[];
  paragraphs: string[];
}

interface Scene {
  charts: ChartSpec[];
  grid: string[];
  heights: number[];
  frames: Table;
  rough: boolean;
  outcome: Outcome | null;
  decision: DecisionWords | null;
  readouts: Readout[];
  heat: { cold: number; hot: number };
  palettes: Record<string, Palette>;
  summary: string;
  seconds: number;
  facts: string;
  hint: string;
  captions: [number, string][];
  ending: string;
  story: string;
  height: number;
}

interface Display {
  dark: boolean;
  large: boolean;
  /** Of the text. Without this, it grows with the window. */
  scale?: number;
  step?: number | null;
  /** Open that step before its verdict. */
  undecided?: boolean;
  /** Names a lesson's experiment. It plays from its start, and gives no outcome away before it. */
  experiment?: string;
}

/** What the player may ask of whatever it is mounted in. */
interface Host {
  /** Loads Plotly, if the page does not hold it already. It is called once for the whole page. */
  plotly?: () => Promise<unknown>;
  /** Without this, it listens to keys anywhere on the page. */
  hasKeys?: () => boolean;
  switchView?: (solid: boolean) => void;
  fetchWindow?: (step: number) => void;
  click?: (chart: string, x: number, y: number, xPerPixel: number, yPerPixel: number) => void;
  linkTo?: (step: number, decided: boolean) => string;
}

interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

interface Look {
  palette: Palette;
  scale: number;
  heat: (temperature: number) => string;
  showsRest: boolean;
}

/** In radians: round the vertical, and up from the horizon. */
interface Camera {
  turn: number;
  tilt: number;
}

/** A drawing surface in a chart's own units. */
interface Pen extends Area, Look {
  context: CanvasRenderingContext2D;
  x: (value: number) => number;
  y: (value: number) => number;
  /** A point's pixel, held at the chart's edge if it lies beyond. */
  at: (x: number, y: number) => [number, number];
  kept: Map<unknown, any>;
}

type Timeline = import("./timeline.js").Timeline;
type Painter = (pen: Pen, mark: Item, now: Timeline) => void;
