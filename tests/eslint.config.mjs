const browser =
  "addEventListener document getSelection history innerHeight localStorage location matchMedia Option ResizeObserver scrollBy URLSearchParams".split(
    " "
  );
const errors = ["no-undef", "no-unused-vars", "no-unreachable", "no-redeclare", "no-var", "prefer-const", "eqeqeq"];

export default [
  {
    languageOptions: { sourceType: "script", globals: Object.fromEntries(browser.map((name) => [name, "readonly"])) },
    rules: {
      ...Object.fromEntries(errors.map((rule) => [rule, "error"])),
      // Names from a profile must stay text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
];
