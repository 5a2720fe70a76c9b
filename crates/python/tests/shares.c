/* Loaded into a process, this stands in for the file system that $SHARE names:
 *
 *   smb       a locked file cannot be read through another descriptor, as on Windows and SMB shares
 *   late      flock waits until there is a file `go`, and makes a file `waiting` to say so
 *   lock=N    flock fails with errno N
 *   sync=N    fsync fails with errno N
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int locked = -1;

static int share_is(const char *start) {
    return strncmp(getenv("SHARE"), start, strlen(start)) == 0;
}

static int fail(void) {
    errno = atoi(strchr(getenv("SHARE"), '=') + 1);
    return -1;
}

int flock(int file, int how) {
    if (share_is("lock=")) return fail();
    if (share_is("smb")) locked = file;
    if (share_is("late")) {
        close(creat("waiting", 0600));
        for (int tries = 0; tries < 6000 && access("go", F_OK) != 0; tries++) usleep(10000);
    }
    return syscall(SYS_flock, file, how);
}

int fsync(int file) {
    return share_is("sync=") ? fail() : syscall(SYS_fsync, file);
}

ssize_t read(int file, void *into, size_t count) {
    struct stat ours, theirs;
    int is_other = locked >= 0 && file != locked && fstat(file, &ours) == 0 && fstat(locked, &theirs) == 0;
    if (is_other && ours.st_ino == theirs.st_ino && ours.st_dev == theirs.st_dev) {
        errno = EACCES;
        return -1;
    }
    return syscall(SYS_read, file, into, count);
}

int close(int file) {
    if (file == locked) locked = -1;
    return syscall(SYS_close, file);
}
