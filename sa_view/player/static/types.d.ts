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

interface Scene {
  charts: ChartSpec[];
  grid: string[];
  frames: Table;
  decision: DecisionWords | null;
  readouts: Readout[];
  heat: { cold: number; hot: number };
  palettes: Record<string, Palette>;
  summary: string;
  seconds: number;
  facts: string;
  hint: string;
  ending: string;
  story: string;
  height: number;
}

interface Display {
  dark: boolean;
  large: boolean;
  step?: number | null;
}

/** What the player may ask of whatever it is mounted in. */
interface Host {
  plotly: any;
  fetchWindow?: (step: number) => void;
  click?: (chart: string, x: number, y: number, xPerPixel: number, yPerPixel: number) => void;
  linkTo?: (step: number) => string;
}

/** A drawing surface in a chart's own units. */
interface Pen {
  context: CanvasRenderingContext2D;
  x: (value: number) => number;
  y: (value: number) => number;
  left: number;
  top: number;
  width: number;
  height: number;
  scale: number;
  palette: Palette;
  heat: (temperature: number) => string;
}
