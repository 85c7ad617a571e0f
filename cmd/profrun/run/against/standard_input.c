#include "run/against/standard_input.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

StandardInput standard_input_choose(Profile *profile)
{
    struct stat status;
    bool is_regular = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    StandardInput input = {is_regular ? lseek(STDIN_FILENO, 0, SEEK_CUR) : -1, !is_regular && !profile->input.text};
    if (input.is_left_out)
        profile->input.text = "/dev/null";
    return input;
}

/* CI systems often leave an empty pipe on standard input, which is not an error. */
bool standard_input_check(StandardInput input, const Profile *profile, Error *error)
{
    int waiting = 0;
    return !input.is_left_out || profile->harness.text || isatty(STDIN_FILENO) ||
           ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || !waiting ||
           FAIL(error, "the program runs more than once, and a pipe can be read only once; put the input in a file, "
                       "or if the program reads none, add </dev/null");
}

void standard_input_rewind(StandardInput input)
{
    if (input.offset < 0)
        return;
    int fd = open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        dup2(fd, STDIN_FILENO);
        close(fd);
    }
    lseek(STDIN_FILENO, input.offset, SEEK_SET);
}
