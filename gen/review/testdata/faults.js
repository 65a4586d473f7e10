// Lists what is wrong with the review page as it is now laid out.
(() => {
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const root = document.documentElement;

  if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  for (const cell of all("th, td")) {
    if (cell.scrollWidth > cell.clientWidth + 1) faults.push(`a cell spills over: ${cell.textContent}`);
  }

  const expected = "main h1 h2 h3 p ul li table thead tbody tr th td a span small strong code var q br svg marker g rect path text".split(" ");
  for (const element of all("body *")) {
    if (!expected.includes(element.localName)) faults.push(`it has a <${element.localName}>`);
  }
  if (document.scripts.length > 0) faults.push("it has a script");
  for (const entry of performance.getEntriesByType("resource")) faults.push(`it loads ${entry.name}`);
  for (const link of all("a")) {
    const target = link.getAttribute("href");
    if (target[0] !== "#" || !document.getElementById(target.slice(1))) faults.push(`a link leads to ${target}`);
  }

  const inside = (a, b) => a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height;
  const boxes = all("svg g rect");
  if (boxes.length === 0) faults.push("it has no diagram");
  for (const words of all("svg text")) {
    const box = words.parentNode.querySelector("rect");
    if (!inside(words.getBBox(), box.getBBox())) faults.push(`words leave their box: ${words.textContent}`);
  }
  for (const arrow of all("svg > path")) {
    const points = [];
    for (let at = 3; at < arrow.getTotalLength() - 3; at += 4) points.push(arrow.getPointAtLength(at));
    if (boxes.some((box) => points.some((point) => box.isPointInFill(point)))) faults.push(`an arrow crosses a box: ${arrow.getAttribute("d")}`);
  }
  return faults;
})()
