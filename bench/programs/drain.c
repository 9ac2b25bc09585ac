/* Empties the pipe on standard input without copying it, and prints how many bytes it held. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20 }; /* the most that Linux allows by default */

int main(void)
{
    int sink = open("/dev/null", O_WRONLY);
    fcntl(STDIN_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
    long long total = 0;
    for (ssize_t moved; (moved = splice(STDIN_FILENO, NULL, sink, NULL, PIPE_BYTES, 0));) {
        if (moved < 0) {
            perror("drain");
            return 1;
        }
        total += moved;
    }
    printf("%lld\n", total);
    return 0;
}
