// The button that switches between the light and the dark theme.
/* global byId */
/* exported listenToTheme */

// A page in a sandbox, as CI servers show them, may not use storage.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function listenToTheme() {
  const { dataset } = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = withStorage((storage) => storage.getItem("profrun-theme")) ?? usual;
  byId("theme").addEventListener("click", () => {
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem("profrun-theme", dataset.theme));
  });
}
