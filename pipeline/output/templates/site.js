async function fetchPart(address, id, request) {
  const response = await fetch(address, request);
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  const part = page.getElementById(id);
  if (!response.ok || !part) throw new Error(page.getElementById("message")?.textContent ?? text);
  document.getElementById(id).replaceWith(part);
}

const reason = (error) => (error instanceof TypeError ? "The server does not answer." : error.message);

// The slow parts of a page arrive after it, one at a time so that the first comes soonest.
async function load(link) {
  const part = link.closest("[id]");
  link.textContent = "Working…";
  const address = link.href + (innerWidth < 600 ? "&narrow=1" : "");
  await fetchPart(address, part.id).catch((error) => { link.textContent = `${reason(error)} Try again.`; });
}

document.addEventListener("click", (event) => {
  if (event.target.matches("a.part")) {
    event.preventDefault();
    load(event.target);
  } else if (event.target.matches("button.copy")) {
    const list = event.target.closest("details").querySelector("textarea");
    list.select();
    navigator.clipboard?.writeText(list.value).then(() => { event.target.textContent = "Copied"; });
  }
});

(async () => {
  for (const link of document.querySelectorAll("a.part:not(.on-request)")) await load(link);
})();

// A filter's empty fields stay out of the address.
for (const form of document.querySelectorAll("form:not([method])")) {
  form.addEventListener("formdata", ({ formData }) => {
    const filled = [...formData].filter(([, value]) => value);
    new Set(formData.keys()).forEach((name) => formData.delete(name));
    filled.forEach(([name, value]) => formData.append(name, value));
  });
}

// A draft stays in this tab, through a reload or a failed send.
const paste = document.getElementById("paste");
if (paste) {
  const [draft, status] = [paste.elements.text, document.getElementById("status")];
  draft.value ||= sessionStorage.getItem("draft") ?? "";
  draft.addEventListener("input", () => {
    try {
      sessionStorage.setItem("draft", draft.value);
    } catch {
      status.textContent = "This browser cannot keep so long a draft through a reload.";
    }
  });
  paste.addEventListener("submit", (event) => {
    event.preventDefault();
    status.textContent = "Working…";
    fetchPart(paste.action, "answer", { method: "POST", body: new URLSearchParams({ text: draft.value }) }).then(
      () => { status.textContent = ""; },
      (error) => { status.textContent = `${reason(error)} Your text is still here.`; },
    );
  });
}
