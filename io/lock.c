#include "io/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TRIES = 100 };

/* The last holder removes the file, so the one that is locked may not be the one at the path.
 * A file system that has no locks, or no steady inode numbers, is taken on trust. */
bool lb_lock_take(lb_lock *lock, const char *folder, lb_error *error) {
    if (!lb_path_join(&lock->path, folder, ".lastbit-lock", error))
        return false;
    for (int tries = 1; !lock->held; tries++) {
        struct flock whole = {.l_type = F_WRLCK};
        struct stat ours, there;
        if ((lock->file = open(lock->path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0)
            return lb_fail_on_file(error, "write a report in", folder);
        bool busy = fcntl(lock->file, F_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES);
        bool in_place = fstat(lock->file, &ours) == 0 && stat(lock->path.text, &there) == 0 &&
                        ours.st_ino == there.st_ino;
        lock->held = !busy && (in_place || tries == MOST_TRIES);
        if (!lock->held)
            close(lock->file);
        if (busy)
            return lb_fail(error, "another run is writing to %s", folder);
    }
    return true;
}

void lb_lock_release(lb_lock *lock) {
    if (!lock->held)
        return;
    unlink(lock->path.text);
    close(lock->file);
    lock->held = false;
}
