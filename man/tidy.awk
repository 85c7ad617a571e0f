# scdoc writes paragraph breaks that mandoc calls redundant. This keeps only those between two paragraphs.
/^\.PP?$/ { pending = 1; next }
{
    if (pending && previous !~ /^\.(SH|SS|TH)/ && $0 !~ /^\.(SH|SS|RE)/)
        print ".PP"
    pending = 0
    previous = $0
    print
}
