"""Writes callgrind files that are hard on the page, in this folder."""

from pathlib import Path

HOSTILE = '</script><!--<script><img src=x onerror="document.title=1">'
LONG_SOURCE_LINES = 30000
PHP_NAMES = [
    r"Symfony\Component\Routing\Matcher\Dumper\Compiled\UrlMatcher"
    "->matchCollection",
    "require_once::/srv/www/a/shop/with/a/long/path/vendor/autoload.php",
]


def long_name(tag):
    """Over 400 characters, and like the others until near its end."""
    text = "std::basic_string<char, std::char_traits<char> >"
    arguments = ", ".join([text] * 10)
    return f"void engine::Visitor<{arguments}, Tag{tag}x>::visit(int)"


def with_calls(names):
    """A tree in which each function calls the next four."""
    costs = [1 + (i * 7919) % 10007 for i in range(len(names))]
    inclusive = costs.copy()
    for i in range(len(names) - 1, 0, -1):
        inclusive[(i - 1) // 4] += inclusive[i]
    lines = ["events: Ir", "fl=tree.cpp"]
    for i, name in enumerate(names):
        lines += [f"fn={name}", f"1 {costs[i]}"]
        for j in range(4 * i + 1, min(4 * i + 5, len(names))):
            lines += [f"cfn={names[j]}", f"calls={j} 1", f"1 {inclusive[j]}"]
    return lines


def write(path, lines):
    Path(path).write_text("\n".join(lines) + "\n")


def main():
    write("alike.out", with_calls([long_name(i) for i in range(32)]))
    write("wide.out", with_calls([
        long_name(i) if i % 4 == 0 else f"module{i % 50}::step_{i}(int)"
        for i in range(6000)
    ]))
    write("huge.out", ["events: Ir", *(
        f"fn=step_{i}\n1 {i + 1}" for i in range(7000))])
    write("php.out", with_calls(PHP_NAMES))
    write("hostile.out", ["events: Ir", "fl=<i>.c", f"fn={HOSTILE}", "1 5"])

    write("cycle.c", ["ping();", "pong();", "ping();"])
    write("cycle.out", [
        "events: Ir", f"fl={Path('cycle.c').resolve()}",
        "fn=top", "1 10", "cfn=ping", "calls=1 2", "1 70",
        "fn=ping", "2 40", "cfn=pong", "calls=2 3", "2 70",
        "fn=pong", "3 30", "cfn=ping", "calls=1 2", "3 35",
    ])

    write("shorter.out", [
        "events: Ir", f"fl={Path('cycle.c').resolve()}", "fn=top", "1 10"])

    numbers = range(1, LONG_SOURCE_LINES + 1)
    write("long.c", [f"statement({i}); /* {'x' * 70} */" for i in numbers])
    write("long.out", [
        "events: Ir", f"fl={Path('long.c').resolve()}", "fn=f",
        *(f"{i} {i}" for i in numbers[:-1]), f"{numbers[-1]} 999999999",
    ])


if __name__ == "__main__":
    main()
