/* Counts the words of a file, and prints the commonest. `make demo` profiles this. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))
enum { MAX_WORDS = 100000, MAX_WORD_LENGTH = 32 };

static char words[MAX_WORDS][MAX_WORD_LENGTH];

KEEP size_t read_words(FILE *file)
{
    size_t count = 0, length = 0;
    for (int byte; count < MAX_WORDS && (byte = getc(file)) != EOF;) {
        if (isalpha(byte) && length + 1 < MAX_WORD_LENGTH) {
            words[count][length++] = (char)tolower(byte);
        } else if (length > 0) {
            count++;
            length = 0;
        }
    }
    return count;
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(a, b);
}

KEEP void sort_words(size_t count)
{
    qsort(words, count, sizeof *words, compare_words);
}

KEEP void print_commonest(size_t count)
{
    size_t best = 0, best_run = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(words[first], words[end]) == 0)
            end++;
        if (end - first > best_run) {
            best = first;
            best_run = end - first;
        }
    }
    printf("%zu words; the commonest is \"%s\", %zu times\n", count, words[best], best_run);
}

int main(int argc, char **argv)
{
    FILE *file = argc > 1 ? fopen(argv[1], "r") : stdin;
    if (!file)
        return 1;
    size_t count = read_words(file);
    sort_words(count);
    print_commonest(count);
    return fclose(file);
}
