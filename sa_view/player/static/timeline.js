// Where playback stands. It moves through frames and draws nothing.

/**
 * The last row whose value is at most `value`.
 * @param {Column} rising
 * @param {number} value
 */
function rowAt(rising, value) {
  let [low, high] = [0, rising.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rising[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * The row of a step, if the table also has the step before it, and otherwise −1.
 * @param {Table} table
 * @param {number} step
 */
function rowHolding(table, step) {
  const row = rowAt(table.step, step);
  return table.step[row] === step && (step === 0 || table.step[row - 1] === step - 1) ? row : -1;
}

export class Timeline {
  /**
   * @param {Scene} scene
   * @param {Host["fetchWindow"]} fetchWindow
   */
  constructor(scene, fetchWindow) {
    this.frames = scene.frames;
    /** Every step near one that was asked for, in a run whose frames are thinned. */
    this.window = /** @type {Table | null} */ (null);
    this.fetchWindow = scene.decision ? fetchWindow : undefined;
    this.rough = scene.rough;
    this.awaited = /** @type {{step: number, beat: number} | null} */ (null);
    // A step is the proposal, then the verdict. Beside the code, it is a beat for each line.
    this.lastBeat = scene.decision ? (scene.decision.code ? 4 : 1) : 0;
    this.verdictBeat = scene.decision?.code ? 3 : this.lastBeat;
    this.table = this.frames;
    this.row = 0;
    this.beat = this.lastBeat;
    this.time = this.startTime;
    this.stepping = false;
  }

  get startTime() {
    return this.frames.time[0];
  }

  get endTime() {
    return this.frames.time[this.frames.time.length - 1];
  }

  get lastStep() {
    return this.frames.step[this.frames.step.length - 1];
  }

  get step() {
    return this.table.step[this.row];
  }

  /** How far through the run, from 0 to 1. */
  get progress() {
    return (this.time - this.startTime) / (this.endTime - this.startTime || 1);
  }

  get atEnd() {
    return this.step === this.lastStep && this.beat === this.lastBeat;
  }

  get decided() {
    return this.beat >= this.verdictBeat;
  }

  /** Whether the row before this one is the step before it. */
  get followsOn() {
    return this.row > 0 && this.table.step[this.row - 1] === this.step - 1;
  }

  /** The row whose state is on show: until the verdict, that is the step before. */
  get stateRow() {
    return this.decided ? this.row : this.row - 1;
  }

  /** The last of the frames that is not later than the state on show. */
  get frameRow() {
    return rowAt(this.frames.step, this.table.step[this.stateRow]);
  }

  /** Whether this step's numbers are good enough to print, and not only to draw. */
  get exact() {
    return !this.rough || this.table !== this.frames;
  }

  /**
   * A column's value in the state on show. A window may lack it; then the frames have it.
   * @param {string} name
   */
  value(name) {
    return (
      this.table[name]?.[this.stateRow] ?? this.frames[name][rowAt(this.frames.step, this.step)]
    );
  }

  /**
   * The values on either side of this moment, and how far it is from the first to the second.
   * @param {string} name
   * @returns {[any, any, number]}
   */
  between(name) {
    const { time, [name]: column } = this.table;
    if (!column) return [this.value(name), this.value(name), 0];
    const next = Math.min(this.row + 1, time.length - 1);
    const share = (this.time - time[this.row]) / (time[next] - time[this.row] || 1);
    return [column[this.row], column[next], share];
  }

  /** @param {number} progress */
  seek(progress) {
    const time = this.startTime + Math.max(progress, 0) * (this.endTime - this.startTime);
    this.time = progress >= 1 ? this.endTime : time;
    this.table = this.frames;
    this.row = rowAt(this.frames.time, this.time);
    this.beat = this.lastBeat;
    this.stepping = false;
    this.awaited = null;
  }

  /**
   * @param {Table} table
   * @param {number} row
   * @param {number} beat
   */
  #land(table, row, beat) {
    this.table = table;
    this.row = Math.min(Math.max(row, 0), table.step.length - 1);
    this.time = table.time[this.row];
    this.beat = this.followsOn ? beat : this.lastBeat;
    this.stepping = true;
    const alreadyAsked = this.awaited?.step === this.step;
    this.awaited = this.exact ? null : { step: this.step, beat: this.beat };
    if (this.awaited && !alreadyAsked) this.fetchWindow?.(this.step);
  }

  /**
   * Shows exactly this step, fetching it if need be, or else the frame before it.
   * @param {number} wanted
   * @param {number} beat
   */
  goTo(wanted, beat = this.lastBeat) {
    const step = Math.min(Math.max(Math.round(wanted), 0), this.lastStep);
    for (const table of this.window ? [this.window, this.frames] : [this.frames]) {
      const row = rowHolding(table, step);
      if (row >= 0) return this.#land(table, row, beat);
    }
    const alreadyAsked = this.awaited?.step === step;
    if (Math.abs(step - this.step) > 1) {
      this.#land(this.frames, rowAt(this.frames.step, step), this.lastBeat);
    }
    if (this.fetchWindow) {
      this.awaited = { step, beat };
      if (!alreadyAsked) this.fetchWindow(step);
    }
  }

  /** @param {Table} window */
  receive(window) {
    this.window = window;
    const { awaited } = this;
    if (awaited && rowHolding(window, awaited.step) >= 0)
      this.goTo(awaited.step, this.exact ? awaited.beat : this.beat);
  }

  /** Stops on the step on show, to look at its decision. */
  stay() {
    if (!this.stepping && this.lastBeat && !this.atEnd) this.#land(this.table, this.row, this.beat);
  }

  forward() {
    if (this.beat < this.lastBeat) this.beat++;
    else if (this.atEnd) return;
    else if (this.fetchWindow) this.goTo(this.step + 1, 0);
    else this.#land(this.frames, this.row + 1, 0);
  }

  back() {
    if (this.stepping && this.beat > 0 && this.followsOn) this.beat--;
    else if (this.fetchWindow) this.goTo(this.step - 1);
    else this.#land(this.frames, this.row - 1, this.lastBeat);
  }

  nextEpoch() {
    if (!this.frames.epoch) return this.seek(this.progress + 0.05);
    this.#land(
      this.frames,
      rowAt(this.frames.epoch, this.table.epoch[this.row]) + 1,
      this.lastBeat,
    );
  }
}
