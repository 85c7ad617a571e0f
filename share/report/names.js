// Fitting names into columns. `shortened` follows the same steps as render/shorten.c, and a test checks that they
// agree.
/* exported shortened, labelOf, differences, baseName, placeText */

const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

function placeText(file, line) {
  if (file === "???") return "(no line of yours)";
  return line ? `${baseName(file)}:${line}` : baseName(file);
}

function withoutReturnType(name) {
  let [start, depth] = [0, 0];
  for (let i = 0; i < name.length; i++) {
    const letter = name[i];
    if (depth === 0) {
      const isOperator = /^operator\b/.test(name.slice(i, i + 9)) && !/\w/.test(name[i - 1] ?? "");
      const isInType = name.startsWith("(anonymous", i) || name.endsWith("decltype ", i);
      if (isOperator || (letter === "(" && !isInType)) return name.slice(start);
      if (letter === " " && !"(<[".includes(name[i + 1])) start = i + 1;
    }
    if ("<({[".includes(letter)) depth++;
    else if (">)}]".includes(letter) && !name.endsWith("->", i + 1)) depth--;
  }
  return name;
}

function followsOperator(name, at) {
  while (at > 0 && "<>-=(".includes(name[at - 1])) at--;
  return name.endsWith("operator", at);
}

// Replaces what is in brackets that are nested `depth` deep with an ellipsis.
function collapsed(name, open, close, depth) {
  let [text, level] = ["", 0];
  for (let i = 0; i < name.length; i++) {
    const letter = name[i];
    const counts = (letter === open || letter === close) && !followsOperator(name, i);
    if (counts && letter === close && level > 0) level--;
    if (level < depth) text += letter;
    // Rust's <Type as Trait> is the name itself.
    const opens = counts && letter === open && i > 0 && (level > 0 || !" '".includes(name[i - 1]));
    if (opens && ++level === depth && name[i + 1] !== close) text += "…";
  }
  return text;
}

// Scopes end with "::", and in PHP also with a backslash or "->". Returns null if the name has no scope left.
function withoutOuterScope(name) {
  const start = name.startsWith("…") ? 2 : 1;
  const next = /::|\\|->|\(|operator->/.exec(name.slice(start));
  return next && !["(", "operator->"].includes(next[0]) && !name.startsWith("operator->")
    ? `…${name.slice(start + next.index)}`
    : null;
}

const tail = (text, count) => (count > 0 ? [...text].slice(-count).join("") : "");

// Keeps the end of a path, which is the most informative. PHP names a file's code "require::/the/path".
function shortenedPath(name, columns) {
  const [verb] = /^[/.]/.test(name) ? [""] : (/^.*?::(?=\/)/.exec(name) ?? []);
  if (verb === undefined) return null;
  const kept = 2 * verb.length > columns ? "" : verb;
  return `${kept}…${tail(name, columns - kept.length - 1)}`;
}

const knownForms = new Map();

// Successively shorter forms: without template arguments, then parameters, then outer scopes.
function shorterForms(name) {
  if (knownForms.has(name)) return knownForms.get(name);
  const forms = [withoutReturnType(name).replaceAll("__cxx11::", "").replaceAll("(anonymous namespace)::", "")];
  forms.push(collapsed(forms.at(-1), "<", ">", 2));
  forms.push(collapsed(forms.at(-1), "<", ">", 1));
  for (let form = collapsed(forms.at(-1), "(", ")", 1); form; form = withoutOuterScope(form)) forms.push(form);
  knownForms.set(name, forms);
  return forms;
}

function shortened(name, columns) {
  if (name.length <= columns) return name;
  const path = shortenedPath(name, columns);
  if (path) return path;
  const forms = shorterForms(name);
  const fitting = forms.find((form) => form.length <= columns);
  return (
    fitting ??
    `${[...forms.at(-1)].slice(0, Math.max(columns - 1, 0) >> 1).join("")}…${tail(forms.at(-1), columns >> 1)}`
  );
}

// A frame has room for few letters, so it shows the start of the function's own name.
function labelOf(name, columns) {
  if (name.length <= columns) return name;
  const path = shortenedPath(name, columns);
  if (path) return path;
  const forms = shorterForms(name);
  const own = forms.at(-1).replace(/^…(::|\\|->)/, "");
  return [...forms, own].find((form) => form.length <= columns) ?? `${[...own].slice(0, columns - 1).join("")}…`;
}

// Returns a Map from each name to the words in which it first differs from the others.
function differences(names) {
  const found = new Map();
  // A sign says little without the word before it.
  const wordAt = (words, at) =>
    /\w/.test(words[at] ?? "") ? words[at] : words.slice(Math.max(at - 1, 0), at + 2).join("");
  const divide = (group, at, said) => {
    if (group.length === 1) return found.set(group[0].name, said.join(" "));
    while (group.every(({ words }) => words[at] === group[0].words[at])) at++;
    for (const word of new Set(group.map(({ words }) => words[at]))) {
      const same = group.filter(({ words }) => words[at] === word);
      divide(same, at + 1, [...said, wordAt(same[0].words, at).trim()]);
    }
  };
  divide(
    [...new Set(names)].map((name) => ({ name, words: name.match(/\w+|\W/gu) ?? [] })),
    0,
    []
  );
  return found;
}
