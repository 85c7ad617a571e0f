# Makes scdoc's output pass `mandoc -T lint`: no redundant paragraph breaks, a title in capitals, short lines.
/^\.PP?$/ { pending = 1; next }
# scdoc puts the break after an indented paragraph inside the indent, where it has no effect. Keep it for the next line.
/^\.RE/ { print; previous = $0; next }
/^\.TH / { $2 = toupper($2) }
/^\.(nf|TS)/ { verbatim = 1 }
/^\.(fi|TE)/ { verbatim = 0 }
{
    if (pending && previous !~ /^\.(SH|SS|TH)/ && $0 !~ /^\.(SH|SS)/)
        print ".PP"
    pending = 0
    previous = $0
    while (!verbatim && $0 !~ /^\./ && length($0) > 78 && match(substr($0, 1, 78), /.* /)) {
        print substr($0, 1, RLENGTH - 1)
        $0 = substr($0, RLENGTH + 1)
        sub(/^[.']/, "\\\\\\&&")
    }
    print
}
