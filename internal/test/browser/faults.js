// Lists what is wrong with the page as it is now laid out.
(() => {
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const root = document.documentElement;

  if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  for (const cell of all("th, td")) {
    if (cell.scrollWidth > cell.clientWidth + 1) faults.push(`a cell spills over: ${cell.textContent}`);
  }

  const expected = "main h1 h2 h3 p ul ol li table thead tbody tr th td a span small strong code var q br".split(" ");
  for (const element of all("body *")) {
    if (!expected.includes(element.localName)) faults.push(`it has a <${element.localName}>`);
  }
  if (document.scripts.length > 0) faults.push("it has a script");
  for (const entry of performance.getEntriesByType("resource")) faults.push(`it loads ${entry.name}`);
  for (const link of all("a")) {
    const target = link.getAttribute("href");
    if (target[0] !== "#" || !document.getElementById(target.slice(1))) faults.push(`a link leads to ${target}`);
  }
  return faults;
})()
