"""Prints how many ms the slowest sort or search of wide.out takes."""

from statistics import median

from browser import address_of, browser

# From the event until the browser has painted its result.
TIMED = """
const [selector, text, done] = arguments;
const control = document.querySelector(selector);
const start = performance.now();
if (text === null) control.click();
else {
  control.value = text;
  control.dispatchEvent(new Event("input"));
}
requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
"""
STEPS = [
    *((f"#rows [data-key={key}]", None)
      for key in ("inclusive", "calls", "per-call", "self", "name")),
    *(("#search", text) for text in ("s", "step_1", "tag44", "none", "")),
]

browser().set_window_size(1600, 1000)
browser().get(address_of("export wide.out"))
assert browser().find_element("id", "row-count").text == "6,000"
rounds = [[browser().execute_async_script(TIMED, *step) for step in STEPS]
          for _ in range(5)]
print(max(median(times) for times in zip(*rounds)))
