// Lists the text on the page that overlaps other text, is clipped, or is off the screen.
() => {
  const SLACK = 2; // pixels
  const UNSEEN = ".al-unseen, .katex-mathml, #js-plotly-tester, style, script, option, textarea, canvas";
  const faults = new Set();
  const lines = [];

  /** What can be seen of a line, or null if it has been scrolled out of sight. */
  function seenPart(line, holder, text) {
    for (let box = holder; box; box = box.parentElement) {
      const style = getComputedStyle(box);
      if (style.overflow === "visible" || ["inline", "contents"].includes(style.display)) continue;
      const edge = box.getBoundingClientRect();
      if (edge.width <= 1 || edge.height <= 1) return null; // it is for screen readers
      const sideways = line.left < edge.left - SLACK || line.right > edge.right + SLACK;
      const upOrDown = line.top < edge.top - SLACK || line.bottom > edge.bottom + SLACK;
      const scrolls = (overflow) => /auto|scroll/.test(overflow) && !box.closest(".al-player");
      if ((sideways && !scrolls(style.overflowX)) || (upOrDown && !scrolls(style.overflowY)))
        faults.add(`clipped: ${text}`);
      else if (sideways && box.matches("section")) faults.add(`off the screen: ${text}`);
      if (sideways || upOrDown) return null;
      if (style.position === "fixed") break;
    }
    if (line.left < -SLACK || line.right > innerWidth + SLACK) faults.add(`off the screen: ${text}`);
    return line;
  }

  /** The opaque sheet that holds a node, if any. The page is meant to scroll under one. */
  function sheetOf(node) {
    if (!node) return null;
    const { position, backgroundColor } = getComputedStyle(node);
    const isSheet = position === "fixed" && backgroundColor.startsWith("rgb(");
    return isSheet ? node : sheetOf(node.parentElement);
  }

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, holder] = [walker.currentNode, walker.currentNode.parentElement];
    const text = node.data.replaceAll("\u200b", "").trim().slice(0, 40);
    const isShown = holder.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!text || !isShown || holder.closest(`${UNSEEN}, [data-collapsed="true"]`)) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // Letters fill only the middle of their line.
      const inked = { left, right, top: top + height / 5, bottom: bottom - height / 5 };
      if (seenPart(inked, holder, text))
        lines.push({ ...inked, text, owner: holder.closest(".katex") ?? node, sheet: sheetOf(holder) });
    }
  }

  lines.forEach((a, place) => {
    for (const b of lines.slice(place + 1)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 1 && a.owner !== b.owner && a.sheet === b.sheet)
        faults.add(`overlapping: ${a.text} / ${b.text}`);
    }
  });

  // On a phone the page scrolls. Anywhere else, the player's controls must be in the window.
  const controls = document.querySelector(".al-player:not(.al-narrow) .al-transport");
  if (controls?.getBoundingClientRect().bottom > innerHeight)
    faults.add("off the screen: the player's controls");
  return [...faults];
};
