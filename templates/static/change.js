import "./copy.js";

// A chart is written once, on the page of its latest change. The others link to it, and show it here.
const link = document.querySelector("a[data-chart]");
const response = link && (await fetch(link.href).catch(() => null));
if (response?.ok) {
  const chart = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("chart");
  if (chart) link.parentElement.replaceWith(chart);
}
