// Only a page of cards is laid out at a time, which keeps a long report quick.
const cards = [...document.querySelectorAll("article")];
const [filter, more, count] = ["filter", "more", "count"].map((id) => document.getElementById(id));
const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("ё", "е");
const texts = cards.map((card) => fold(card.textContent));
const pageSize = Number(more.value);
let limit = pageSize;

function update() {
  const words = fold(filter.value).split(/\s+/);
  let found = 0;
  cards.forEach((card, at) => {
    card.hidden = !words.every((word) => texts[at].includes(word)) || ++found > limit;
  });
  count.textContent = found === cards.length ? `${found} in all` : `${found} of ${cards.length} match`;
  more.hidden = found <= limit;
}

filter.addEventListener("input", () => { limit = pageSize; update(); });
more.addEventListener("click", () => { limit += pageSize; update(); });
update();
