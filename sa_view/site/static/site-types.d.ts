// The shapes that contents.py and runs.py write, for the type checker.

/** A run's place in the course's list, and each control's value in it. */
interface Stop {
  run: number;
  values: string[];
}

interface Pause {
  step: number;
  undecided: boolean;
}

interface Experiment {
  label: string;
  pause: Pause | null;
  own: Stop;
  controls: { label: string; help: string; stops: Stop[]; own: number }[];
}

interface Question {
  text: string;
  options: string[];
}

interface Lesson {
  id: string;
  digest: string;
  title: string;
  summary: string;
  intro: string;
  task: string;
  explain: string;
  guess: Question;
  answer: Question;
  replies: { text: string; right: boolean }[];
  preview: number;
  experiments: Experiment[];
}

interface Course {
  invitation: string;
  lessons: Lesson[];
  playground: Experiment[];
  runs: string[];
  plotly: string;
  pictures: Record<string, string>;
}

interface Run {
  title: string;
  notes: string[];
  figures: { label: string; value: string; remark: string }[];
  report: RunReport | null;
  terms: [string, string][];
  /** The player's scene, then any still charts under it. */
  scenes: Scene[];
}

interface Progress {
  stage: number;
  guess: number | null;
  /** Every answer that was tried, in order. */
  answers: number[];
}
