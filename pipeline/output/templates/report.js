// Only a page of cards is laid out at a time, which keeps a long report quick. Printing shows the later ones too.
const cards = [...document.querySelectorAll("article")];
const [filter, anywhere, more, count] = ["filter", "anywhere", "more", "count"].map((id) => document.getElementById(id));
const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("ё", "е").trim();
const pageSize = Number(more.value);
const size = count.textContent;
let limit = pageSize;
let texts, keys;

function readCards() {
  texts = cards.map((card) => fold(card.textContent));
  keys = new Map(); // from each id, title and term to the elements that show it
  for (const element of document.querySelectorAll("article [data-key]")) {
    const key = fold(element.textContent);
    keys.get(key)?.push(element) ?? keys.set(key, [element]);
  }
}

// A table keeps only its matching rows, unless it is the card's heading that matches.
function narrowTable(card, matches) {
  const rows = [...card.querySelectorAll("tbody tr")];
  const heading = card.querySelector("h3");
  const isWhole = !rows.some(matches) || (heading && matches(heading));
  rows.forEach((row) => { row.hidden = !isWhole && !matches(row); });
}

function update() {
  const wanted = fold(filter.value);
  if (wanted && !keys) readCards();
  const exact = (wanted && keys.get(wanted)) || [];
  const holders = new Set(exact.map((element) => element.closest("article")));
  const isExact = holders.size > 0 && !anywhere.checked;
  const words = wanted.split(/\s+/);
  const holds = (text) => words.every((word) => text.includes(word));

  document.querySelectorAll(".found").forEach((element) => element.classList.remove("found"));
  exact.forEach((element) => element.classList.add("found"));
  let found = 0;
  cards.forEach((card, at) => {
    card.hidden = Boolean(wanted) && !(isExact ? holders.has(card) : holds(texts[at]));
    card.classList.toggle("later", !card.hidden && ++found > limit);
    if (card.hidden || found > limit) return;
    narrowTable(card, (row) => !wanted || (isExact ? row.querySelector(".found") : holds(fold(row.textContent))));
    for (const details of card.querySelectorAll("details")) {
      details.open = Boolean(wanted) && (isExact ? !!details.querySelector(".found") : holds(fold(details.textContent)));
    }
  });
  const how = isExact ? "have exactly this id or term" : "contain this text";
  count.textContent = wanted ? `${found} of ${cards.length} ${how}` : size;
  // The pictures would push the answer off the screen.
  document.querySelectorAll("section.wide").forEach((picture) => { picture.hidden = Boolean(wanted); });
  more.hidden = found <= limit;
}

for (const input of [filter, anywhere]) input.addEventListener("input", () => { limit = pageSize; update(); });
more.addEventListener("click", () => { limit += pageSize; update(); });
// After Back, the browser puts the filter's text back without an input event.
addEventListener("pageshow", () => setTimeout(update));
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((details) => { details.open = true; }));
addEventListener("afterprint", update);
update();
