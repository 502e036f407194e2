#include "mrtool/output/atomic_file.h"

#include "mrtool/base/cleanup.h"
#include "mrtool/base/files.h"
#include "mrtool/base/machine.h"
#include "mrtool/base/message.h"
#include "mrtool/base/system.h"
#include "mrtool/output/escape.h"
#include "mrtool/output/part_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_direct(const AtomicFile *file) { return file->temporary.length == 0; }

static void unlink_within(const Buffer *folder, const char *name) {
    char path[PATH_MAX + sizeof(PartName)];
    stpcpy(stpcpy(stpcpy(path, folder->bytes), "/"), name);
    unlink(path);
}

/* Runs in a signal handler, while another thread may be adding a part. */
static void undo(void *subject) {
    AtomicFile *file = subject;
    const char *temporary = file->temporary.bytes, *target = file->target.bytes;
    Publication publication = atomic_exchange(&file->publication, NOT_PUBLISHED);
    if (publication == PUBLISHED_BY_SWAP && !exchange_names(temporary, target)) return;
    if (publication == PUBLISHED_AS_NEW) rename(target, temporary);
    if (!file->is_folder) {
        unlink(temporary);
        return;
    }
    for (int attempt = 0; attempt < 100 && rmdir(temporary) != 0 && errno != ENOENT; attempt++) {
        for (size_t part = 0; part < file->part_count; part++)
            unlink_within(&file->temporary, part_name(part).string);
        unlink_within(&file->temporary, SUCCESS_NAME);
    }
}

static size_t parent_length(const Buffer *path) { return (size_t)(base_name(path->bytes) - path->bytes); }

/* The last link may dangle, which realpath() would refuse. */
static void follow_links(AtomicFile *file) {
    Buffer *target = &file->target;
    char link[PATH_MAX];
    buffer_print(target, "%s", file->name);
    for (int hops = 0; hops < 40; hops++) {
        while (target->length > 1 && target->bytes[target->length - 1] == '/' && file->is_folder)
            target->bytes[--target->length] = '\0';
        ssize_t length = readlink(target->bytes, link, sizeof link);
        if (length <= 0) return;
        target->length = link[0] == '/' ? 0 : parent_length(target);
        buffer_print(target, "%.*s", (int)length, link);
    }
}

typedef struct {
    char string[PATH_MAX];
} Path;

static Path parent_of(const Buffer *path) {
    Path parent;
    snprintf(parent.string, sizeof parent.string, "%.*s.", (int)parent_length(path), path->bytes);
    return parent;
}

static void refuse_if_irreplaceable(const AtomicFile *file, const struct stat *old) {
    struct stat parent;
    if (stat(parent_of(&file->target).string, &parent) != 0) fail_to("write", file->name);
    if (is_mount_point(file->target.bytes, old, &parent)) {
        fail(STATUS_FAILED, "cannot replace %s: it is a mount point (%s)", shown_name(file->name).string,
             file->is_folder ? "name a folder inside it" : "mount its folder instead, or write it with >");
    }
    uid_t user = geteuid();
    errno = EPERM;
    if ((parent.st_mode & S_ISVTX) && user != 0 && user != old->st_uid && user != parent.st_uid)
        fail_to("replace", file->name);
}

static void name_temporary(AtomicFile *file) {
    file->temporary.length = 0;
    buffer_print(&file->temporary, "%.*s.mrtool-%06x", (int)parent_length(&file->target), file->target.bytes,
                 (unsigned)(machine_seed() & 0xFFFFFF));
}

static void copy_rights(const AtomicFile *file, int descriptor, const struct stat *old) {
    mode_t mode = old->st_mode & 07777;
    bool keeps_group =
        fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    /* If the group cannot be kept, its rights must not pass to another. */
    if (!keeps_group) mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    if (!copy_access_lists(file->target.bytes, descriptor) ||
        (fchmod(descriptor, mode) != 0 && errno != EPERM && errno != ENOTSUP))
        fail_to("write", file->name);
}

/* A new output is created with every right, as > and mkdir do, so that the umask, a default access list and a
 * folder's group apply. One that replaces `old` is private until it has that one's rights. */
static int create_temporary(AtomicFile *file, const struct stat *old) {
    if (old) refuse_if_irreplaceable(file, old);
    mode_t mode = old ? 0700 : 0777;
    int created;
    sigset_t before = signals_hold();
    do {
        name_temporary(file);
        created = file->is_folder ? mkdir(file->temporary.bytes, mode)
                                  : open(file->temporary.bytes, O_WRONLY | O_CREAT | O_EXCL, mode & 0666);
    } while (created < 0 && errno == EEXIST);
    if (created < 0) fail_to("write", file->name);
    cleanup_remember(undo, file);
    signals_release(&before);
    int descriptor = file->is_folder ? open(file->temporary.bytes, O_RDONLY | O_DIRECTORY) : created;
    if (descriptor < 0) fail_to("write", file->name);
    if (old) copy_rights(file, descriptor, old);
    return descriptor;
}

static bool inspect_target(const char *name, struct stat *status) {
    bool exists = stat(name, status) == 0;
    if (exists ? access(name, W_OK) != 0 : errno != ENOENT) fail_to("write", name);
    return exists;
}

/* Such a name stands for a file that the caller has open, perhaps to append to. */
static int named_descriptor(const char *name) {
    Text rest = text_of(name);
    uint64_t number;
    if (strcmp(name, "-") == 0 || strcmp(name, "/dev/stdout") == 0) return STDOUT_FILENO;
    if (strcmp(name, "/dev/stderr") == 0) return STDERR_FILENO;
    bool is_numbered = text_take(&rest, TEXT("/dev/fd/")) || text_take(&rest, TEXT("/proc/self/fd/"));
    return is_numbered && text_to_count(rest, INT_MAX, &number) ? (int)number : -1;
}

void atomic_file_open_file(AtomicFile *file, const char *name) {
    int inherited = named_descriptor(name ? name : "-");
    *file = (AtomicFile){.name = !name || inherited == STDOUT_FILENO ? "standard output" : name};
    struct stat old;
    bool exists = inherited < 0 && inspect_target(file->name, &old);
    if (inherited < 0 && (!exists || S_ISREG(old.st_mode))) {
        follow_links(file);
        file->replaces = exists;
        file->descriptor = create_temporary(file, exists ? &old : NULL);
        return;
    }
    file->descriptor = inherited >= 0 ? dup(inherited) : open(file->name, O_WRONLY | O_NOCTTY);
    if (file->descriptor < 0) fail_to("write", file->name);
}

static void vet_folder(AtomicFile *file, const struct stat *old, bool may_overwrite) {
    Shown name = shown_name(file->name);
    if (!S_ISDIR(old->st_mode)) fail(STATUS_USAGE, "%s is not a folder (-o writes one file)", name.string);
    FolderContent content = folder_content(file->name);
    if (content == FOLDER_OF_OTHERS)
        fail(STATUS_USAGE,
             "%s holds other files than an earlier output's, so not even --overwrite replaces it (choose a "
             "new folder)",
             name.string);
    if (content == FOLDER_OF_PARTS && !may_overwrite)
        fail(STATUS_USAGE, "%s is not empty (--overwrite replaces an earlier output)", name.string);
    const char *last = base_name(file->target.bytes);
    if (strcmp(last, ".") == 0 || strcmp(last, "..") == 0)
        fail(STATUS_USAGE,
             "the output folder is replaced whole, so it cannot be %s (name a folder inside it)",
             name.string);
    file->replaces = content == FOLDER_OF_PARTS;
}

void atomic_file_open_folder(AtomicFile *file, const char *name, bool may_overwrite) {
    *file = (AtomicFile){.name = name, .descriptor = -1, .is_folder = true};
    struct stat old;
    bool exists = inspect_target(name, &old);
    follow_links(file);
    if (exists) vet_folder(file, &old, may_overwrite);
    file->folder = create_temporary(file, exists ? &old : NULL);
}

static void synchronize(const AtomicFile *file, int descriptor) {
    while (fsync(descriptor) != 0 && errno != EINVAL) {
        if (errno != EINTR) fail_to("write", file->name);
    }
}

static void synchronize_and_close(const AtomicFile *file, int folder) {
    synchronize(file, folder);
    if (close(folder) != 0) fail_to("write", file->name);
}

static void close_file(AtomicFile *file) {
    if (file->descriptor < 0) return;
    if (!is_direct(file) && lseek(file->descriptor, 0, SEEK_CUR) != 0) synchronize(file, file->descriptor);
    if (close(file->descriptor) != 0 && errno != EINTR) fail_to("write", file->name);
    file->descriptor = -1;
}

static void start_file_in_folder(AtomicFile *file, const char *name) {
    close_file(file);
    file->descriptor = openat(file->folder, name, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file->descriptor < 0) fail_to("write", file->name);
}

void atomic_file_start_part(AtomicFile *file) {
    start_file_in_folder(file, part_name(file->part_count++).string);
}

void atomic_file_write_lines(AtomicFile *file, Text lines) {
    Buffer harmless = {0};
    if (is_direct(file) && lines.length && isatty(file->descriptor)) {
        escape_lines_for_terminal(&harmless, lines);
        lines = buffer_text(&harmless);
    }
    atomic_file_write(file, lines);
    buffer_free(&harmless);
}

void atomic_file_write(AtomicFile *file, Text text) {
    if (is_direct(file) && file->unflushed == 0 && text.length > 64 * KIBIBYTE) widen_pipe(file->descriptor);
    write_or_fail(file->descriptor, text, file->name);
    file->unflushed += text.length;
    if (is_direct(file) || file->unflushed < 16 * MEBIBYTE) return;
    start_writeback(file->descriptor);
    file->unflushed = 0;
}

void atomic_file_close(AtomicFile *file) {
    if (file->is_folder) start_file_in_folder(file, SUCCESS_NAME);
    close_file(file);
    if (file->is_folder) synchronize_and_close(file, file->folder);
}

/* A folder that may be written but not read cannot be opened to sync it. */
static void synchronize_parent(const AtomicFile *file) {
    int descriptor = open(parent_of(&file->target).string, O_RDONLY | O_DIRECTORY);
    if (descriptor >= 0)
        synchronize_and_close(file, descriptor);
    else if (errno != EACCES)
        fail_to("write", file->name);
}

/* rename() cannot replace a folder that holds files, so the old one first steps aside. */
static void replace_folder_by_renames(AtomicFile *file) {
    char aside[PATH_MAX + 8];
    const char *target = file->target.bytes;
    snprintf(aside, sizeof aside, "%s-old", file->temporary.bytes);
    if (rename(target, aside) != 0) fail_to("replace", file->name);
    if (rename(file->temporary.bytes, target) != 0) {
        int cause = errno;
        rename(aside, target);
        errno = cause;
        fail_to("replace", file->name);
    }
    file->publication = PUBLISHED_FOR_GOOD;
    remove_part_folder(aside);
}

void atomic_file_publish(AtomicFile *file) {
    if (is_direct(file)) return;
    const char *temporary = file->temporary.bytes, *target = file->target.bytes;
    if (file->replaces && exchange_names(temporary, target)) {
        file->publication = PUBLISHED_BY_SWAP;
    } else if (file->replaces && errno != ENOTSUP && errno != ENOENT) {
        fail_to("replace", file->name);
    } else if (file->replaces && errno == ENOTSUP && file->is_folder) {
        replace_folder_by_renames(file);
    } else {
        if (rename(temporary, target) != 0) fail_to("replace", file->name);
        file->publication = file->replaces ? PUBLISHED_FOR_GOOD : PUBLISHED_AS_NEW;
    }
    /* A failure must leave the old output, so none is risked once that is gone. */
    if (file->publication != PUBLISHED_FOR_GOOD) synchronize_parent(file);
}

void atomic_file_keep(AtomicFile *file) {
    cleanup_forget(file);
    if (file->publication == PUBLISHED_BY_SWAP) {
        if (file->is_folder)
            remove_part_folder(file->temporary.bytes);
        else
            unlink(file->temporary.bytes);
    }
    buffer_free(&file->target);
    buffer_free(&file->temporary);
}
