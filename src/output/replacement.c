#include "mrtool/output/replacement.h"

#include "mrtool/base/cleanup.h"
#include "mrtool/base/files.h"
#include "mrtool/base/message.h"
#include "mrtool/output/part_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_direct(const Replacement *replacement) { return replacement->temporary.length == 0; }

static void unlink_within(const Buffer *folder, const char *name) {
    char path[PATH_MAX + sizeof(PartName)];
    stpcpy(stpcpy(stpcpy(path, folder->bytes), "/"), name);
    unlink(path);
}

/* Runs in a signal handler, while another thread may be adding a part. */
static void undo(void *subject) {
    Replacement *replacement = subject;
    const char *temporary = replacement->temporary.bytes, *target = replacement->target.bytes;
    Publication publication = atomic_exchange(&replacement->publication, NOT_PUBLISHED);
    if (publication == PUBLISHED_BY_SWAP && !exchange_names(temporary, target)) return;
    if (publication == PUBLISHED_AS_NEW) rename(target, temporary);
    if (!replacement->is_folder) {
        unlink(temporary);
        return;
    }
    for (int attempt = 0; attempt < 100 && rmdir(temporary) != 0 && errno != ENOENT; attempt++) {
        for (size_t part = 0; part < replacement->part_count; part++)
            unlink_within(&replacement->temporary, part_name(part).string);
        unlink_within(&replacement->temporary, SUCCESS_NAME);
    }
}

static size_t parent_length(const Buffer *path) { return (size_t)(base_name(path->bytes) - path->bytes); }

/* The last link may dangle, which realpath() would refuse. */
static void follow_links(Replacement *replacement) {
    Buffer *target = &replacement->target;
    char link[PATH_MAX];
    buffer_print(target, "%s", replacement->name);
    for (int hops = 0; hops < 40; hops++) {
        while (target->length > 1 && target->bytes[target->length - 1] == '/' && replacement->is_folder)
            target->bytes[--target->length] = '\0';
        ssize_t length = readlink(target->bytes, link, sizeof link);
        if (length <= 0) return;
        target->length = link[0] == '/' ? 0 : parent_length(target);
        buffer_print(target, "%.*s", (int)length, link);
    }
}

static void name_temporary(Replacement *replacement) {
    follow_links(replacement);
    buffer_print(&replacement->temporary, "%.*s.mrtool-XXXXXX", (int)parent_length(&replacement->target),
                 replacement->target.bytes);
}

/* `old` is NULL if there was no target. */
static void set_mode(const Replacement *replacement, int descriptor, const struct stat *old, mode_t widest) {
    mode_t mask = umask(0);
    umask(mask);
    mode_t mode = old ? old->st_mode & 07777 : widest & ~mask;
    /* If the group cannot be kept, its rights must not pass to another. */
    if (old && fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, old->st_gid) != 0) {
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    }
    if (fchmod(descriptor, mode) != 0 && errno != EPERM && errno != ENOTSUP)
        fail_to("write", replacement->name);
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

static void create_temporary_file(Replacement *replacement, const struct stat *old) {
    name_temporary(replacement);
    sigset_t before = signals_hold();
    replacement->descriptor = mkstemp(replacement->temporary.bytes);
    if (replacement->descriptor < 0) fail_to("write", replacement->name);
    cleanup_remember(undo, replacement);
    signals_release(&before);
    replacement->replaces = old != NULL;
    set_mode(replacement, replacement->descriptor, old, 0666);
}

void replacement_open_file(Replacement *replacement, const char *name) {
    int inherited = named_descriptor(name ? name : "-");
    *replacement = (Replacement){.name = !name || inherited == STDOUT_FILENO ? "standard output" : name};
    struct stat old;
    bool exists = inherited < 0 && inspect_target(replacement->name, &old);
    if (inherited < 0 && (!exists || S_ISREG(old.st_mode))) {
        create_temporary_file(replacement, exists ? &old : NULL);
        return;
    }
    replacement->descriptor = inherited >= 0 ? dup(inherited) : open(replacement->name, O_WRONLY | O_NOCTTY);
    if (replacement->descriptor < 0) fail_to("write", replacement->name);
}

static void vet_folder(Replacement *replacement, const struct stat *old, bool may_overwrite) {
    Shown name = shown_name(replacement->name);
    if (!S_ISDIR(old->st_mode)) fail(STATUS_USAGE, "%s is not a folder (-o writes one file)", name.string);
    FolderContent content = folder_content(replacement->name);
    if (content == FOLDER_OF_OTHERS)
        fail(STATUS_USAGE,
             "%s holds other files than an earlier output's, so not even --overwrite replaces it (choose a "
             "new folder)",
             name.string);
    if (content == FOLDER_OF_PARTS && !may_overwrite)
        fail(STATUS_USAGE, "%s is not empty (--overwrite replaces an earlier output)", name.string);
    const char *last = base_name(replacement->target.bytes);
    if (strcmp(last, ".") == 0 || strcmp(last, "..") == 0)
        fail(STATUS_USAGE,
             "the output folder is replaced whole, so it cannot be %s (name a folder inside it)",
             name.string);
    replacement->replaces = content == FOLDER_OF_PARTS;
}

void replacement_open_folder(Replacement *replacement, const char *name, bool may_overwrite) {
    *replacement = (Replacement){.name = name, .descriptor = -1, .is_folder = true};
    struct stat old;
    bool exists = inspect_target(name, &old);
    name_temporary(replacement);
    if (exists) vet_folder(replacement, &old, may_overwrite);
    sigset_t before = signals_hold();
    if (!mkdtemp(replacement->temporary.bytes)) fail_to("write", name);
    cleanup_remember(undo, replacement);
    signals_release(&before);
    replacement->folder = open(replacement->temporary.bytes, O_RDONLY | O_DIRECTORY);
    if (replacement->folder < 0) fail_to("write", name);
    set_mode(replacement, replacement->folder, exists ? &old : NULL, 0777);
}

static void synchronize(const Replacement *replacement, int descriptor) {
    while (fsync(descriptor) != 0 && errno != EINVAL) {
        if (errno != EINTR) fail_to("write", replacement->name);
    }
}

static void synchronize_and_close(const Replacement *replacement, int folder) {
    synchronize(replacement, folder);
    if (close(folder) != 0) fail_to("write", replacement->name);
}

static void close_file(Replacement *replacement) {
    if (replacement->descriptor < 0) return;
    if (!is_direct(replacement) && lseek(replacement->descriptor, 0, SEEK_CUR) != 0)
        synchronize(replacement, replacement->descriptor);
    if (close(replacement->descriptor) != 0 && errno != EINTR) fail_to("write", replacement->name);
    replacement->descriptor = -1;
}

static void start_file_in_folder(Replacement *replacement, const char *name) {
    close_file(replacement);
    replacement->descriptor = openat(replacement->folder, name, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (replacement->descriptor < 0) fail_to("write", replacement->name);
}

void replacement_start_part(Replacement *replacement) {
    start_file_in_folder(replacement, part_name(replacement->part_count++).string);
}

void replacement_write(Replacement *replacement, Text text) {
    if (is_direct(replacement) && replacement->unflushed == 0 && text.length > 64 * KIBIBYTE)
        widen_pipe(replacement->descriptor);
    write_or_fail(replacement->descriptor, text, replacement->name);
    replacement->unflushed += text.length;
    if (is_direct(replacement) || replacement->unflushed < 16 * MEBIBYTE) return;
    start_writeback(replacement->descriptor);
    replacement->unflushed = 0;
}

void replacement_close(Replacement *replacement) {
    if (replacement->is_folder) start_file_in_folder(replacement, SUCCESS_NAME);
    close_file(replacement);
    if (replacement->is_folder) synchronize_and_close(replacement, replacement->folder);
}

/* A folder that may be written but not read cannot be opened to sync it. */
static void synchronize_parent(const Replacement *replacement) {
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s.", (int)parent_length(&replacement->target),
             replacement->target.bytes);
    int descriptor = open(parent, O_RDONLY | O_DIRECTORY);
    if (descriptor >= 0)
        synchronize_and_close(replacement, descriptor);
    else if (errno != EACCES)
        fail_to("write", replacement->name);
}

/* rename() cannot replace a folder that holds files, so the old one first steps aside. */
static void replace_folder_by_renames(Replacement *replacement) {
    Buffer aside = {0};
    const char *target = replacement->target.bytes;
    buffer_print(&aside, "%s-old", replacement->temporary.bytes);
    if (rename(target, aside.bytes) != 0) fail_to("replace", replacement->name);
    if (rename(replacement->temporary.bytes, target) != 0) {
        int cause = errno;
        rename(aside.bytes, target);
        errno = cause;
        fail_to("replace", replacement->name);
    }
    cleanup_forget(replacement);
    remove_part_folder(aside.bytes);
    buffer_free(&aside);
}

void replacement_publish(Replacement *replacement) {
    if (is_direct(replacement)) return;
    const char *temporary = replacement->temporary.bytes, *target = replacement->target.bytes;
    if (replacement->replaces && exchange_names(temporary, target)) {
        replacement->publication = PUBLISHED_BY_SWAP;
    } else if (replacement->replaces && errno != ENOTSUP && errno != ENOENT) {
        fail_to("replace", replacement->name);
    } else if (replacement->replaces && errno == ENOTSUP && replacement->is_folder) {
        replace_folder_by_renames(replacement);
    } else {
        if (rename(temporary, target) != 0) fail_to("replace", replacement->name);
        replacement->publication = replacement->replaces ? PUBLISHED_FOR_GOOD : PUBLISHED_AS_NEW;
    }
    synchronize_parent(replacement);
}

void replacement_keep(Replacement *replacement) {
    cleanup_forget(replacement);
    if (replacement->publication == PUBLISHED_BY_SWAP) {
        if (replacement->is_folder)
            remove_part_folder(replacement->temporary.bytes);
        else
            unlink(replacement->temporary.bytes);
    }
    buffer_free(&replacement->target);
    buffer_free(&replacement->temporary);
}
