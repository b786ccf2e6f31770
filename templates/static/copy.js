// Where the site does not know its own address, a citation gets it from the browser.
for (const link of document.querySelectorAll("a[data-address]")) link.textContent = link.href;

// A button with data-copy copies the text of the element that it names, or else this page's address.
for (const button of document.querySelectorAll("[data-copy]")) {
  const label = button.textContent;
  button.hidden = !navigator.clipboard;
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    const text = button.dataset.copy ? document.getElementById(button.dataset.copy).textContent : location.href;
    button.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Could not copy");
    setTimeout(() => (button.textContent = label), 2000);
  });
}
