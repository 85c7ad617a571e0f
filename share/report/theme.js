// The button that switches between the light and the dark theme.
/* global byId */
/* exported listenToTheme */

function listenToTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  byId("theme").addEventListener("click", () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark"));
}
