// Building the document. Users' text reaches it only as text nodes.
/* exported byId, element, Watch */
"use strict";

const byId = (id) => document.getElementById(id);

// A child is a node or a string. One that is empty, null or false is skipped.
function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

// Tells a panel whether its inputs have changed since the last check.
class Watch {
  changed(...values) {
    const isSame = this.values?.every((value, i) => value === values[i]);
    this.values = values;
    return !isSame;
  }
}
